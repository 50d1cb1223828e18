// Irradiance from PRT probes. It is internal to irradiance.glsl, and may change.
//
// A lookup finds the point's octree leaf, then its region of that leaf, and interpolates the region's probes:
//   E = (sum w_i sqrt(E_i(n)) / sum w_i)^2,   w_i = trilinear weight * weight for the normal * Chebyshev visibility^3.
// It traces no ray. The region leaves out the probes that walls shut off entirely. All other occlusion comes from each
// probe's distance map, which does not depend on the leaf, so light does not step from one leaf to the next.
#ifndef AGLOW_BAKED_LOOKUP_GLSL
#define AGLOW_BAKED_LOOKUP_GLSL

#include "baked_probe.glsl"
#include "leaf_weights.glsl"

// A probe's weight fades as it sinks from this height above the point's tangent plane to as far below, in probe
// spacings. More is smoother on curved surfaces, but lets in more light from behind.
const float AGLOW_BAKED_FADE_HEIGHT = 0.1;

// How far the Chebyshev test lifts a point off its surface, in units of the probe's reach. Less makes surfaces shadow
// themselves, and more leaks.
const float AGLOW_BAKED_CHEBYSHEV_BIAS = 0.1;

// A point is on the other side of a probe's surface once it lies this far behind the probe, in units of the reach, and
// the cosine between their normals is below minus this. More fades the probe out more gently, and leaks more.
const float AGLOW_BACK_TO_BACK_DEPTH = 0.03;
const float AGLOW_BACK_TO_BACK_COSINE = 0.7;

// The visibility that a hidden probe keeps. More leaks, and 0 leaves black where no probe is seen.
const float AGLOW_MIN_BAKED_VISIBILITY = 1e-6;

// What a corner's weight of 0 stands for, out of AGLOW_FULL_WEIGHT. More lights a point that fell into the wrong region
// better, and leaks more.
const float AGLOW_MIN_CORNER_WEIGHT = 0.125;

// A candidate's weight by the point's position in its leaf.
float aglowInterpolationWeight(AglowLeafPoint location, AglowCornerWeights weights, uint candidate) {
    return aglowWeightOf(weights, candidate / AGLOW_PROBES_PER_CORNER) *
           max(float(aglowCornerWord(location, candidate) >> AGLOW_WEIGHT_SHIFT), AGLOW_MIN_CORNER_WEIGHT);
}

vec3 aglowToPoint(uint slot, AglowQuery query) {
    return query.position - aglowGrid.bake.origin - aglowBakedProbes[slot].position;
}

// The factor of a probe's weight that static surfaces decide.
float aglowStaticVisibility(uint slot, AglowQuery query) {
    float lift = AGLOW_BAKED_CHEBYSHEV_BIAS * aglowBakedProbes[slot].reach;
    float visibility =
        aglowBakedVisibility(slot, aglowToPoint(slot, query) + lift * query.normal + aglowBakedViewBias(query));
    // The map is too coarse for a probe that looks along the other side of a curved shell. But there the point lies
    // behind the probe's surface, and faces the opposite way.
    vec3 surfaceNormal = aglowUnpackNormal(aglowBakedProbes[slot].surfaceNormal);
    float depth = -dot(aglowToPoint(slot, query), surfaceNormal) / aglowBakedProbes[slot].reach;
    float isBackToBack = clamp(depth / AGLOW_BACK_TO_BACK_DEPTH, 0.0, 1.0) *
                         clamp(-dot(query.normal, surfaceNormal) / AGLOW_BACK_TO_BACK_COSINE, 0.0, 1.0);
    return max(visibility * visibility * visibility * (1.0 - isBackToBack), AGLOW_MIN_BAKED_VISIBILITY);
}

// One probe's term of the interpolation: (w sqrt(E), w). `weight` is multiplied here by the factors that depend on the
// normal and on moving walls. As with DDGI probes, square roots are interpolated, which weakens a bright probe's pull
// on a dark point.
vec4 aglowBakedContribution(uint slot, float weight, AglowQuery query) {
    vec3 toPoint = aglowToPoint(slot, query);
    weight *= aglowWrappedWeight(-toPoint, query.normal) * float(aglowBakedProbes[slot].isLit);
    float inFront = smoothstep(-AGLOW_BAKED_FADE_HEIGHT, AGLOW_BAKED_FADE_HEIGHT,
                               -dot(toPoint, query.normal) / aglowGrid.bake.spacing);
    weight *= max(inFront, aglowBakedProbes[slot].backFacingWeight);
    weight *= max(aglowWallVisibility(slot, toPoint, query.normal, query.toViewer), AGLOW_MIN_BAKED_VISIBILITY);
    vec3 irradiance = query.wantsMean ? aglowBakedProbes[slot].mean : aglowBakedIrradiance(slot, query.facing);
    return weight * vec4(sqrt(irradiance), 1.0);
}

// Turns a sum of contributions into irradiance. Alpha is 0 if no probe contributed.
vec4 aglowBakedMix(vec4 sum) {
    vec3 root = sum.rgb / max(sum.a, 1e-37);
    return vec4(root * root, sum.a > 0.0 ? 1.0 : 0.0);
}

vec4 aglowLookUpBaked(AglowQuery query) {
    AglowLeafPoint location = aglowLeafPointOf(query, true);
    vec4 light = vec4(0.0, 0.0, 0.0, location.leaf != 0u ? 1.0 : 0.0);
    if (location.region != 0u) {
        AglowCornerWeights weights = aglowCornerWeights(location.point, location.cell, location.hanging);
        vec4 sum = AGLOW_ZERO4;
        for (uint candidates = aglowCandidatesOf(location); candidates != 0u; candidates &= candidates - 1u) {
            uint candidate = uint(findLSB(candidates));
            uint slot = aglowSlotOf(aglowProbeOf(location, candidate));
            if (slot != AGLOW_ABSENT) {
                float weight =
                    aglowInterpolationWeight(location, weights, candidate) * aglowStaticVisibility(slot, query);
                sum += aglowBakedContribution(slot, weight, query);
            }
        }
        light = aglowBakedMix(sum);
    }
    return light;
}

#endif
