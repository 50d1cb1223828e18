// Where a direction lies in an atmosphere's image, and the sun's disc. Part of sky.glsl.
#ifndef AGLOW_DETAIL_SKY_LOOKUP_GLSL
#define AGLOW_DETAIL_SKY_LOOKUP_GLSL

#include "sky_layout.glsl"

// The sky is symmetric about the sun's azimuth, so the image holds half of it. Its rows crowd at the horizon, where the
// sky changes fastest. From the centre of the first texel to that of the last,
//
//     across = sin(azimuth from the sun / 2)                               0 to 1
//     down   = -sign(y) sqrt(|y| / (|y| + length(xz)))                    -1 to 1
//
// `sunward` is the unit vector in XZ toward the sun.
vec2 aglowSkyUv(vec3 direction, vec2 sunward) {
    float level = max(length(direction.xz), 1e-10);
    float across = 0.5 * length(direction.xz / level - sunward);
    float steepness = sqrt(abs(direction.y) / (abs(direction.y) + level));
    float down = direction.y < 0.0 ? steepness : -steepness;
    vec2 size = vec2(float(AGLOW_SKY_COLUMNS), float(AGLOW_SKY_ROWS));
    return (vec2(across, 0.5 + 0.5 * down) * (size - 1.0) + 0.5) / size;
}

const float AGLOW_LIMB_DARKENING = 0.6;   // The sun's, in visible light.
const float AGLOW_MIN_SUN_VERSINE = 5e-7; // A smaller disc is drawn 0.002 radians wide.

// `versine` is 1 - cos of the angular radius, so the solid angle is 2 pi versine. With the linear law of limb darkening
// at the fraction r of the radius,
//
//     radiance = irradiance / (2 pi versine) * (1 - u (1 - sqrt(1 - r^2))) / (1 - u / 3)
//
// The last divisor is the law's mean over the disc. The chord gives r, as a cosine would be too coarse.
vec3 aglowDiscRadiance(vec3 direction, vec3 toSun, vec3 irradiance, float versine) {
    float drawn = max(versine, AGLOW_MIN_SUN_VERSINE);
    vec3 chord = direction - toSun;
    float inside = 1.0 - dot(chord, chord) / (2.0 * drawn);
    float limb = (1.0 - AGLOW_LIMB_DARKENING * (1.0 - sqrt(max(inside, 0.0)))) / (1.0 - AGLOW_LIMB_DARKENING / 3.0);
    return irradiance * (inside > 0.0 && direction.y >= 0.0 ? limb / (6.2831853 * drawn) : 0.0);
}

#endif
