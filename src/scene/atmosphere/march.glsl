// One step of a ray through the air, and the layout of the table of multiple scattering.
#ifndef AGLOW_SCENE_ATMOSPHERE_MARCH_GLSL
#define AGLOW_SCENE_ATMOSPHERE_MARCH_GLSL

#include "scene/atmosphere/air.h"
#include "scene/atmosphere/records.h"
#include "scene/atmosphere/tuning.h"

const float PI = 3.14159265359;

struct AirRay {
    float height;
    float mu;     // The cosine of its angle from the zenith.
    float sunMu;  // The same of the sun, at its origin.
    float sunCos; // Between it and the sun.
    float reach;
};

// The distance to the top of the air.
float distanceToSpace(float height, float mu) {
    float along = (EARTH_RADIUS + height) * mu;
    return sqrt(along * along + max(AIR_HEIGHT - height, 0.0) * (2.0 * EARTH_RADIUS + AIR_HEIGHT + height)) - along;
}

struct AirStep {
    float height;
    float sunMu;
    vec3 rayleigh, mie; // The fractions of the light here that each scatters to the ray's origin, for a phase of 1.
};

// Steps lengthen along the ray, as the air thins. The air is taken to be even within one, so that
//
//     integral of T(t) scattering dt = T(start) scattering (1 - exp(-extinction stride)) / extinction
AirStep stepThroughAir(AirRay ray, uint i, uint count, float haze, inout vec3 transmittance) {
    float unit = ray.reach / float(count * count);
    float stride = unit * float(2u * i + 1u);
    float t = unit * float(i * i) + 0.5 * stride;
    float start = EARTH_RADIUS + ray.height;
    float growth = t * (t + 2.0 * start * ray.mu); // Of the squared radius.
    float radius = sqrt(start * start + growth);
    float height = max(ray.height + growth / (radius + start), 0.0);

    vec3 densities = vec3(exp(-height / vec2(RAYLEIGH_HEIGHT, MIE_HEIGHT)),
                          max(1.0 - abs(height - OZONE_HEIGHT) / OZONE_HALF_WIDTH, 0.0));
    vec3 depth = extinctionOf(densities, haze) * stride;
    vec3 passed = exp(-depth);
    // In thin air the difference would be all rounding error, and its series takes its place.
    vec3 mean = mix((1.0 - passed) / max(depth, 0.01), 1.0 - 0.5 * depth, lessThan(depth, vec3(0.01)));
    vec3 weight = transmittance * mean * stride;
    transmittance *= passed;
    return AirStep(height, (start * ray.sunMu + t * ray.sunCos) / radius, weight * densities.x * RAYLEIGH_SCATTERING,
                   weight * densities.y * haze * MIE_ALBEDO * MIE_EXTINCTION);
}

// The table's columns crowd toward low suns, and its rows toward the ground. One more row holds the sky's irradiance on
// the ground. Texels are logarithms, because twilight fades exponentially, and must be interpolated so.
const float SCATTERING_BIAS = 8.0; // It brings the day's logarithms near to 0, where half floats are finest.

float sunMuOfColumn(uint column) {
    float u = float(column) / float(SCATTERING_SUNS - 1u);
    return mix(LOWEST_SUN, 1.0, u * u);
}

float heightOfRow(uint row) {
    float v = float(row) / float(SCATTERING_HEIGHTS);
    return AIR_HEIGHT * v * v;
}

float rowOfHeight(float height) {
    return min(sqrt(height / AIR_HEIGHT) * float(SCATTERING_HEIGHTS), float(SCATTERING_HEIGHTS - 1u));
}

vec2 scatteringUv(float sunMu, float row) {
    float column = sqrt(max(sunMu - LOWEST_SUN, 0.0) / (1.0 - LOWEST_SUN)) * float(SCATTERING_SUNS - 1u);
    return (vec2(column, row) + 0.5) / vec2(SCATTERING_SUNS, SCATTERING_HEIGHTS + 1u);
}

vec3 encodeScattering(vec3 light) {
    return log2(max(light, 1e-20)) + SCATTERING_BIAS;
}

vec3 decodeScattering(vec3 texel) {
    return exp2(texel - SCATTERING_BIAS);
}

#endif
