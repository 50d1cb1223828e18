#version 460
// Chooses the probes that give each surfel its indirect light: of its leaf's probes that a ray can reach, the four with
// the highest interpolation weights.
#include "gpu/pass.glsl"

#include "probes/lookup.glsl"
#include "prt/bake/baking.glsl"

READS(0, ProbeRecord probes[]);
READS(1, Surfel surfels[]);
WRITES(2, BounceProbes bounceProbes[]);

void main() {
    if (gl_GlobalInvocationID.x >= bake.count) {
        return;
    }
    vec3 position = surfels[gl_GlobalInvocationID.x].position;
    vec3 normal = unpackSnorm4x8(surfels[gl_GlobalInvocationID.x].normal).xyz;
    AglowLeafPoint location = aglowFindLeaf(position, normal, vec3(0.0), true);
    AglowCornerWeights weights = aglowCornerWeights(location.point, location.cell, location.hanging);

    BounceProbes best = BounceProbes(uvec4(AGLOW_NO_PROBE), vec4(0.0));
    [[dont_unroll]] for (uint candidates = aglowCandidatesOf(location); candidates != 0u;
                         candidates &= candidates - 1u) {
        uint candidate = uint(findLSB(candidates));
        uint probe = aglowProbeOf(location, candidate);
        uint slot = aglowSlotOf(probe);
        if (slot == AGLOW_ABSENT || !isVisibleBetween(position, probes[slot].position)) {
            continue;
        }
        float weight = aglowInterpolationWeight(location, weights, candidate) *
                       aglowWrappedWeight(probes[slot].position - position, normal);
        // Inserts the probe into the sorted list without branching: heavier ones stay, and lighter ones shift back by
        // one.
        bvec4 keeps = greaterThanEqual(best.weights, vec4(weight));
        bvec4 shifts = not(bvec4(true, keeps.xyz));
        best = BounceProbes(mix(mix(uvec4(probe), best.probes.xxyz, shifts), best.probes, keeps),
                            mix(mix(vec4(weight), best.weights.xxyz, shifts), best.weights, keeps));
    }
    bounceProbes[gl_GlobalInvocationID.x] = best;
}
