#version 460
// The first step of an update, with a group for each probe: chooses the directions of its rays. Each ray also gets the
// solid angle that it stands for, 1 / (N pdf), so that no later pass needs to know how it was sampled.
#include "gpu/pass.glsl"

#include "ddgi/update/guide_pyramid.glsl"
#include "ddgi/update/light_rays.glsl"

THREADS(GROUP_SIZE, 1);
READS(1, uint jobs[]);
READS(2, ProbeState states[]);
READS(3, uvec2 guides[]);
READS(4, GuideSample guideSamples[]);
WRITES(5, RayBundle bundles[]);
WRITES(6, Ray rays[]);
WRITES(7, GuideSample mergedSamples[]); // By job, since neighbours may still be reading the probe's own.
WRITES(8, uint targets[]);              // Of emitter rays. It is the buffer that later holds the hits' normals.

shared uint sampleTexels[GUIDE_SAMPLE_COUNT];
shared float sampleFluences[GUIDE_SAMPLE_COUNT];
shared float undilated[GUIDE_TEXELS];
shared uint sumOfSquares; // In fixed point, so that the order of the sum does not matter.

// Spatial reuse: keeps either the probe's own sample or one of a random neighbour's, in proportion to their fluxes. No
// ray checks the neighbour's, because a sample that is hidden wastes rays but adds no bias.
GuideSample mergeWithNeighbour(ProbeCoords probe, uint slot, uint random) {
    GuideSample own = guideSamples[probe.index * GUIDE_SAMPLE_COUNT + slot];
    own.fluence = states[probe.index].updateCount != 0u ? own.fluence : 0.0;
    ivec3 step = faceStep(uint(nextRandom(random) * 6.0));
    if (!hasNeighbour(probe, step) || states[neighbourIndex(probe, step)].updateCount == 0u) {
        return own;
    }
    uint otherSlot = uint(nextRandom(random) * float(GUIDE_SAMPLE_COUNT));
    GuideSample other = guideSamples[neighbourIndex(probe, step) * GUIDE_SAMPLE_COUNT + otherSlot];
    vec3 fromNeighbour = unpackOffsetAndCount(other).xyz;
    vec3 fromProbe = fromNeighbour + (neighbourPosition(probe, step) - probePosition(probe)) / probe.cascade.minSpacing;
    float jacobian = reconnectionJacobian(unpackDirection(other.normal), fromProbe, fromNeighbour);
    float otherFluence = NEIGHBOUR_WEIGHT * other.fluence * min(jacobian, MAX_JACOBIAN);
    own.fluence = (1.0 - NEIGHBOUR_WEIGHT) * own.fluence + otherFluence;
    if (nextRandom(random) * own.fluence < otherFluence) {
        own = GuideSample(packOffsetAndCount(fromProbe, max(unpackOffsetAndCount(own).w, 1.0)), other.normal,
                          own.fluence);
    }
    return own;
}

// A maximum over 3 x 3 texels. Across an edge of the octahedral map, the neighbours are mirrored.
float dilated(uint index) {
    float brightest = 0.0;
    for (uint i = 0u; i < 9u; ++i) {
        const int last = int(GUIDE_SIZE) - 1;
        ivec2 texel = ivec2(index % GUIDE_SIZE + i % 3u, index / GUIDE_SIZE + i / 3u) - 1;
        ivec2 inside = clamp(texel, 0, last);
        texel = mix(inside, last - inside, notEqual(texel, inside).yx);
        brightest = max(brightest, undilated[texel.y * GUIDE_SIZE + texel.x]);
    }
    return max(undilated[index], GUIDE_DILATION * brightest);
}

// Fills the pyramid with the probe's guide, plus its guide samples, plus a floor that keeps the pdf above 0.
void loadGuide(ProbeCoords probe, uint thread, uint seed) {
    bool hasGuide = states[probe.index].updateCount != 0u;
    sumOfSquares = 0u;
    if (sampling == GUIDED && thread < GUIDE_SAMPLE_COUNT) {
        GuideSample merged = mergeWithNeighbour(probe, thread, hash(seed, thread));
        vec3 offset = unpackOffsetAndCount(merged).xyz;
        mergedSamples[gl_WorkGroupID.x * GUIDE_SAMPLE_COUNT + thread] = merged;
        sampleTexels[thread] = offset != vec3(0.0) ? guideTexel(equalAreaUv(normalize(offset))) : 0u;
        sampleFluences[thread] = merged.fluence;
    }
    barrier();

    // A sample adds its part of the fluence, over the solid angle of its texel.
    vec4 texels = hasGuide ? unpackGuide(guides[probe.index * GROUP_SIZE + thread]) : vec4(0.0);
    for (uint i = 0u; sampling == GUIDED && i < GUIDE_SAMPLE_COUNT; ++i) {
        vec4 isInTexel = vec4(equal(uvec4(sampleTexels[i]), 4u * thread + uvec4(0u, 1u, 2u, 3u)));
        texels += isInTexel * sampleFluences[i] * (float(GUIDE_TEXELS) / float(GUIDE_SAMPLE_COUNT) / (4.0 * PI));
    }
    for (uint i = 0u; i < 4u; ++i) {
        undilated[4u * thread + i] = texels[i];
    }
    barrier();

    float minimum = hasGuide ? (sampling == GUIDED ? GUIDED_FLOOR : RIS_FLOOR) * states[probe.index].guideMean : 0.0;
    for (uint index = thread; index < GUIDE_TEXELS; index += GROUP_SIZE) {
        pyramid[index] = (sampling == GUIDED ? dilated(index) : undilated[index]) + minimum + 1e-30;
    }
    barrier();

    sumPyramid(thread);
}

// The mean of pdf^2. If the guide were exact, sampling it would divide the estimator's second moment by this.
float guidingGain(uint thread) {
    float sum = 0.0;
    for (uint texel = thread; texel < GUIDE_TEXELS; texel += GROUP_SIZE) {
        sum += guidePdf(texel) * guidePdf(texel);
    }
    atomicAdd(sumOfSquares, uint(256.0 * sum));
    barrier();
    return float(sumOfSquares) / (256.0 * float(GUIDE_TEXELS));
}

Ray rayAt(vec2 uv, float solidAngle) {
    return Ray(packDirection(equalAreaDirection(uv)), solidAngle);
}

// Of the rays, n_u are uniform and n_g follow the guide, whose pdf on the unit square is p. MIS with the balance
// heuristic (Veach 1997) gives both kinds the same weight, which is unbiased whatever the guide holds:
//
//     solidAngle = 4 pi / (n_u + n_g p)
//
// RIS (Talbot et al. 2005) picks one of M uniform candidates in proportion to p. Its pdf is not known, so its rays
// carry the contribution weight W = sum(p_i) / (M p), and the MIS weights use the proxy q = M p / (p + M - 1),
// which is the pdf if the other M - 1 candidates have the mean weight, 1:
//
//     solidAngle = 4 pi W q / (n_u + n_g q), and 4 pi / (n_u + n_g q) for a uniform ray
Ray guidedRay(uint ray, uint uniformCount, uint guidedCount, uint seed) {
    vec4 shifts = vec4(nextRandom2(seed), nextRandom2(seed));
    float numerator = 1.0;
    vec2 uv;
    if (ray < uniformCount) {
        uv = latticePoint(ray, uniformCount, shifts.xy);
    } else if (sampling == GUIDED) {
        uv = sampleGuide(latticePoint(ray - uniformCount, guidedCount, shifts.zw));
    } else {
        float u = goldenPoint(ray, hash(seed, 1u));
        float weightSum = 0.0;
        for (uint i = 0u; i < RIS_CANDIDATES; ++i) {
            vec2 candidate =
                latticePoint(ray - uniformCount + i * guidedCount, RIS_CANDIDATES * guidedCount, shifts.zw);
            float weight = guidePdf(guideTexel(candidate));
            uv = sampleOneOfTwo(u, weightSum, weight) != 0u || i == 0u ? candidate : uv;
            weightSum += weight;
        }
        numerator = weightSum / (float(RIS_CANDIDATES) * guidePdf(guideTexel(uv)));
    }
    float misPdf = guidePdf(guideTexel(uv));
    if (sampling == RIS) {
        misPdf = float(RIS_CANDIDATES) * misPdf / (misPdf + float(RIS_CANDIDATES - 1u));
        numerator *= ray < uniformCount ? 1.0 : misPdf;
    }
    return rayAt(uv, 4.0 * PI * numerator / (float(uniformCount) + float(guidedCount) * misPdf));
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint job = gl_WorkGroupID.x;
    ProbeCoords probe = probeCoords(jobs[frame.listStarts[UPDATE_JOBS] + job]);
    uint updateCount = states[probe.index].updateCount;
    uint seed = hash(probe.index, frame.number);
    LightRays lightRays = planLightRays(probePosition(probe), updateCount != 0u ? states[probe.index].guideMean : 0.0);
    if (thread == 0u) {
        bundles[job] = RayBundle(probePosition(probe), seed, uvec3(0u), lightRays.emitters);
    }

    bool isGuided = sampling == RIS || sampling == GUIDED;
    if (isGuided) {
        loadGuide(probe, thread, hash(seed));
        isGuided = guidingGain(thread) >= MIN_GUIDING_GAIN;
    }
    uint ownCount = raysPerProbe - lightRays.sky - lightRays.emitters;
    uint uniformCount = isGuided ? raysPerProbe / UNIFORM_RAY_DIVISOR : ownCount;
    uint guidedCount = ownCount - uniformCount;
    float uniformSolidAngle = 4.0 * PI / float(ownCount);
    mat3 rotation = randomRotation(frame.isClassic != 0u ? hash(frame.number) : seed);
    for (uint i = thread; i < raysPerProbe; i += GROUP_SIZE) {
        Ray ray;
        if (samplesLights && i >= ownCount) {
            EmitterRay light = sampleLightRay(lightRays, i - ownCount, probePosition(probe), seed);
            float guide = isGuided ? guidePdf(guideTexel(equalAreaUv(light.direction))) : 0.0;
            ray = Ray(packDirection(light.direction), 4.0 * PI / (float(uniformCount) + float(guidedCount) * guide));
            targets[job * raysPerProbe + i] = light.target;
        } else if (isGuided) {
            ray = guidedRay(i, uniformCount, guidedCount, seed);
        } else if (sampling == FIBONACCI) {
            ray = Ray(packDirection(rotation * fibonacciDirection(i, raysPerProbe)), uniformSolidAngle);
        } else if (sampling == RESTIR) {
            // Each ray has a reservoir of its own, and a random shift makes that one ray uniform over the sphere.
            uint random = seed;
            ray = rayAt(latticePoint(i, raysPerProbe, nextRandom2(random)), uniformSolidAngle);
        } else {
            // The sequence goes on from update to update, so the history is stratified too.
            ray = rayAt(r2Point(updateCount * ownCount + i, hash(probe.index)), uniformSolidAngle);
        }
        if (lightRays.sky != 0u) {
            ray.solidAngle = withMoreRays(ray.solidAngle, lightRays.sky, skyImagePdf(unpackDirection(ray.direction)));
        }
        rays[job * raysPerProbe + i] = ray;
    }
}
