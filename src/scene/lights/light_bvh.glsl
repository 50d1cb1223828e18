// Picks one of many lights from a light BVH, in proportion to an estimate of what it gives. light_bvh.h lists the
// papers.
#ifndef AGLOW_SCENE_LIGHTS_LIGHT_BVH_GLSL
#define AGLOW_SCENE_LIGHTS_LIGHT_BVH_GLSL

#include "sampling/random.glsl"
#include "scene/lights/light_sample.glsl"

float sineOf(float cosine) {
    return sqrt(max(1.0 - cosine * cosine, 0.0));
}

// cos(max(a - b, 0)), from the cosines of two angles from 0 to pi.
float cosOfExcess(float cosA, float cosB) {
    return cosA >= cosB ? 1.0 : cosA * cosB + sineOf(cosA) * sineOf(cosB);
}

// An estimate of a node's irradiance, with the largest cosines that its sphere and its cone allow:
//
//     importance = intensity cos(at the light) cos(at the surface) / d^2
//
// It is 0 only where its lights give nothing, which keeps the sampling unbiased.
float importance(LightBvhNode node, uint use, Surface surface) {
    vec3 toCentre = node.centre - surface.position;
    float distanceSquared = max(dot(toCentre, toCentre), 1e-20);
    float inverseDistance = inversesqrt(distanceSquared);
    toCentre *= inverseDistance;
    float sinSphere = node.radius * inverseDistance;
    float cosSphere = sinSphere < 1.0 ? sineOf(sinSphere) : -1.0;

    vec4 cone = vec4(unpackSnorm2x16(node.axisAndCosEmission.x), unpackSnorm2x16(node.axisAndCosEmission.y));
    float atLight = cosOfExcess(cosOfExcess(max(-dot(cone.xyz, toCentre), -1.0), node.cosCone), cosSphere);
    float atSurface = isInFreeSpace(surface) ? 1.0 : cosOfExcess(max(dot(surface.normal, toCentre), -1.0), cosSphere);
    bool isLit = atLight > cone.w && atSurface > 0.0 && node.range * inverseDistance > 1.0;
    float intensity = use == FOR_BOUNCE ? node.bouncedIntensity : node.intensity;
    float typicalSquared = max(distanceSquared, 0.25 * node.radius * node.radius);
    return isLit ? min(intensity * atLight * atSurface / typicalSquared, 1e37) : 0.0;
}

// An estimate of the unshadowed irradiance from a whole tree.
float totalImportance(uint root, uint use, Surface surface) {
    return importance(sceneLightBvh[root], use, surface) + importance(sceneLightBvh[root + 1u], use, surface);
}

// What a caller knows beyond the irradiance. It never takes all of a node's importance, so the sampling stays unbiased.
struct Preference {
    // A light that it samples in another way, and that should not take the others' picks.
    vec3 avoidedPosition;
    float avoidedIntensity;
    // A specular lobe that it wants the light of. The width is in radians, and 0 for none.
    vec3 lobeAxis;
    float lobeWidth;
};

const Preference NO_PREFERENCE = Preference(vec3(0.0), 0.0, vec3(0.0), 0.0);

float avoidance(LightBvhNode node, Preference preference) {
    bool mayHoldIt = preference.avoidedIntensity > 0.0 && node.intensity > 0.999 * preference.avoidedIntensity &&
                     distance(node.centre, preference.avoidedPosition) <= 1.001 * node.radius;
    return mayHoldIt ? max(1.0 - preference.avoidedIntensity / node.intensity, 0.001) : 1.0;
}

// GGX's shape, widened by the node's angular radius r: with w^2 = width^2 + r^2, it is (width w / (w^2 + angle^2))^2.
float overlapWithLobe(LightBvhNode node, Preference preference, Surface surface) {
    vec3 toCentre = node.centre - surface.position;
    float inverseDistance = inversesqrt(max(dot(toCentre, toCentre), 1e-20));
    float radius = min(node.radius * inverseDistance, 2.0);
    vec3 chord = toCentre * inverseDistance - preference.lobeAxis;
    float squaredWidth = preference.lobeWidth * preference.lobeWidth + radius * radius;
    float falloff = preference.lobeWidth / (squaredWidth + dot(chord, chord));
    return squaredWidth * falloff * falloff;
}

float preferredImportance(LightBvhNode node, Preference preference, uint use, Surface surface) {
    return importance(node, use, surface) * avoidance(node, preference) *
           (preference.lobeWidth > 0.0 ? overlapWithLobe(node, preference, surface) : 1.0);
}

// The probabilities of the two nodes of a pair. Both are 0 if neither gives any light.
vec2 pairProbabilities(uint pair, Preference preference, uint use, Surface surface) {
    vec2 weights = vec2(preferredImportance(sceneLightBvh[pair], preference, use, surface),
                        preferredImportance(sceneLightBvh[pair + 1u], preference, use, surface));
    return weights / max(weights.x + weights.y, 1e-37);
}

struct PickedLight {
    uint index;
    float probability; // 0 if the descent has ended among lights that all give nothing.
};

// Descends from `root`, and picks each child in proportion to its importance. Each step stretches `u` back to the unit
// interval, so stratified values give stratified lights. `random` takes over before it runs out of bits.
PickedLight pickPreferredLight(uint root, Preference preference, uint use, Surface surface, float u,
                               inout uint random) {
    PickedLight picked = PickedLight(root, 1.0);
    float unusedPrecision = 1.0;
    while ((picked.index & LIGHT_BVH_LEAF) == 0u && picked.probability > 0.0) {
        vec2 probabilities = pairProbabilities(picked.index, preference, use, surface);
        bool takesSecond = u >= probabilities.x && probabilities.y > 0.0;
        float probability = takesSecond ? probabilities.y : probabilities.x;
        u = min((u - (takesSecond ? probabilities.x : 0.0)) / max(probability, 1e-30), ONE_MINUS_EPSILON);
        picked = PickedLight(sceneLightBvh[picked.index + uint(takesSecond)].index, picked.probability * probability);
        unusedPrecision *= probability;
        if (unusedPrecision < 1.0 / 8192.0) {
            u = nextRandom(random);
            unusedPrecision = 1.0;
        }
    }
    return PickedLight(picked.probability > 0.0 ? picked.index & ~LIGHT_BVH_LEAF : 0u, picked.probability);
}

PickedLight pickLight(uint root, uint use, Surface surface, float u, inout uint random) {
    return pickPreferredLight(root, NO_PREFERENCE, use, surface, u, random);
}

// The probability that pickLight ends at a leaf, from the way up to the root.
float leafProbability(uint leaf, uint use, Surface surface) {
    float probability = 1.0;
    for (uint node = leaf; node != NO_LIGHT_INDEX; node = sceneLightBvh[node].parent) {
        vec2 probabilities = pairProbabilities(node & ~1u, NO_PREFERENCE, use, surface);
        probability *= (node & 1u) != 0u ? probabilities.y : probabilities.x;
    }
    return probability;
}

#endif
