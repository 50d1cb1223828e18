// A pixel's light from the probes, by either lookup.
#ifndef AGLOW_RESOLVE_PROBE_LIGHT_GLSL
#define AGLOW_RESOLVE_PROBE_LIGHT_GLSL

#include "resolve/pixels.glsl"
#include "scene/accel/trace.glsl"

layout(constant_id = SPEC_EXACT) const bool isExact = false;

// Traces a ray to each probe of the point's region, in place of reading its distance map. Alpha is 0 if none gets
// through.
vec4 lookUpExactly(AglowQuery query, vec3 rayOrigin) {
    AglowLeafPoint leaf = aglowLeafPointOf(query, false);
    AglowCornerWeights weights = aglowCornerWeights(leaf.point, leaf.cell, leaf.hanging);
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (uint candidates = aglowCandidatesOf(leaf); candidates != 0u; candidates &= candidates - 1u) {
        uint candidate = uint(findLSB(candidates));
        uint slot = aglowSlotOf(aglowProbeOf(leaf, candidate));
        if (slot != AGLOW_ABSENT && aglowBakedProbes[slot].isLit != 0u &&
            !traceAny(rayOrigin, aglowGrid.bake.origin + aglowBakedProbes[slot].position - rayOrigin, 1.0,
                      INDIRECT_RAY | STATIC_RAY)) {
            sum += aglowBakedContribution(slot, aglowInterpolationWeight(leaf, weights, candidate), query);
        }
    }
    return sum;
}

vec3 probeLight(Pixel pixel, vec3 normal) {
    AglowQuery query = queryOf(pixel, normal);
    vec4 exact = isExact ? lookUpExactly(query, offsetRayOrigin(pixel, faceNormalOf(pixel))) : vec4(0.0);
    return exact.a > 0.0 ? aglowBakedMix(exact).rgb : aglowLookUp(query).rgb;
}

#endif
