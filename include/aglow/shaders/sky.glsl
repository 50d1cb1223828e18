/// \file
/// The sky of an aglow::Atmosphere and the sun's disc, to draw behind your scene. Any shader stage.
///
///     layout(binding = 0) uniform sampler2D sky; // Scene::atmosphereImage(), with a linear filter.
///     #define AGLOW_SKY_IMAGE(uv) textureLod(sky, uv, 0.0)
///     #include <aglow/shaders/sky.glsl>
///     color = aglowSkyRadiance(direction, toSun, solarIrradiance) +
///             aglowSunRadiance(direction, toSun, sunIrradiance, sunDiameterRadians);
///
/// HLSL includes sky.hlsl. The interface is these two functions. `direction` is of unit length, and `toSun` of any.
#ifndef AGLOW_SKY_GLSL
#define AGLOW_SKY_GLSL

#include "detail/sky_lookup.glsl"

/// The sky and the ground as they light the scene, without the sun. The last two arguments are the Atmosphere's.
/// Multiply the result by Sky::radiance.
vec3 aglowSkyRadiance(vec3 direction, vec3 toSun, vec3 solarIrradiance) {
    vec2 level = normalize(toSun).xz;
    vec2 sunward = dot(level, level) > 1e-20 ? normalize(level) : vec2(1.0, 0.0);
    return solarIrradiance * (AGLOW_SKY_IMAGE(aglowSkyUv(direction, sunward)).rgb / AGLOW_SKY_SCALE);
}

/// The disc of a Sun, darker toward its limb and cut off by the horizon. Its integral is `irradiance`, so by day it is
/// brighter than a half float holds.
vec3 aglowSunRadiance(vec3 direction, vec3 toSun, vec3 irradiance, float diameterRadians) {
    float halfSine = sin(0.25 * diameterRadians);
    return aglowDiscRadiance(direction, normalize(toSun), irradiance, 2.0 * halfSine * halfSine);
}

#endif
