// The tuned numbers of the denoiser, for C++ and GLSL, each with what it trades off.
//
// They balance the error against the path tracer with noise and lag, at 1080p and 60 frames a second, while the camera,
// people and lights move.
#ifndef AGLOW_DENOISE_TUNING_H
#define AGLOW_DENOISE_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(denoise)

// ---- Telling surfaces apart: texels.glsl

// A texel's weight falls from 1 to 0 between these cosines of the angle between the normals. Wider angles are smoother
// on curves, and blur light around edges.
const float SAME_NORMAL_COSINE = 0.985F;
const float OTHER_NORMAL_COSINE = 0.85F;

// ---- History: reproject.comp, history.glsl and denoiser.cpp

// How many frames the light may lag. More have less noise.
const float STILL_HISTORY = 256;
const float CHANGING_HISTORY = 16; // While anything in the scene changes.
const float MIN_HISTORY = 1;       // After a cut, or after all of the distant light has changed.
// How fast that limit recovers. Slower forgets the first frames sooner, which lack the later bounces.
const float HISTORY_PER_FRAME = 0.4F;
// Each texel's own history may be this many times longer, since detect.comp corrects its smooth part. Longer keeps
// more detail, and more of the detail that is out of date.
const float DETAIL_HISTORY_FACTOR = 10;
// The error, relative to the light, that a change which the caller forecasts may leave. Less is noisier near a lamp
// that moves.
const float TOLERATED_LAG = 0.15F;
// The most that a history keeps when a part of its light becomes known. More leaves ghosts of that part's edges.
const float RELABELLED_SAMPLES = 64;

const float FAST_SAMPLES = 3;          // In the fast history. Fewer reveal a large change sooner, and miss small ones.
const float MOVING_OBJECT_SAMPLES = 5; // On an object that moves, and so carries its history into other light.
// The blur that reprojection may add up to, in heights of the image. Less shortens the history under a moving camera.
const float MAX_REPROJECTION_BLUR = 0.02F;
// In pixels: the motion, apart from the camera's, above which an object moves, and how far its depth may then change in
// a frame, plus twice that motion. More keeps the history of what comes straight at the camera, and ghosts.
const float MIN_OBJECT_MOTION = 0.05F;
const float MOVING_OBJECT_SLACK = 6;
// Where the four nearest texels match by less than the first, the nine nearest are tried. Below the second there is no
// history. Higher values are sharper on edges, and noisier.
const float MIN_BILINEAR_MATCH = 0.1F;
const float MIN_HISTORY_MATCH = 0.02F;

// ---- Where samples go: reproject.comp

// A texel with fewer samples than this asks for more. Higher has less noise in motion, and takes more rays.
const float WANTED_SAMPLES = 16;
// So does one whose mean has a relative variance above this. At twice as much it asks as strongly as NOISY_NEED says,
// from 0 to 1. They trade rays for noise in the same way, in dark corners and in foliage.
const float NOISY_VARIANCE = 0.08F;
const float NOISY_NEED = 0.35F;
// A tile is sampled in full once this fraction of it asks. Lower serves thin disocclusions better.
const float FULL_RATE_FRACTION = 0.4F;

// ---- Change detection: detect.comp and correct.comp

// The fast history must differ from the slow one by so many standard deviations before it counts. Lower finds smaller
// changes, and mistakes more noise for one.
const float Z_SCORE_THRESHOLD = 3;
const float Z_SCORE_RANGE = 2; // At so many more the change is certain.
// The threshold where this fraction of the samples have seen something move, which makes a change likely.
const float Z_SCORE_NEAR_MOVERS = 0.3F;
const float MOVER_FRACTION = 0.1F;
const float Z_SCORE_MARGIN_TO_REPLACE = 0.3F; // Added to the threshold, since replacing a history loses its samples.
const int WIDE_WINDOW_RADIUS = 4;  // In blocks. Wider finds a smaller change in noisy light, if it covers the window.
const float NEAR_GAIN_RATE = 0.5F; // The part of a certain local change that is applied in a frame. More is noisier.
// How far a gain may take a texel from its fast history, in standard deviations of a sample. More lets noisy surfaces
// disturb quiet ones beside them.
const float MAX_GAIN_DEVIATIONS = 1;
// A gain g adds this times g^2 to 1 / samples. Less keeps the pattern of a light that has gone.
const float DOUBT_PER_GAIN = 2;

// ---- The spatial filter: correct.comp, filter.comp and denoiser.cpp

// Its radius, in square roots of the image's area, and limits on the passes, of which each doubles it.
const float FILTER_RADIUS = 0.045F;
const float MIN_FILTER_PASSES = 2;
const uint MAX_FILTER_PASSES = 5;

// A texel's standard deviation is widened while it has about so few samples, and narrowed once it has more than so
// many. Higher values blur more.
const float FEW_SAMPLES = 3;
const float MANY_SAMPLES = 48;

// A neighbour's weight halves at this difference in light, in the sum of their standard deviations. Fewer keep more
// contrast, and more noise.
const float EDGE_DEVIATIONS = 1.3F;
const float FIRST_EDGE_DEVIATIONS = 2.6F; // In the first pass, where the deviations are least reliable.
// The factor on that with each pass. The passes take texels to be independent, and so understate the noise that is
// left.
const float EDGE_GROWTH = 1.3F;

// It also halves at this difference in hit distance, plus that distance's own noise, which falls by a factor with each
// pass. Less keeps contact shadows, and more noise in creases.
const float HIT_DISTANCE_TOLERANCE = 0.05F;
const float HIT_DISTANCE_NOISE = 0.2F;
const float HIT_DISTANCE_NOISE_DECAY = 0.4F;

// It reaches 0 at this height above the tangent plane: so many texels, plus this slope times the texel's distance. More
// blurs across small steps.
const float PLANE_TOLERANCE = 0.6F;
const float PLANE_TOLERANCE_SLOPE = 0.3F;
// From this pass on, the tolerances of normals and heights grow by this times the stride times the relative noise. More
// quietens small surfaces, and flattens foliage.
const uint FIRST_LOOSE_PASS = 2;
const float LOOSENING = 1;

// ---- Specular light: lobes.glsl, reproject.comp and filter.comp

// A neighbour's weight halves where its lobe is turned by this many alphas, or where its roughness differs by this
// fraction. More has less noise, and blurs a reflection beyond its roughness.
const float LOBE_TOLERANCE = 0.6F;
const float ROUGHNESS_TOLERANCE = 0.3F;
const float LOBE_LOOSENING = 6;        // Both grow by this times the relative noise, in the same trade.
const float MIN_PARALLAX = 0.05F;      // Lower keeps a reflection sharper where it touches its object, and noisier.
const float MIN_STREAK_COSINE = 0.25F; // Lower draws thinner streaks at grazing angles.
// While the viewer moves, a history lasts until the view has turned by this many alphas: on a flat surface, whose image
// is followed, and on any other. It keeps no fewer samples than the third. More is steadier, and smears.
const float FOLLOWED_TURN = 8;
const float UNFOLLOWED_TURN = 2;
const float MIN_SPECULAR_SAMPLES = 6;
// A settled tile rests for half of the frames if this fraction of its lobes are wider than this alpha. Their light
// varies slowly. Lower spares rays, and follows a change later.
const float WIDE_LOBE_FRACTION = 0.9F;
const float WIDE_LOBE_ALPHA = 0.3F;
// The history of a lobe that sees something move, as samples for each unit of roughness. Fewer leave a shorter trail.
const float MOVER_SAMPLES_PER_ROUGHNESS = 30;

// ---- Upsampling: upsample.glsl

const float MIN_UPSAMPLE_MATCH = 0.02F; // Below it a pixel searches further. Higher is sharper, and slower.
const float SEARCH_DEPTH = 12; // In texels' widths: how far in front or behind that search still takes light from.

AGLOW_SHARED_END

#endif
