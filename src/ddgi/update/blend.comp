#version 460
// The last step of an update, with a group for each probe and a thread for each texel of its irradiance map: integrates
// the rays' radiance, and blends the result into the history.
#include "gpu/pass.glsl"

#include "ddgi/schedule/change_detection.glsl"

THREADS(GROUP_SIZE, 1);
#include "ddgi/update/staged_rays.glsl"
WRITES(4, ProbeState states[]);
WRITES(5, uint records[]);
UPDATES_IMAGE(6, rgba16f, irradianceAtlas);

shared uint brightestTexel; // The bits of a float.

struct Estimate {
    vec3 irradiance;     // For one normal.
    float meanLuminance; // Over the sphere.
    float skyFraction;   // Of the sphere.
    bool lacksBounces;   // Many rays hit places whose probes have no light yet.
};

// With w_i the solid angle of ray i, and c_i its clamped cosine:
//
//     E(n) = sum(L_i c_i w_i) + (pi - sum(c_i w_i)) L_0
//
// The first term is the plain Monte Carlo estimate. The second is a control variate: the cosines are known to integrate
// to pi, so it makes E exact for uniform light. For uniform rays, L_0 is their cosine-weighted mean, which gives the
// ratio estimator of Majercik et al. 2019. Rays count as uniform if their solid angles are all equal. Any others favour
// bright directions, and that mean would add light, so for them L_0 is L_min, the minimum of each channel. L_0 depends
// on the samples, which leaves a bias that vanishes as they grow in number. The mean over the sphere is likewise
//
//     L_mean = L_min + sum((L_i - L_min) w_i) / (4 pi)
Estimate integrateRays(vec3 normal) {
    vec4 cosineSum = vec4(0.0); // In alpha, the sum of the weights.
    vec4 sphereSum = vec4(0.0);
    vec3 darkest = vec3(1e30);
    float maxSolidAngle = 0.0;
    float unlitSolidAngle = 0.0;
    float skySolidAngle = 0.0;
    for (uint i = 0u; i < notUnrolled(raysPerProbe); ++i) {
        BlendRay ray = blendRay(i);
        cosineSum += max(dot(normal, ray.direction), 0.0) * ray.solidAngle * vec4(ray.radiance, 1.0);
        sphereSum += ray.solidAngle * vec4(ray.radiance, 1.0);
        darkest = min(darkest, ray.radiance);
        maxSolidAngle = max(maxSolidAngle, ray.solidAngle);
        skySolidAngle += ray.distance >= SKY_DISTANCE ? ray.solidAngle : 0.0;
        unlitSolidAngle += ray.distance < 0.0 ? ray.solidAngle : 0.0;
    }
    bool isUniform = abs(maxSolidAngle * float(raysPerProbe) - sphereSum.a) < 1e-3;
    vec3 baseRadiance = isUniform ? cosineSum.rgb / max(cosineSum.a, 1e-10) : darkest;
    vec3 irradiance = finiteOrBlack(max(cosineSum.rgb + (PI - cosineSum.a) * baseRadiance, 0.0));
    vec3 meanRadiance = finiteOrBlack(max((sphereSum.rgb - sphereSum.a * darkest) / (4.0 * PI) + darkest, 0.0));
    return Estimate(irradiance, luminance(meanRadiance), skySolidAngle / (4.0 * PI),
                    unlitSolidAngle > MAX_UNLIT_FRACTION * sphereSum.a);
}

// A probe's texels share an exponent. The brightest is stored near 2^13, which leaves 27 stops for the others.
uint sharedExponent(uint floatBits) {
    return max(floatBits >> 23, 14u) - 13u;
}

// A probe that scrolls in fades in. After a cut there is no earlier picture to fade from.
uint withMoreConfidence(uint record, bool isStarting) {
    uint confidence = (record & AGLOW_CONFIDENCE_BITS) >> AGLOW_CONFIDENCE_SHIFT;
    confidence = min(confidence + (isStarting ? AGLOW_FULL_CONFIDENCE : CONFIDENCE_PER_UPDATE), AGLOW_FULL_CONFIDENCE);
    return (record & ~AGLOW_CONFIDENCE_BITS) | confidence << AGLOW_CONFIDENCE_SHIFT;
}

// A probe among back faces that finds no light is inside geometry, and becomes inactive. One that does find light is in
// a room that was built inside out. If it falls dark again, that was a stray ray, and it ignores the next ones: they
// would keep it awake for ever.
uint classifyProbe(inout ProbeState state, uint record, History historyBefore) {
    bool ignoresLight = (record & AGLOW_INACTIVE) != 0u && (state.flags & REACTIVATED) != 0u;
    bool isInactive = (record & PROBE_SEES_BACK_FACES) != 0u && (state.detector.mean == 0.0 || ignoresLight);
    if (isInactive) {
        state.history = advancedQuickly(historyBefore);
    } else if ((record & AGLOW_INACTIVE) != 0u) {
        restart(state.history, MAX_PENDING_BOUNCES);
        state.detector.detectedFrame = frame.number;
        state.flags |= REACTIVATED;
    }
    return isInactive ? record | AGLOW_INACTIVE | AGLOW_CONFIDENCE_BITS : record & ~AGLOW_INACTIVE;
}

// The sky tells a probe outside a single-sided level from one in a room that was built inside out.
uint withShellFlag(uint record, float skyFraction) {
    float threshold = (record & AGLOW_BEHIND_SHELL) != 0u ? 0.5 * SKY_BEHIND_SHELL : SKY_BEHIND_SHELL;
    bool isBehind = frame.isClassic == 0u && (record & PROBE_SEES_BACK_FACES) != 0u && skyFraction > threshold;
    return isBehind ? record | AGLOW_BEHIND_SHELL : record & ~AGLOW_BEHIND_SHELL;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint probe = jobs[frame.listStarts[UPDATE_JOBS] + gl_WorkGroupID.x];
    uint tileSize = uint(imageSize(irradianceAtlas).x) / AGLOW_ATLAS_COLUMNS;
    uint texel = min(thread, tileSize * tileSize - 1u);
    ProbeState state = states[probe]; // Every thread works out the same new state, and the first one stores it.
    uint record = records[probe];
    brightestTexel = 0u;
    stageRays();

    Estimate estimate = integrateRays(texelDirection(texel, tileSize, aglowGrid.irradianceRadius));

    History historyBefore = state.history;
    detectChange(state, estimate.meanLuminance);
    float blendWeight = state.history.blendWeight;
    blendLuminance(state.detector, estimate.meanLuminance, blendWeight);
    advance(state.history);
    if (historyBefore.bouncesPending > 0.0 && estimate.lacksBounces) {
        state.history = historyBefore; // This update did not bring the next bounce.
    }

    ivec2 inAtlas = atlasTexel(probe, texel, tileSize);
    vec3 oldIrradiance = imageLoad(irradianceAtlas, inAtlas).rgb * aglowProbeScale(record);
    vec3 irradiance = mix(oldIrradiance, estimate.irradiance, blendWeight);
    atomicMax(brightestTexel, floatBitsToUint(largest(irradiance)));
    barrier();

    record = (record & ~AGLOW_EXPONENT_BITS) | sharedExponent(brightestTexel) << AGLOW_EXPONENT_SHIFT;
    if (thread == texel) {
        vec4 scaled = vec4(irradiance / aglowProbeScale(record), 1.0);
        imageStore(irradianceAtlas, inAtlas, roundStochastically(scaled, hash(probe, frame.number)));
    }
    if (thread == 0u) {
        record = withShellFlag(record, estimate.skyFraction);
        records[probe] =
            classifyProbe(state, withMoreConfidence(record, (state.flags & STARTING) != 0u), historyBefore);
        state.flags &= state.history.blendWeight < STARTED_BLEND_WEIGHT ? ~STARTING : ~0u;
        state.updateCount += 1u;
        state.updatedFrame = frame.number;
        states[probe] = state;
    }
}
