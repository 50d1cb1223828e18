#version 460
// Sums the light of the emitters that the bake has not sampled: those that move, were added since, or were dark.
//
// Each thread traces one uniform ray and one that the light sampler aims. As in the baker's capture.comp, MIS with the
// balance heuristic makes each ray stand for the solid angle 1 / (GROUP_SIZE / (4 pi) + GROUP_SIZE *
// emitterPdf(direction)).
#include "gpu/pass.glsl"

#include "prt/relight/projection.glsl"
#include "scene/lights/light_sampler.glsl"

WRITES(0, ProbeJob jobs[]);
READS(1, ProbeRecord probes[]);
READS(2, UnbakedInstance unbaked[]);
READS(3, uint bakedEmitterBits[]);

#include "prt/relight/unbaked.glsl"

// `kind` is the kind of ray.
Sums sumsOfEmitters(vec3 origin, Projection projection, uint seed, uint kind) {
    uint thread = gl_LocalInvocationIndex;
    Sums sums = noSums();
    [[dont_unroll]] for (uint isAimed = 0u; isAimed < (hasEmitters() ? 2u : 1u); ++isAimed) {
        EmitterRay ray = EmitterRay(randomRotation(seed) * fibonacciDirection(thread, GROUP_SIZE), NO_LIGHT_INDEX);
        if (isAimed != 0u) {
            uint random = hash(seed, thread);
            float u = stratifiedPoint(thread, GROUP_SIZE, unitFloat(seed));
            ray = sampleEmitterRay(origin, u, r2Point(thread, seed), random);
        }
        float limit = isAimed != 0u && ray.target == NO_LIGHT_INDEX ? 0.0 : FAR_AWAY;
        PathHit path = tracePath(origin, ray.direction, limit, kind, r2Point(thread, ~seed).y);
        if (isAimed != 0u && !hasReached(ray.target, path.hit)) {
            continue;
        }
        vec3 radiance = vec3(0.0);
        float pdf = 1.0 / (4.0 * PI);
        if (isHit(path.hit)) {
            pdf += emitterPdf(pointInFreeSpace(origin), ray.direction, path.hit);
            if (!hasBakedEmission(instanceOf(path.hit))) {
                radiance = path.tint * emissionAt(interactionAt(origin, ray.direction, path.hit), 0.0);
            }
        }
        addSample(sums, projection, ray.direction, 1.0 / (float(GROUP_SIZE) * pdf), radiance);
    }
    return sums;
}

void main() {
    uint job = gl_WorkGroupID.x;
    uint slot = jobs[job].slot;
    if (slot == NO_SLOT) {
        return;
    }
    ProbeRecord probe = probes[slot];
    vec3 origin = aglowGrid.bake.origin + probe.position;
    Projection projection = projectionOf(probe, slot);
    if (!areEmittersWorthRays(origin, PI * projection.meanLuminance)) {
        return;
    }
    uint kind = jobs[job].isInsideProp != 0u ? INDIRECT_RAY | WALL_RAY : INDIRECT_RAY;
    vec4 total = totalOfRow(sumsOfEmitters(origin, projection, seedOf(probe), kind));
    if (gl_LocalInvocationIndex < SUM_ROWS) {
        jobs[job].emitterSums.rows[gl_LocalInvocationIndex] = total;
        jobs[job].hasEmitterSums = 1u;
    }
}
