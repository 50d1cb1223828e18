// Light beyond the DDGI probes. Part of irradiance.glsl, and no interface of its own.
//
// A point p out there sees the sky, but for the part that the scene hides. The probes at a point q of their border, on
// the way from p to the scene, tell how much the scene adds to the sky's light or takes from it. That difference
// shrinks with the form factor F of the scene's bounds:
//
//     E(p, n) = E_sky(n) + (E(q, n) - E_sky(n)) F(p, n) / F(q, n)
#ifndef AGLOW_OUTSIDE_LOOKUP_GLSL
#define AGLOW_OUTSIDE_LOOKUP_GLSL

#include "probe_access.glsl"

// Keeps the ratio of two form factors continuous where the scene sinks below the horizon of both.
const float AGLOW_HORIZON_FLOOR = 1e-3;

// The vector form factor of the scene's bounds, from outside them. It points toward the scene, and its length is the
// form factor for a normal that does too. By Lambert's formula, where edge i of a face that the point sees subtends
// the angle theta_i in a plane of normal n_i, it is sum(theta_i n_i) / (2 pi).
vec3 aglowVectorFormFactor(vec3 position) {
    vec3 low = aglowGrid.sceneMin - position;
    vec3 high = aglowGrid.sceneMax - position;
    vec3 sum = AGLOW_ZERO3;
    for (uint face = 0u; face < 3u; ++face) {
        if (low.z > 0.0 || high.z < 0.0) {
            float z = low.z > 0.0 ? low.z : high.z;
            vec3 from = normalize(vec3(low.x, high.y, z));
            for (uint i = 0u; i < 4u; ++i) {
                vec3 to = normalize(vec3(i == 1u || i == 2u ? high.x : low.x, i < 2u ? low.y : high.y, z));
                vec3 edgeNormal = cross(from, to);
                float angle = 2.0 * asin(min(0.5 * distance(from, to), 1.0));
                sum += sign(z) * angle * edgeNormal / max(length(edgeNormal), 1e-20);
                from = to;
            }
        }
        // The next axis takes the place of Z. After three turns all are back.
        low = low.yzx;
        high = high.yzx;
        sum = sum.yzx;
    }
    return sum / 6.28318531;
}

// The form factor for the query's direction, as that of a sphere with the same vector form factor, which the horizon
// may cut (Hill and Heitz 2016, "Real-Time Area Lighting: a Journey from Research to Production"). With l the vector's
// length and c its cosine to the normal, F = l max(l + c, 0) / (l + 1). Its mean over all normals is l (l + 1) / 4.
float aglowFormFactor(float size, vec3 toScene, AglowQuery query) {
    float facing = max(size + dot(toScene, query.facing), AGLOW_HORIZON_FLOOR) / (size + 1.0);
    return size * (query.wantsMean ? 0.25 * (size + 1.0) : facing);
}

bool aglowIsOutside(vec3 position) {
    vec3 beyond = max(aglowGrid.innerMin - position, position - aglowGrid.innerMax);
    return max(beyond.x, max(beyond.y, beyond.z)) > 0.0;
}

// Moves a query from p to q, and returns F(p, n) / F(q, n).
float aglowMoveToBorder(inout AglowQuery query) {
    vec3 formFactor = aglowVectorFormFactor(query.position);
    float size = max(length(formFactor), 1e-15);
    vec3 toScene = formFactor / size;

    // The ray toward the scene enters the box where it has crossed all slabs that it starts outside of.
    vec3 gap = abs(clamp(query.position, aglowGrid.innerMin, aglowGrid.innerMax) - query.position);
    vec3 enter = gap / max(abs(toScene), 1e-6);
    query.position =
        clamp(query.position + toScene * max(enter.x, max(enter.y, enter.z)), aglowGrid.innerMin, aglowGrid.innerMax);
    query.toViewer = AGLOW_ZERO3;

    float sizeAtBorder = max(length(aglowVectorFormFactor(query.position)), size);
    return aglowFormFactor(size, toScene, query) / aglowFormFactor(sizeAtBorder, toScene, query);
}

// `sceneShare` is what aglowMoveToBorder returned.
vec3 aglowFadeToSky(vec3 atBorder, float sceneShare, AglowQuery query) {
    uint record = aglowRecords[aglowGrid.skyProbe];
    vec3 sky = aglowProbeLight(aglowGrid.skyProbe, record, query, aglowOctahedralPoint(query.facing));
    float skyShare = (1.0 - sceneShare) * aglowProbeConfidence(record);
    return (1.0 - skyShare) * atBorder + skyShare * sky;
}

#endif
