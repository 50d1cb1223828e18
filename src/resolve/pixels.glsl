// What the passes over a depth image share: reading the probes for a pixel, and telling surfaces apart.
#ifndef AGLOW_RESOLVE_PIXELS_GLSL
#define AGLOW_RESOLVE_PIXELS_GLSL

#include "probes/lookup.glsl"
#include "resolve/records.h"
#include "sampling/sphere.glsl"
#include "view/screen.glsl"

THREADS(8, 8);

AglowQuery queryOf(Pixel pixel, vec3 normal) {
    return aglowQuery(screen.eye + pixel.offset, normal, viewerOf(pixel) - pixel.offset, false);
}

float probeSpacing() {
    return probesAreBaked ? aglowGrid.bake.spacing : aglowGrid.cascades[0].minSpacing;
}

ivec2 sampleCount() {
    return screen.reducedSize;
}

uint sampleIndex(ivec2 sampleCoord) {
    ivec2 inside = clamp(sampleCoord, ivec2(0), sampleCount() - 1);
    return uint(inside.y * sampleCount().x + inside.x);
}

// The last of the 2 x 2 pixels that share the sample.
ivec2 pixelOfSample(ivec2 sampleCoord) {
    return min(screen.step * sampleCoord + 1, screen.size - 1);
}

ScreenSample sampleOf(Pixel pixel, vec3 normal, vec3 light) {
    return ScreenSample(light, packSnorm4x8(vec4(normal, 1.0)), pixel.offset, 0u);
}

const ScreenSample SKY_SAMPLE = ScreenSample(vec3(0.0), 0u, vec3(0.0), 0u);

// From 0 to 1: how surely another point lies on the same surface. It needs a similar normal, and must be within
// `planeTolerance` of the tangent plane.
float bilateralWeight(vec3 offset, vec3 normal, float planeTolerance, vec3 otherOffset, vec3 otherNormal) {
    float height = abs(dot(otherOffset - offset, normal));
    return clamp(NORMAL_WEIGHT_SLOPE * dot(normal, otherNormal) - NORMAL_WEIGHT_OFFSET, 0.0, 1.0) *
           clamp(2.0 - 2.0 * height / planeTolerance, 0.0, 1.0);
}

float bilateralWeight(vec3 offset, vec3 normal, float planeTolerance, ScreenSample other) {
    return bilateralWeight(offset, normal, planeTolerance, other.offset, unpackSnorm4x8(other.normal).xyz);
}

#endif
