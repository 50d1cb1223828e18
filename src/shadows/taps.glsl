// Where a pixel's taps go: the chosen sampler, for any pass over the screen.
#ifndef AGLOW_SHADOWS_TAPS_GLSL
#define AGLOW_SHADOWS_TAPS_GLSL

#include "shadows/records.h"
#include "view/screen.glsl"

THREADS(8, 16);
READS(2, uint samplerTable[]);

#define AGLOW_SAMPLER_TABLE(index) samplerTable[index]
#include "aglow/shaders/shadow_sampler.glsl"

layout(constant_id = SPEC_SAMPLER) const uint samplerKind = AGLOW_BLUE;
layout(constant_id = SPEC_TAPS) const uint taps = 4;

// A texel of a shadow mask. The mean is written so that it is exact for a grey.
vec4 maskOf(vec3 visibility) {
    return vec4(visibility, visibility.g + (visibility.r + visibility.b - 2.0 * visibility.g) / 3.0);
}

// Each `stream` reads another part of the blue-noise tile, so its samples are independent of the other streams'.
uvec2 pixelInStream(uint stream) {
    return gl_GlobalInvocationID.xy + stream * uvec2(23u, 41u);
}

vec2 discSample(uint stream, uint tap, uint count) {
    return aglowDiscSample(samplerKind, pixelInStream(stream), screen.frame, tap, count);
}

// The Poisson points are the same in every pixel, so they are shifted at random.
vec2 squareSample(uint stream, uint tap, uint count) {
    vec2 point = aglowSquareSample(samplerKind, pixelInStream(stream), screen.frame, tap, count);
    return samplerKind == AGLOW_POISSON
               ? fract(point + aglowSquareSample(AGLOW_WHITE, pixelInStream(stream), screen.frame, 0u, 1u))
               : point;
}

#endif
