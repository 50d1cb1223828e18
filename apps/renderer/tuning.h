// The renderer's tuned numbers, for C++ and GLSL, each with what it trades off.
#ifndef AGLOW_RENDERER_TUNING_H
#define AGLOW_RENDERER_TUNING_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(renderer)

// ---- The path tracer (paths.glsl)

// Russian roulette starts after this many bounces. Starting later costs more rays, and starting earlier adds variance.
const uint BOUNCES_BEFORE_ROULETTE = 3;

// A path survives roulette with probability min(ROULETTE_SCALE * max(throughput), MAX_SURVIVAL_PROBABILITY). A larger
// scale traces longer paths with less variance. The cap lets paths end between white walls, where the throughput never
// falls: a lower cap ends them sooner, and gives the survivors larger weights.
const float ROULETTE_SCALE = 2.0F;
const float MAX_SURVIVAL_PROBABILITY = 0.97F;

// Bounds the time that one path can take. Light from longer paths is lost, which matters only where albedos are near 1.
const uint MAX_BOUNCES = 128;

// About the rays of one path, shadow rays included. A larger number divides a picture into more dispatches.
const uint RAYS_PER_PATH = 16;

// ---- Query points (points.cpp, point_paths.comp)

// A point that was written with few digits may lie just under the surface that it was meant to be on. It is lifted out
// if its depth is below all three of these fractions: of its distance from the world's origin, of the scene's size, and
// of that triangle's size. Larger ones forgive coarser input, but may lift a point through a nearby wall.
const float POINT_TOLERANCE_OF_TRIANGLE = 0.01F;
#ifdef __cplusplus
const double POINT_TOLERANCE_OF_POSITION = 1e-4;
const double POINT_TOLERANCE_OF_SCENE = 1e-5;
#endif

// ---- Temporal anti-aliasing (renderer.cpp, view.glsl, taa.comp and its includes)

// The history length in frames: while the camera moves, while only the scene changes, and while both are still. A
// longer history has less noise and aliasing, but blurs motion and follows small changes of light more slowly.
const uint TAA_FRAMES_WHILE_MOVING = 10;
const uint TAA_FRAMES_WHILE_CHANGING = 20;
const uint TAA_FRAMES_WHILE_STILL = 32;

// While indirect light converges, after a start, a cut or a change of the scene, the history grows by only this many
// frames in each frame. With a growth g, frame k has a weight of about k^(1 / g - 1) in the average, so 1 is the plain
// mean. Less forgets the early frames sooner, but averages less noise away.
const float TAA_GROWTH_WHILE_CONVERGING = 0.3F;

// The history is clamped to its neighbourhood for this many frames after a change, while indirect light converges.
// Clamping removes ghosts but biases the average, so a still image does without it.
const uint TAA_CLAMPED_FRAMES = 32;

// Motion below this many pixels counts as none, so that rounding errors do not resample and blur a still image. A
// larger threshold would leave the history behind in very slow motion.
const float TAA_MIN_MOTION = 0.005F;

// A pixel is disoccluded if the last frame's depth value there was more than this many times the one that its surface
// had then, which in reversed Z means nearer. Closer to 1 leaves fewer ghosts, but also rejects history on steep
// slopes.
const float TAA_DISOCCLUSION_DEPTH_RATIO = 1.1F;

// History is rejected if one frame magnifies it by more than this. A larger limit keeps blurred history, and a smaller
// one aliases what rushes toward the camera.
const float TAA_MAX_MAGNIFICATION = 1.5F;

// History that is this many times brighter than the clamp allows is rejected, since clamping it would leave a streak of
// the neighbourhood's brightest colour. Closer to 1 also rejects the history of noisy light.
const float TAA_STALE_RATIO = 3.0F;

// A pixel is a thin feature if its depth differs from both neighbours' by this fraction, in the same direction. The
// clamp there is widened by TAA_THIN_CLAMP_MARGIN times the feature's contrast. A smaller step or a larger margin keeps
// wires and railings from flickering, but lets more stale colour through.
const float TAA_THIN_DEPTH_STEP = 0.01F;
const float TAA_THIN_CLAMP_MARGIN = 1.25F;

// A thin feature that no frame shows loses its margin after this many frames, or once its history has drifted this many
// pixels from it. Larger ones keep thinner features steady and at their full energy, but leave a longer streak.
const float TAA_LOCK_FRAMES = 16.0F;
const float TAA_LOCK_DRIFT = 1.0F;

// A feature with more parallax than this, in pixels a frame, is not locked at all. A larger limit keeps it steadier,
// but adds the energy of the history that it leaves behind.
const float TAA_LOCK_PARALLAX = 0.5F;

// A thin feature that cannot be locked is shown unblended if it is this many times brighter than the history
// there. A smaller ratio keeps the energy of fainter ones, but makes them flicker.
const float TAA_SPARKLE_RATIO = 8.0F;

// A pixel's light has changed by the mean relative difference between the pixels around it and their history, less
// TAA_CHANGE_Z_SCORE standard errors. What exceeds TAA_CHANGE_THRESHOLD, times TAA_CHANGE_GAIN, is the least
// blend weight. A smaller allowance or a larger gain follows light sooner, but takes more noise and aliasing for
// change.
const float TAA_CHANGE_Z_SCORE = 4;
const float TAA_CHANGE_THRESHOLD = 0.03F;
const float TAA_CHANGE_GAIN = 10.0F;

// Only pixels on a smooth surface count for that. Its depth may bend by this fraction and its normal by this angle, in
// radians, across three pixels. More follows light on curves, and takes the aliasing of small facets for change.
const float TAA_SMOOTH_DEPTH = 0.003F;
const float TAA_SMOOTH_BEND = 0.1F;

// ---- Cuts (cut_detector.cpp)

// A frame is a cut if the camera turns by more than this angle, or leaves its course by more than this fraction of the
// distance to what it sees. Smaller ones drop good history in violent motion. Larger ones leave more jumps to the
// disocclusion tests of single pixels.
#ifdef __cplusplus
const double CUT_TURN_DEGREES = 30;
const double CUT_JUMP_OF_DISTANCE = 0.5;
#endif

// ---- Auto-exposure (meter.comp, expose.comp)

// At most this many pixels are metered along each side, at any resolution. Fewer are cheaper, but make the exposure
// less steady in motion.
const uint METER_GRID = 160;

// Only the pixels between these two quantiles of luminance set the exposure. A narrower range is less swayed by deep
// shadows and visible lights, but lets more of them crush to black or burn out.
const float EXPOSURE_MIN_QUANTILE = 0.3F;
const float EXPOSURE_MAX_QUANTILE = 0.97F;

// The exposed value of the average luminance, which the tone map leaves unchanged. It is photography's 18% grey.
const float MIDDLE_GREY = 0.18F;

// Bright surfaces lower the exposure once they fill more than the first of these fractions of the picture, and in full
// from the second on. Smaller ones keep the texture of a smaller patch of sunlight, but let it darken a whole room.
const float EXPOSURE_MIN_HIGHLIGHT_AREA = 0.01F;
const float EXPOSURE_FULL_HIGHLIGHT_AREA = 0.04F;

// They lower it by at most this many stops. More keeps brighter surfaces, but loses the shade.
const float EXPOSURE_MAX_HIGHLIGHT_STOPS = 2;

// The exposed luminance down to which they are brought. It is about where each tone map's slope has fallen to 20 steps
// of sRGB's 255 for a stop. Lower ones give highlights more contrast, and darken the rest.
const float FILMIC_SHOULDER = 1.6F;
const float AGX_SHOULDER = 1.8F;
const float NEUTRAL_SHOULDER = 1.0F;

// ---- Bloom (bloom.cpp)

// The rows of the pyramid's finest level, a power of two. More give the glow a tighter core, and cost more.
const uint BLOOM_ROWS = 256;

// Each blur holds this fraction of the energy of the one that is half as wide. More veils the whole picture, and less
// keeps the glow close to its source.
const float BLOOM_FALLOFF = 0.7F;

// ---- The tone map (tonemap.comp, tone_maps.glsl)

const int CHECKERBOARD_ROWS = 48; // Of the squares that the screen shows behind a transparent sky.

// The filmic curve's exponent. More gives a crisper image that shows fewer stops between black and white.
const float TONEMAP_CONTRAST = 1.3F;

// How far each channel is mixed toward the mean of all three. More turns bright colours white sooner, but desaturates
// all colours.
const float TONEMAP_CROSSTALK = 0.04F;

// ---- Specular light and transparency: specular.comp, specular_paths.comp, seen.glsl and layers.glsl

const uint MAX_SPECULAR_BOUNCES = 32; // Of a path, before it turns diffuse. More are truer between facing mirrors.
// The path tracer stops at least this often on clear glass. More has less noise in its reflection, and more behind it.
const float MIN_LAYER_PROBABILITY = 0.25F;

// The sun counts as a point for a lobe that is wider, or further off, than so many of its radii. Nearer, it takes so
// many pairs of samples. More of either is truer, and slower.
const float POINT_SUN_RADII = 4;
const uint SUN_HIGHLIGHT_PAIRS = 4;
// TAA follows the image in a metal that is smoother than this. Higher smears the metal's own texture.
const float TAA_MIRROR_ROUGHNESS = 0.1F;

// A surface that lets less through is shaded as an opaque one, with all the techniques. Higher hides more behind it.
const float OPAQUE_TRANSMITTANCE = 0.01F;
const float MIN_SHADED_TRANSMITTANCE = 0.002F;  // Layers behind that are left dark. Lower is slower in deep foliage.
const float MIN_LAYER_HIGHLIGHT_ALPHA = 0.005F; // Lower is sharper on glass, and sparkles.
// In a tiny space the probes count as leaking if they are this many times as bright as the opaque surface behind a
// layer. Lower also dims a glass that is seen from very near against a dark corner.
const float MAX_LAYER_PROBE_EXCESS = 8;

AGLOW_SHARED_END

#endif
