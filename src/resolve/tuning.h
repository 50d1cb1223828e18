// The tuned numbers of the per-pixel lookup and of the final gather, for C++ and GLSL, each with what it trades off.
//
// They balance the error against the path tracer (`aglow check`) with noise and lag in motion.
#ifndef AGLOW_RESOLVE_TUNING_H
#define AGLOW_RESOLVE_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(resolve)

// One pixel in each square of this side tells PRT probes that they are seen. Wider is cheaper, and finds them later.
const uint MARK_STEP = 8;

// ---- Bilateral weights: pixels.glsl and upsample.comp

// A sample weighs SLOPE * cos - OFFSET for the angle between the normals, which falls to 0 at 37 degrees. A wider angle
// is smoother on curves, and blurs light around edges.
const float NORMAL_WEIGHT_SLOPE = 6;
const float NORMAL_WEIGHT_OFFSET = 4.8F;
const float UPSAMPLE_PLANE_TOLERANCE = 2; // In pixels. More blurs light across small steps.
const float MIN_UPSAMPLE_WEIGHT = 0.1F;   // Below it a pixel reads the probes itself. Higher is sharper, and slower.

// ---- A normal map's relief: output.glsl

// The most by which a bump may brighten or darken its pixel. More is truer under light from one side, and shows the
// errors of a dark probe.
const float MAX_RELIEF = 3;

// ---- Ambient occlusion, without a gather: occlusion.glsl

const uint AO_TAPS = 8;             // More have less noise, and each reads the depth image.
const float AO_RADIUS_DIVISOR = 6;  // The radius is at most the image's height over this, which keeps the reads cached.
const float AO_ANGLE_BIAS = 0.15F;  // A sine. Less lets the facets of a smooth surface occlude each other.
const float AO_STRENGTH = 3.5;      // Higher suits deep clutter, and overshoots in a plain crease.
const float MIN_AO = 0.35F;         // The probes already hold a part of any deep occlusion.
const float OCCLUDER_ALBEDO = 0.4F; // Assumed for the light that bounces within a crease. Higher is paler.

// ---- The gather: gather/gather.comp and gather/gather.cpp

// The part of `gatherRays` that is spent where the history is long. More has less noise while things move.
const float SETTLED_RAY_FRACTION = 0.25F;
// For a small image, which has budget to spare. Its contact shadows are a pixel or two wide, and the filter blurs them
// unless there is little noise. More are slow on a CPU.
const float MAX_RAYS_PER_TEXEL = 8;
// The paths that train the cache, for each of `gatherRays` and within limits. More have less noise in the later
// bounces.
const float PATHS_PER_RAY = 0.06F;
const uint MIN_PATHS = 1024;
const uint MAX_PATHS = 1U << 18U;
// The smallest cell that a pixel's ray reads, as it would appear at the pixel. Smaller resolves finer creases, and
// gives each cell fewer samples.
const float MIN_CELL_IN_IMAGE_HEIGHTS = 1.0F / 32.0F;
const float MIN_CELL_IN_PIXELS = 2;
// A facet too small for the depth image to show may stop a ray that the shading normal sent below it. So a hit this
// near, in position errors, is the pixel's own surface. More ignores real occluders, and less darkens fine facets.
const float SELF_HIT_DISTANCE = 2.5;
// The denoiser gets a hit's distance t as t / (t + this), in the image's heights at the pixel. It tells apart best the
// occluders that are about so far away.
const float HIT_DISTANCE_SCALE = 0.03F;

// ---- Guiding: gather/guiding.glsl and gather/learn.comp

const float MAX_GUIDED_FRACTION = 0.7F; // The other rays find new light, and bound the weight of a ray.
// Guiding begins where it promises to cut the second moment by this factor, and is in full use at so much more. Below
// that, the cosine beats a map that is coarse and itself noisy.
const float MIN_GUIDING_GAIN = 1.3F;
const float GUIDING_GAIN_RANGE = 0.7F;
const float GUIDE_HORIZON_MARGIN = 0.1F; // Added to a bin's cosine. More wastes rays below the horizon.
// The factor on the map in each frame. Higher remembers a rare bright ray for longer, and follows a turn later.
const float GUIDE_DECAY = 0.85F;

AGLOW_SHARED_END

#endif
