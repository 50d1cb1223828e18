// What each of the denoiser's tiles has learnt of the lamps that light it.
#ifndef AGLOW_SHADOWS_LAMPS_TILES_GLSL
#define AGLOW_SHADOWS_LAMPS_TILES_GLSL

#include "denoise/known_light.glsl"
#include "scene/records.h"
#include "shadows/records.h"

uint tileIndexOf(ivec2 texel) {
    return gridIndex(texel / TILE_SIDE, squareCount(TILE_SIDE));
}

// The fraction of a lamp's rays that get through. With few picks it tends to a half, so a hidden lamp is tried again.
float visibilityOf(TileLamp lamp) {
    return (lamp.visiblePicks + 0.5 * PRIOR_PICKS) / (lamp.picks + PRIOR_PICKS);
}

// Picking lamps in proportion to their unshadowed light times this gives the least variance.
float pickFactorOf(TileLamp lamp) {
    return sqrt(max(visibilityOf(lamp), MIN_VISIBILITY));
}

// Each texel reports one lamp that it has picked, as its index and these flags.
const uint NO_REPORT = 0xFFFFFFFFu;
const uint REPORT_VISIBLE = 0x80000000u;
const uint REPORT_HARD = 0x40000000u;
const uint REPORT_LIGHT = 0x3FFFFFFFu;

// For each texel, key_lamps.comp stores its tile's label, and below that a bit for each key lamp that it sees.
// The highest bit says that it sees one of them through something transparent.
const uint KEY_IS_TINTED = 0x80000000u;

uint keyRecord(uint label, uint visibleKeys) {
    return label << MAX_KEY_LAMPS & ~KEY_IS_TINTED | visibleKeys;
}

#endif
