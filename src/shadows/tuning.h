// The tuned numbers of the shadows, for C++ and GLSL, each with what it trades off.
//
// They balance the error against the path tracer's shadows (`aglow render --aov shadow --gi reference`) with time.
#ifndef AGLOW_SHADOWS_TUNING_H
#define AGLOW_SHADOWS_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(shadows)

// A ray does the work of so many `taps`, once neighbours have shared it. Less is smoother in one frame, and slower.
const uint TAPS_PER_RAY = 4;

// ---- Sharing rays among pixels: sharing.glsl

// The penumbra's radius, over the window's reach, at which pixels begin to share their rays and at which they do so
// fully. Lower has less noise, and blurs sharp shadows.
const float MIN_SHARING_PIXELS = 0.75F;
const float FULL_SHARING_PIXELS = 2;
// In pixels: how far a pair of neighbours may bend out of line. More shares rays on curves, and across shallow creases.
const float SHARING_PLANE_TOLERANCE = 0.4F;

// ---- Many lamps: lamps/

#ifdef __cplusplus
const uint MAX_LAMP_TEXELS = 600000; // More are sharper where a lamp is no key lamp, and take more rays.
// Lamps are still sampled for so many frames after their number has fallen a little below the threshold.
const uint FRAMES_UNTIL_FEW_LAMPS = 64;
// One fewer than the gather has at most. Direct light has less noise, and more detail to keep.
const uint MAX_LAMP_FILTER_PASSES = 4;
#endif

const uint TILE_LAMPS = 16;    // A longer list has less noise, and each texel weighs all of it.
const uint BVH_CANDIDATES = 2; // For the lamps that are not listed. Each takes a descent of the light BVH.
const float PICKS_KEPT = 0.8F; // From frame to frame. More knows visibility better, and follows a change later.
const float PRIOR_PICKS = 1;   // More tries a hidden lamp again sooner, and wastes more rays on it.
// Lamps are picked as if they were at least this visible. Lower spares rays, and sparkles where a hidden lamp appears.
const float MIN_VISIBILITY = 0.02F;
// The part of a visible lamp's change that is in doubt. It covers the noise that the history holds of that lamp.
const float MIN_CHANGE_DOUBT = 0.1F;
const float KEY_CHANGE_DOUBT = 0.01F; // The same for a key lamp, of which the history holds only an error.

// A key lamp costs a ray in each texel of its tile, and more along its shadows' edges. It must have had this fraction
// of the picks, counted as no fewer than so many. One that is a key already counts more, so that keys seldom change.
const uint MAX_KEY_LAMPS = 3;
const float MIN_KEY_FRACTION = 0.25F;
const float MIN_KEY_PICKS = 32;
const float KEY_HYSTERESIS = 1.6F;
// A lamp whose radius is more than this fraction of its distance is left to the denoiser, which has less noise in a
// wide penumbra.
const float MAX_KEY_ANGLE = 0.05F;

// ---- Highlights: lamps/lamp_highlight.glsl and lamps/sample_highlights.comp

const uint HIGHLIGHT_PAIRS = 4; // Of samples of an area light. More have less noise, and none needs a ray.
// A narrower lobe traces its own ray to an area light. Higher is truer beside a blocker, and noisier.
const float MAX_OWN_RAY_ALPHA = 0.15F;
const uint HIGHLIGHT_CANDIDATES = 4; // Among many lamps. More have less noise, and each descends the light BVH.
#ifdef __cplusplus
// From this roughness on, the irradiance of many lamps stands in for their highlights. Higher is truer, and slower.
const float MAX_HIGHLIGHT_ROUGHNESS = 0.7F;
const uint MIN_HIGHLIGHT_RATE = 2; // Of four texels, where the history is long. More follow a moving lamp sooner.
#endif

// ---- The filtered shadow map: sun/filter.comp

const uint SEARCH_TAPS = 7; // More miss fewer thin blockers, and each costs a texture read.
// The least radius of the filter. Smaller is sharper, and shows the texels' steps.
const float MIN_FILTER_TEXELS = 0.75;
// A wider filter moves to a coarser cascade. Larger keeps more detail, and needs a wider margin of traced texels.
const float MAX_FILTER_TEXELS = 32;

// A blocker must rise above the receiver's plane by a constant bias plus a slope times its distance. Less gives shadow
// acne, and more detaches shadows from their contacts. A curved surface leaves its plane sooner than a flat one.
const float BIAS_TEXELS = 0.25;
const float FLAT_BIAS_SLOPE = 0.05F;
const float CURVED_BIAS_SLOPE = 0.2F;

// A tap ignores a blocker that is lower than this fraction of the sun's cone above it. Lower values let the sides of a
// fold cast shadows that they do not, and higher ones lose the outer penumbra.
const float MIN_CONE_HEIGHT = 0.04F;
const float MIN_CONE_HEIGHT_UNSEARCHED = 0.5; // When the search has found no blocker, and the taps spread widest.

// Noise blends each cascade into the next over this fraction of its range. Wider hides the seam, and is blurrier.
const float CASCADE_BLEND = 0.2F;

// ---- The traced cascades: sun/cascades.cpp and sun/sun_shadows.cpp

#ifdef __cplusplus
// The limits of a fitted map's size. Larger is sharper, and a turn of the sun traces all of it again.
const uint MIN_FITTED_MAP_SIZE = 256;
const uint MAX_FITTED_MAP_SIZE = 1024;
// The finest cascade serves this fraction of the scene's mean free path. Less is sharper up close, with more cascades.
const double FINEST_RANGE_IN_FREE_PATHS = 0.125;
// A view's zoom is this over the diagonal that it has for each unit of depth. From this zoom on, it gets slices. They
// are sharper, and are traced again whenever the view turns.
const double NORMAL_LENS_DIAGONAL = 2;
const double MIN_LONG_LENS_ZOOM = 2;
// Beyond this zoom, what is close up gives way to what is far. Lower leaves more layers for slices.
const double MAX_CLOSE_UP_ZOOM = 8;
// A wider sun is treated as this wide, since its disc no longer projects onto a plane.
const float MAX_SUN_RADIANS = 2.1F;
#endif

AGLOW_SHARED_END

#endif
