// The tuned numbers of the reflections, for C++ and GLSL, each with what it trades off. Those of their temporal and
// spatial filters are in denoise/tuning.h.
//
// They balance the error against the path tracer with noise and time, at 1080p and while the camera moves.
#ifndef AGLOW_REFLECTIONS_TUNING_H
#define AGLOW_REFLECTIONS_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(reflections)

// ---- Glossy rays: glossy.comp, compose.comp and reflections_impl.cpp

#ifdef __cplusplus
// The part of `rays` that is spent where the history is long. More has less noise while things move.
const float SETTLED_RAY_FRACTION = 0.25F;
const float MAX_RAYS_PER_TEXEL = 4;      // For a small image, which has budget to spare. More are slow on a CPU.
const uint MAX_GLOSSY_FILTER_PASSES = 4; // More quieten rough metal, and each costs time.
#endif

// The reflectance at normal incidence by which a non-metal's rays are weighted. A metal's is taken to be 1, which
// weights them all alike. Higher suits gems, and darkens the grazing reflections of everything else.
const float TYPICAL_F0 = 0.04F;
// A narrower lobe finds emitters by its own ray alone. Lower has fewer sparkles from small ones, and costs shadow rays.
const float MIN_NEXT_EVENT_ALPHA = 0.04F;
// A ray reads textures over this many alphas for each unit of its length. More has less noise, and blurs.
const float CONE_SPREAD_PER_ALPHA = 0.5F;
// A rougher surface shows no image for the application's filter to follow, and gets a parallax of 0. Higher is slower.
const float MAX_IMAGE_ROUGHNESS = 0.25F;

// ---- Shading a hit: shading.glsl

// A ray goes on from a hit that is mostly specular and smoother than this. Higher is truer on satin metal, and noisier.
const float MAX_FOLLOWED_ROUGHNESS = 0.35F;
// A highlight that a ray sees is no narrower than this times the ray's spread, nor than the second if the ray is
// glossy. Lower is sharper, and sparkles.
const float SEEN_ALPHA_PER_SPREAD = 4;
const float MIN_SEEN_ALPHA = 0.05F;
// A hit takes the irradiance of the pixel that it lies in, if that shows a point within so many pixels of its plane,
// with a normal within this cosine. Looser takes more of the screen's detail, and light from other surfaces.
const float SCREEN_PLANE_TOLERANCE = 2;
const float SCREEN_NORMAL_COSINE = 0.7F;
const float SCREEN_BORDER = 0.04F; // Of the image's height, over which that fades out. Narrower shows a seam.

// ---- The radiance map: radiance_rays.comp and radiance_blur.comp

const float RADIANCE_MAP_FRAMES = 8; // Of its history. More have less noise, and lag behind a moving centre.
const uint RADIANCE_BLUR_TAPS = 128; // More are smoother around a small bright source.

AGLOW_SHARED_END

#endif
