// The light of the emitters that the bake has not sampled: those that move, were added since, or were dark.
//
// Each thread traces one uniform ray and one that the light sampler aims. As in the baker's capture.comp, MIS with the
// balance heuristic makes each ray stand for the solid angle 1 / (GROUP / (4 pi) + GROUP * emitterPdf(direction)). A
// probe uses the same random numbers every time, so that its light can converge.
#ifndef AGLOW_PRT_RELIGHT_EMITTER_RAYS_GLSL
#define AGLOW_PRT_RELIGHT_EMITTER_RAYS_GLSL

#include "prt/relight/projection.glsl"
#include "prt/relight/unbaked.glsl"
#include "scene/lights/light_sampler.glsl"

// `kind` is the kind of ray. All threads of the group call this.
Sums sampledEmitterIrradiance(vec3 origin, vec3 surfaceNormal, uint seed, uint kind, float meanLuminance) {
    uint thread = gl_LocalInvocationIndex;
    Sums sums = noSums(surfaceNormal);
    [[dont_unroll]] for (uint isAimed = 0u; isAimed < (hasEmitters() ? 2u : 1u); ++isAimed) {
        EmitterRay ray = EmitterRay(randomRotation(seed) * fibonacciDirection(thread, GROUP), NO_LIGHT_INDEX);
        if (isAimed != 0u) {
            uint random = hash(seed, thread);
            float u = min((float(thread) + unitFloat(seed)) / float(GROUP), 0.9999999);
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
        addSample(sums, ray.direction, 1.0 / (float(GROUP) * pdf), radiance, meanLuminance);
    }
    return irradianceOfGroup(sums);
}

#endif
