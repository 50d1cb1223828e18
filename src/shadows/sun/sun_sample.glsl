// A pixel's traced sun in four bytes: its visibility by channel, and its penumbra's radius in pixels.
#ifndef AGLOW_SHADOWS_SUN_SUN_SAMPLE_GLSL
#define AGLOW_SHADOWS_SUN_SUN_SAMPLE_GLSL

#include "shadows/records.h"

// The visibility has 252 steps, so that the mean of up to four rays is exact. Wider penumbrae are all alike to sharing.
const vec4 SUN_SAMPLE_STEPS = vec4(252.0, 252.0, 252.0, 252.0 / FULL_SHARING_PIXELS);

uint packSunSample(vec4 traced) {
    return packUnorm4x8(traced * SUN_SAMPLE_STEPS / 255.0);
}

vec4 unpackSunSample(uint bits) {
    return vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) / SUN_SAMPLE_STEPS;
}

#endif
