// The fixed-point format in which deposit.comp sums a cell's samples, and blend.comp reads them.
#ifndef AGLOW_CACHE_SUMS_GLSL
#define AGLOW_CACHE_SUMS_GLSL

#include "cache/records.h"
#include "sampling/random.glsl"

CONSTANTS(CacheConstants cache);

// The units of the largest sample. The sum fits 32 bits even if every path is in one cell.
float unitsPerPeak() {
    return float(min(0x7FFFFFFFu / cache.pathCount, 1u << 22));
}

// `peak` holds the bits of the largest sample. `dither`, from 0 to 1, makes the rounding unbiased.
uvec3 toFixedPoint(vec3 light, uint peak, float dither) {
    return uvec3(light / max(uintBitsToFloat(peak), 1e-30) * unitsPerPeak() + 0.99 * dither);
}

vec3 fromFixedPoint(uvec3 units, uint peak) {
    return vec3(units) / unitsPerPeak() * max(uintBitsToFloat(peak), 1e-30);
}

#endif
