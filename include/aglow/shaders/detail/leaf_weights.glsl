// Interpolation weights for the eight probes of an octree leaf. It is internal to irradiance.glsl, and may change.
//
// A corner's index has a bit for each of X, Y and Z, and corner 0 is the one that the leaf shares with its parent. A
// hanging corner lies in the middle of an edge or a face of a larger neighbour, and has no probe. Its index refers
// instead to the parent's corner beyond it, and its trilinear weight is divided equally among the two ends of that
// edge, or the four corners of that face. Both leaves then give the same light where they meet.
#ifndef AGLOW_LEAF_WEIGHTS_GLSL
#define AGLOW_LEAF_WEIGHTS_GLSL

// The weight left to a probe that is straight behind a surface. Less leaks less, but makes the interpolation change
// faster with the normal.
const float AGLOW_MIN_WRAPPED_WEIGHT = 0.2;

struct AglowCornerWeights {
    vec4 first; // Corners 0 to 3.
    vec4 last;  // Corners 4 to 7.
};

AglowCornerWeights aglowCornerWeights(vec3 point, ivec3 cell, uint hanging) {
    // No weight is quite 0, so that a point on a face still gets light when that face's own probes are all hidden.
    vec3 t = clamp(abs(point - vec3(cell & 1)), 1e-4, 1.0 - 1e-4);
    vec4 square = vec4(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4(1.0 - t.y, 1.0 - t.y, t.y, t.y);
    vec4 first = square * (1.0 - t.z);
    vec4 last = square * t.z;

    // A half of each hanging edge corner's weight (X, Y, Z), and a quarter of each hanging face corner's (XY, XZ, YZ).
    // Corner 0 receives one share of each, and the hanging corner keeps one.
    vec3 edges = 0.5 * vec3(first.yz, last.x) * vec3(uvec3(hanging, hanging, hanging) >> uvec3(1u, 2u, 4u) & 1u);
    vec3 faces =
        0.25 * vec3(first.w, last.yz) * vec3(uvec3(hanging, hanging, hanging) >> uvec3(3u, 5u, 6u) & 1u); // XY, XZ, YZ.
    vec3 toEdges = faces.xxy + faces.yzz - edges;
    AglowCornerWeights weights = {first + vec4(dot(edges + faces, vec3(1.0, 1.0, 1.0)), toEdges.xy, -3.0 * faces.x),
                                  last + vec4(toEdges.z, -3.0 * faces.yz, 0.0)};
    return weights;
}

float aglowWeightOf(AglowCornerWeights weights, uint corner) {
    vec4 four = corner < 4u ? weights.first : weights.last;
    vec2 two = (corner & 2u) == 0u ? four.xy : four.zw;
    return (corner & 1u) == 0u ? two.x : two.y;
}

// The wrap-shading weight ((1 + cos) / 2)^2 + minimum, which prefers the probes that a surface faces.
float aglowWrappedWeight(vec3 toProbe, vec3 normal) {
    float wrapped = 0.5 + 0.5 * dot(toProbe, normal) * inversesqrt(max(dot(toProbe, toProbe), 1e-30));
    return wrapped * wrapped + AGLOW_MIN_WRAPPED_WEIGHT;
}

#endif
