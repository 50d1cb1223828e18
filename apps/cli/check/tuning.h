// The tuned numbers of `aglow check`, each with what it trades off.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aglow::app::tuning {

// ---- The error (comparison.cpp)

// The side of a block, in pixels. A larger one forgives noise and blur, and hides thin leaks. In motion TAA spreads a
// pixel over its neighbours, which is no fault of the light.
constexpr uint32_t stillBlockSide = 4;
constexpr uint32_t movingBlockSide = 8;

// In the whole picture's mean and energy, no block counts as brighter than this quantile. A higher one lets the sun's
// image in a mirror dilute the error. A lower one judges shadows more strictly.
constexpr double brightestQuantile = 0.98;

// Indirect light below this fraction of the whole picture counts as none, and its error is relative to the picture. A
// lower fraction fails views for light that nobody can see.
constexpr double faintIndirectLight = 1e-3;

// A spot must err by this much, beyond so many times the reference's noise there. Less finds fainter spots, and more
// that are only noise. Two of a kind lie at least this fraction of the picture's diagonal apart.
constexpr double minSpotError = 0.2;
constexpr double spotNoiseMargin = 2;
constexpr float spotDistance = 0.15F;
constexpr size_t spotsOfEachKind = 3;

// ---- Settling (technique_runner.cpp)

// The frames double from the first number to the second, until the light has settled. A higher bound waits for slower
// set-ups, and takes longer over light that never rests.
constexpr uint32_t minSettlingFrames = 128;
constexpr uint32_t maxSettlingFrames = 4096;

// Light has settled once DdgiStatistics::settled has reached the first number, and the second half of the frames has
// changed the picture by less than the second, over a grid of so many tiles across. Stricter numbers, or more tiles,
// wait for noise that hardly shows.
constexpr float settledProbes = 0.9F;
constexpr double settledChange = 0.02;
constexpr uint32_t settlingTiles = 8;

// The frames for an output that needs only the filters' histories to fill. Fewer leave noise that a player never sees.
constexpr uint32_t historyFrames = 64;

// ---- The reference (held_scene.cpp, reference_light.cpp, judge.cpp)

// A view starts with referencePixels x referencePaths paths in all. More have less noise, and take longer. The
// reference is traced at a half or a quarter of the size if that leaves it referencePixels.
constexpr uint32_t referencePixels = 640 * 360;
constexpr uint32_t referencePaths = 1024;

// The paths double, at most so many times, while the noise is above these fractions of the limit. Noise only adds to an
// error, so a view that passes needs less certainty. Smaller fractions give truer figures, and take longer.
constexpr uint32_t maxPathDoublings = 4;
constexpr double noiseOfLimitIfPassing = 0.5;
constexpr double noiseOfLimitIfFailing = 0.2;

constexpr uint32_t emissionFrames = 16; // More smooth the edges of the sky and of emitters, on the page alone.

// ---- The camera path (judge.cpp)

// The moments that are judged. More miss fewer short faults, and each costs a quarter of a view's paths.
constexpr size_t minMoments = 8;
constexpr size_t maxMoments = 24;

// ---- Advice (advice.cpp, judge.cpp)

// A part of the light is explained too if its error is this fraction of the largest part's, and nothing helps with that
// one. A smaller fraction tries advice that can do little.
constexpr double mainPartFraction = 0.5;

// For a view that fails, so many pieces of advice are tried for each part. One helps if it leaves this fraction of the
// error or less. More trials find rarer causes, and each renders the technique again.
constexpr size_t maxTrials = 4;
constexpr double helpfulFraction = 0.85;

// An error is put down to the reference's noise if that is this fraction of it, and to motion if no more than this
// fraction is left when the camera stops. Nearer to 1, the first blames the technique for noise, and the second blames
// motion for a still error.
constexpr double noiseFraction = 0.7;
constexpr double stillFraction = 0.6;

// Probe spacings, as fractions of the scene's mean free path. Above the first, probes miss whole rooms.
constexpr double maxSpacing = 0.25;
constexpr double suggestedSpacing = 0.08;

constexpr double nearlyBlack = -0.7;    // The signed error at which a PRT probe may have been taken to be in a solid.
constexpr double tinyEmitter = 0.05;    // The root of its area over the mean free path. Rays seldom find a smaller one.
constexpr float mirrorRoughness = 0.2F; // Rougher surfaces show each other too dimly for more bounces to matter.
constexpr uint32_t manyLamps = 16;      // With more, a pixel's few shadow rays leave noise.

// ---- The page (judge.cpp)

// Pictures are reduced until one from each section makes no more pixels than this. More are sharper, and weigh more.
constexpr uint32_t pagePixels = 13 * 640 * 360;
constexpr uint32_t maxPicturePixels = 960 * 540;

constexpr double fullHeat = 0.5; // The error at which the heat map is at its strongest.

} // namespace aglow::app::tuning
