// A pixel's traced sun in four bytes: its visibility by channel, and its penumbra's radius in pixels.
#ifndef AGLOW_SHADOWS_SUN_SUN_SAMPLE_GLSL
#define AGLOW_SHADOWS_SUN_SUN_SAMPLE_GLSL

#include "shadows/records.h"

// Each channel takes nine bits, in so many steps that the mean of up to four rays is exact. The radius takes five,
// since wider penumbrae are all alike to sharing.
const vec4 SUN_SAMPLE_STEPS = vec4(504.0, 504.0, 504.0, 31.0 / FULL_SHARING_PIXELS);

uint packSunSample(vec4 traced) {
    uvec4 steps = uvec4(min(traced, vec4(1.0, 1.0, 1.0, FULL_SHARING_PIXELS)) * SUN_SAMPLE_STEPS + 0.5);
    return steps.r | steps.g << 9 | steps.b << 18 | steps.a << 27;
}

vec4 unpackSunSample(uint bits) {
    return vec4(uvec4(bits, bits >> 9, bits >> 18, bits >> 27) & 511u) / SUN_SAMPLE_STEPS;
}

#endif
