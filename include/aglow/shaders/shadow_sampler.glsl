/// \file
/// Points for filters of very few taps, in any shader stage.
///
///     layout(binding = 0, std430) readonly buffer Noise { uint noise[]; }; // A copy of aglow::shadowSamplerTable().
///     #define AGLOW_SAMPLER_TABLE(index) noise[index]
///     #include <aglow/shaders/shadow_sampler.glsl>
///     vec2 offset = radius * aglowDiscSample(AGLOW_BLUE, pixel, frame, tap, taps);
///
/// The interface is the two functions at the end, and the kinds AGLOW_WHITE, AGLOW_POISSON, AGLOW_SOBOL and AGLOW_BLUE.
#ifndef AGLOW_SHADOW_SAMPLER_GLSL
#define AGLOW_SHADOW_SAMPLER_GLSL

#include "detail/concentric.glsl"
#include "detail/hash.glsl"
#include "detail/sampler_layout.glsl"

// Coordinates are 32-bit fractions, so that shifts wrap and never lose precision.
uvec2 aglowTablePoint(uint index) {
    uint word = AGLOW_SAMPLER_TABLE(index);
    return uvec2(word & 0xFFFF0000u, word << 16u);
}

uvec2 aglowKeyPair(uint word) {
    return uvec2(word, word << AGLOW_KEY_BITS) & ~(0xFFFFFFFFu >> AGLOW_KEY_BITS);
}

/// Tap `tap` of `taps` (1 to 16), in the unit square. Count `frame` up by one if you average frames, or else keep it 0.
vec2 aglowSquareSample(uint kind, uvec2 pixel, uint frame, uint tap, uint taps) {
    uvec2 inTile = pixel % AGLOW_TILE_SIZE;
    uint keys = AGLOW_SAMPLER_TABLE(inTile.y * AGLOW_TILE_SIZE + inTile.x);
    uvec2 point;
    if (kind == AGLOW_BLUE) { // Heitz et al. 2019.
        uint index = (frame * taps + tap) ^ (keys & ((1u << AGLOW_RANK_BITS) - 1u));
        point = aglowTablePoint(AGLOW_SOBOL_START + index % AGLOW_SOBOL_POINTS) ^ aglowKeyPair(keys);
    } else if (kind == AGLOW_SOBOL) {
        point = aglowTablePoint(AGLOW_SOBOL_START + tap) + aglowKeyPair(keys << (2u * AGLOW_KEY_BITS)) +
                frame * uvec2(3242174889u, 2447445414u);
    } else if (kind == AGLOW_POISSON) {
        point = aglowTablePoint(AGLOW_POISSON_START + tap);
    } else {
        uint seed = aglowHash(aglowHash(pixel.y << 16u | pixel.x) + frame * taps + tap);
        point = uvec2(seed, aglowHash(seed + 1u));
    }
    return vec2(point >> 8u) / 16777216.0;
}

/// The same in the unit disc, where the Poisson points are turned at random.
vec2 aglowDiscSample(uint kind, uvec2 pixel, uint frame, uint tap, uint taps) {
    vec2 p = aglowConcentric(aglowSquareSample(kind, pixel, frame, tap, taps));
    if (kind == AGLOW_POISSON) {
        float angle = 6.2831853 * aglowSquareSample(AGLOW_WHITE, pixel, frame, 0u, 1u).x;
        p = cos(angle) * p + sin(angle) * vec2(-p.y, p.x);
    }
    return p;
}

#endif
