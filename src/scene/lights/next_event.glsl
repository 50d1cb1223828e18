// Next-event estimation (NEE) for emitters and for the sky's image. A cosine ray can find the same light, so MIS shares
// it between the two: a caller adds nextEventIrradiance, and takes misWeightedSky or misWeightedEmission for its own
// ray.
#ifndef AGLOW_SCENE_LIGHTS_NEXT_EVENT_GLSL
#define AGLOW_SCENE_LIGHTS_NEXT_EVENT_GLSL

#include "sampling/mis.glsl"
#include "scene/lights/emitters.glsl"
#include "scene/lights/lights.glsl"
#include "scene/lights/sky.glsl"

// One sample of the emitters and one of the sky's image. Each adds
//
//     E = L V cos / pdf * powerHeuristic(pdf, cos / pi), where V is 1 if the light is visible
//
// `u` picks the triangle or the sky's cell, and is the one to stratify.
vec3 nextEventIrradiance(Surface surface, float u, inout uint random) {
    vec3 irradiance = vec3(0.0);
    [[dont_unroll]] for (uint samplesSky = scene.emitterCount != 0u ? 0u : 1u; samplesSky < (skyHasImage() ? 2u : 1u);
                         ++samplesSky) {
        vec2 uv = nextRandom2(random);
        vec3 direction;
        vec3 radiance;
        float lightDistance = FAR_AWAY;
        float pdf;
        if (samplesSky != 0u) {
            direction = sampleSkyImage(u, uv);
            radiance = skyRadiance(direction);
            pdf = skyImagePdf(direction);
        } else {
            Surface emitter = sampleEmitter(surface.position, u, uv);
            lightDistance = distance(emitter.position, surface.position);
            direction = safeNormalize(emitter.position - surface.position, -surface.normal);
            radiance = emitter.emission;
            pdf = emitterPdf(emitter, direction, lightDistance);
        }
        float cosine = clampedCosine(surface, direction);
        if (cosine * pdf > 0.0 && radiance != vec3(0.0) &&
            !traceAny(surface.position, direction, 0.9999 * lightDistance, INDIRECT_RAY)) {
            irradiance += radiance * (cosine / pdf * powerHeuristic(pdf, cosine / PI));
        }
    }
    return irradiance;
}

// Here and below, `pdf` is that of the cosine ray which found the light.
vec3 misWeightedSky(vec3 direction, float pdf) {
    return skyRadiance(direction) * (skyHasImage() ? powerHeuristic(pdf, skyImagePdf(direction)) : 1.0);
}

vec3 misWeightedEmission(Surface surface, vec3 direction, float distance, float pdf) {
    bool isSampled = surface.emission != vec3(0.0) && scene.emitterCount != 0u;
    return surface.emission * (isSampled ? powerHeuristic(pdf, emitterPdf(surface, direction, distance)) : 1.0);
}

#endif
