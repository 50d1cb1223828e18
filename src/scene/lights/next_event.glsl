// Next-event estimation (NEE): light samples with their shadow rays.
//
// A cosine ray can find emitters and the sky too, so MIS shares their light between the two. A caller adds
// nextEventIrradiance, and takes misWeightedSky or misWeightedEmission for its own ray.
#ifndef AGLOW_SCENE_LIGHTS_NEXT_EVENT_GLSL
#define AGLOW_SCENE_LIGHTS_NEXT_EVENT_GLSL

#include "sampling/brdf.glsl"
#include "sampling/mis.glsl"
#include "scene/lights/light_sampler.glsl"

// The direct light at a bounce, from one distant light and one local light: E = bounce V irradiance / P(light).
vec3 sampleBouncedDirectLight(Surface surface, inout uint random) {
    vec3 irradiance = vec3(0.0);
    float u = nextRandom(random);
    vec2 onLight = nextRandom2(random);
    uint groups = hasLocalLights() ? 2u : 1u;
    [[dont_unroll]] for (uint group = 0u; group < groups; ++group) { // A loop, so that the tracer is inlined once.
        LightSample light = sceneHasLocalLights && group == 1u
                                ? sampleLocalLights(FOR_BOUNCE, surface, u, onLight, random)
                                : sampleDistantLights(FOR_BOUNCE, surface, u, onLight);
        irradiance += shadowedIrradiance(light, surface, SHADOW_RAY);
    }
    return irradiance;
}

// One sample of the emitters and one of the sky's image. Each adds
//
//     E = L V cos / pdf * powerHeuristic(pdf, cos / pi), where V is the transmittance to the light
//
// `u` picks the triangle or the sky's cell, and is the one to stratify.
vec3 nextEventIrradiance(Surface surface, float u, inout uint random) {
    vec3 irradiance = vec3(0.0);
    [[dont_unroll]] for (uint samplesSky = hasEmitters() ? 0u : 1u; samplesSky < (skyHasImage() ? 2u : 1u);
                         ++samplesSky) {
        vec2 onLight = nextRandom2(random);
        LightSample light =
            samplesSky != 0u ? sampleSky(surface, u, onLight) : sampleEmitters(surface, u, onLight, random);
        vec3 arriving = shadowedIrradiance(light, surface, INDIRECT_RAY);
        if (arriving != vec3(0.0)) {
            irradiance += arriving * powerHeuristic(light.pdf, clampedCosine(surface, light.toLight) / PI);
        }
    }
    return irradiance;
}

// The same for a specular lobe, whose own ray has the lobe's pdf. The result is as lobeLight has it.
vec4 nextEventOverLobe(Surface surface, Lobe lobe, float u, inout uint random) {
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (uint samplesSky = hasEmitters() ? 0u : 1u; samplesSky < (skyHasImage() ? 2u : 1u);
                         ++samplesSky) {
        vec2 onLight = nextRandom2(random);
        LightSample light =
            samplesSky != 0u ? sampleSky(surface, u, onLight) : sampleEmitters(surface, u, onLight, random);
        float cosine = clampedCosine(surface, light.toLight);
        light.irradiance *=
            cosine > 0.0 && light.pdf > 0.0
                ? lobeValue(lobe, light.toLight) / cosine * powerHeuristic(light.pdf, lobePdf(lobe, light.toLight))
                : 0.0;
        sum += lobeLight(lobe, light.toLight, shadowedIrradiance(light, surface, INDIRECT_RAY));
    }
    return sum;
}

// Here and below, `pdf` is that of the ray which found the light.
vec3 misWeightedSky(vec3 direction, float pdf) {
    return skyRadiance(direction) * (skyHasImage() ? powerHeuristic(pdf, skyImagePdf(direction)) : 1.0);
}

// The ray left `surface`, and its hit emits `emission`.
vec3 misWeightedEmission(Surface surface, vec3 direction, Hit hit, vec3 emission, float pdf) {
    return emission * (emission != vec3(0.0) ? powerHeuristic(pdf, emitterPdf(surface, direction, hit)) : 1.0);
}

#endif
