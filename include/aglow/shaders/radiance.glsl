/// \file
/// Reflected radiance by direction and roughness, for passes that have no depth image: forward and transparent ones.
///
///     #define AGLOW_SET 2 // Where you bind Probes::descriptorSet().
///     #define AGLOW_RADIANCE_MAP(texel) texelFetch(map, texel, 0) // What Reflections::recordRadianceMap wrote.
///     #include <aglow/shaders/radiance.glsl>
///     color += specularAlbedo * aglowRadiance(position, normal, reflect(view, normal), roughness, mapCentre);
///
/// HLSL includes radiance.hlsl. The interface is the last function. Positions are relative to Scene::origin().
#ifndef AGLOW_RADIANCE_GLSL
#define AGLOW_RADIANCE_GLSL

#include "detail/radiance_layout.glsl"
#include "irradiance.glsl"

// Bilinear. `direction` may have any length. Alpha is the distance from the map's centre to what it sees.
vec4 aglowReadRadianceMap(vec3 direction, int level) {
    int side = level == 0 ? AGLOW_SHARP_SIDE : AGLOW_BLURRED_SIDE;
    ivec2 corner = level == 0 ? ivec2(0, 0) : ivec2(AGLOW_SHARP_SIDE, (level - 1) * AGLOW_BLURRED_SIDE);
    vec2 at = (0.5 + 0.5 * aglowOctahedralPoint(direction)) * float(side - 1);
    ivec2 first = clamp(ivec2(at), ivec2(0, 0), ivec2(side - 2, side - 2));
    vec4 sum = AGLOW_ZERO4;
    for (int i = 0; i < 4; ++i) {
        ivec2 texel = first + ivec2(i & 1, i >> 1);
        vec2 weights = 1.0 - abs(at - vec2(texel));
        sum += weights.x * weights.y * AGLOW_RADIANCE_MAP(corner + texel);
    }
    return sum;
}

// The march's tuned numbers. More steps miss fewer thin things. A thicker surface leaves fewer gaps beside an object,
// and smears it further. The bias keeps a ray off its own surface. Both are fractions of the distance from the map's
// centre.
const int AGLOW_MARCH_STEPS = 24;
const int AGLOW_MARCH_BISECTIONS = 4;
const float AGLOW_MARCH_THICKNESS = 0.1;
const float AGLOW_MARCH_BIAS = 0.02;

// From 0 at a ray's origin to 1 at infinity, in steps that are about even as seen from the map's centre.
vec3 aglowPointOnRay(vec3 fromCentre, vec3 direction, float along) {
    return fromCentre + direction * (length(fromCentre) * along / (1.0 - along));
}

// How far a point lies behind what the map's centre sees in its direction, as a fraction of that distance.
float aglowDepthInMap(vec3 fromCentre) {
    vec2 at = (0.5 + 0.5 * aglowOctahedralPoint(fromCentre)) * float(AGLOW_SHARP_SIDE - 1);
    return length(fromCentre) / max(AGLOW_RADIANCE_MAP(ivec2(at + 0.5)).a, 1e-20) - 1.0;
}

// Corrects the parallax: marches a ray through the map's distances, and returns the direction from the map's centre to
// where it ends (Szirmay-Kalos, Aszodi, Lazanyi and Premecz 2005, "Approximate Ray-Tracing on the GPU with Distance
// Impostors").
vec3 aglowDirectionInMap(vec3 fromCentre, vec3 direction) {
    float stride = 1.0 / float(AGLOW_MARCH_STEPS + 1);
    for (int i = 1; i <= AGLOW_MARCH_STEPS; ++i) {
        float along = float(i) * stride;
        vec3 behind = aglowPointOnRay(fromCentre, direction, along);
        float depth = aglowDepthInMap(behind);
        if (depth > AGLOW_MARCH_BIAS && depth < AGLOW_MARCH_THICKNESS + stride / (1.0 - along)) {
            for (int k = 0; k < AGLOW_MARCH_BISECTIONS; ++k) {
                stride *= 0.5;
                along -= aglowDepthInMap(aglowPointOnRay(fromCentre, direction, along - stride)) > 0.0 ? stride : 0.0;
            }
            // A ray that has gone behind an outline takes the object's middle, since the outline mixes in the
            // background.
            vec3 crossing = aglowPointOnRay(fromCentre, direction, along);
            return aglowDepthInMap(crossing) < AGLOW_MARCH_BIAS ? crossing : behind;
        }
    }
    return direction;
}

/// The mean radiance that reaches a surface over a GGX lobe around `direction`. Both vectors are of unit length, and
/// `roughness` is glTF's. A point that the map's centre does not see takes the probes' blurred light instead.
vec3 aglowRadiance(vec3 position, vec3 normal, vec3 direction, float roughness, vec3 mapCentre) {
    vec3 fromCentre = position - mapCentre;
    float away = max(length(fromCentre), 1e-20);
    float seenUpTo = away > 1e-10 ? aglowReadRadianceMap(fromCentre / away, 0).a : 1.0;
    float ofMap = smoothstep(0.5, 0.75, seenUpTo / away) * (1.0 - smoothstep(0.5, 1.0, roughness));

    float level = clamp(roughness / AGLOW_ROUGHNESS_PER_LEVEL, 0.0, float(AGLOW_BLURRED_LEVELS));
    int finer = min(int(level), AGLOW_BLURRED_LEVELS - 1);
    float ofCoarser = level - float(finer);
    vec3 inMap = aglowDirectionInMap(fromCentre, direction);
    vec3 radiance = ofMap * ((1.0 - ofCoarser) * aglowReadRadianceMap(inMap, finer).rgb +
                             ofCoarser * aglowReadRadianceMap(inMap, finer + 1).rgb);
    if (ofMap < 1.0) {
        radiance += (1.0 - ofMap) * aglowRoughRadiance(position, normal, direction);
    }
    return radiance;
}

#endif
