// The one light sampler, which the path tracer, the gather, the cache, both kinds of probe and the shadows share.
//
// Lights fall into four groups, and a sample comes from one of them. The first two give direct light, and only shadow
// rays can find them. The other two give indirect light, and any ray can, so they also have a pdf for a given ray:
//
//     group            sampled by              pdf of a ray
//     distant lights   sampleDistantLights
//     local lights     sampleLocalLights
//     emitters         sampleEmitters          emitterPdf
//     the sky's image  sampleSky               skyImagePdf
//
// In each, `u` picks the light, and is the one to stratify. `onLight` picks the point on it.
#ifndef AGLOW_SCENE_LIGHTS_LIGHT_SAMPLER_GLSL
#define AGLOW_SCENE_LIGHTS_LIGHT_SAMPLER_GLSL

#include "scene/lights/emitters.glsl"
#include "scene/lights/lamps.glsl"
#include "scene/lights/sky.glsl"

bool hasLocalLights() {
    return sceneHasLocalLights && scene.localLightCount != 0u;
}

bool hasEmitters() {
    return scene.emitterRoot != NO_LIGHT_INDEX;
}

// Picks one in proportion to its unshadowed irradiance, by weighted reservoir sampling.
LightSample sampleDistantLights(uint use, Surface surface, float u, vec2 onLight) {
    vec2 onDisc = discPoint(onLight);
    LightSample picked = sampleDistantLight(sceneDistantLights[0], use, surface, onDisc);
    float pickedWeight = luminance(picked.irradiance);
    float total = pickedWeight;
    for (uint i = 1u; i < scene.distantLightCount; ++i) {
        LightSample other = sampleDistantLight(sceneDistantLights[i], use, surface, onDisc);
        float weight = luminance(other.irradiance);
        total += weight;
        float probability = weight > 0.0 ? weight / total : 0.0;
        if (u < probability) {
            picked = other;
            pickedWeight = weight;
        }
        u = u < probability ? u / probability : (u - probability) / (1.0 - probability);
    }
    picked.irradiance *= pickedWeight > 0.0 ? total / pickedWeight : 0.0;
    return picked;
}

LightSample samplePickedLight(PickedLight picked, uint use, Surface surface, vec2 onLight) {
    LightSample light = sampleLocalLight(sceneLocalLights[picked.index], use, surface, onLight);
    light.irradiance *= picked.probability > 0.0 ? 1.0 / picked.probability : 0.0;
    return light;
}

// The scene must have a local light.
LightSample sampleLocalLights(uint use, Surface surface, float u, vec2 onLight, inout uint random) {
    return samplePickedLight(pickLight(scene.localLightRoot, use, surface, u, random), use, surface, onLight);
}

// The index of a local light that shines, in a scene that has no more than FEW_LIGHTS of them.
uint fewLightsIndex(uint i) {
    return scene.fewLights[i / 4u][i % 4u];
}

// For a sum over all local lights, where noise matters more than time. With few lights, each gets a ray of its own.
// With many, four rays sample the BVH.
uint localLightRayCount() {
    return !sceneHasLocalLights ? 0u : scene.localLightCount <= FEW_LIGHTS ? scene.localLightCount : 4u;
}

// One ray's light in that sum. Its probability is that over all the rays.
PickedLight pickLocalLightForRay(uint ray, Preference preference, uint use, Surface surface, float u,
                                 inout uint random) {
    PickedLight picked = PickedLight(fewLightsIndex(ray), 1.0);
    if (scene.localLightCount > FEW_LIGHTS) {
        uint count = localLightRayCount();
        picked =
            pickPreferredLight(scene.localLightRoot, preference, use, surface, stratifiedPoint(ray, count, u), random);
        picked.probability *= float(count);
    }
    return picked;
}

LightSample sampleLocalLightForRay(uint ray, uint use, Surface surface, float u, vec2 onLight, inout uint random) {
    return samplePickedLight(pickLocalLightForRay(ray, NO_PREFERENCE, use, surface, u, random), use, surface, onLight);
}

// The sky must have an image.
LightSample sampleSky(Surface surface, float u, vec2 onLight) {
    SkySample sky = sampleSkyImage(u, onLight);
    vec3 irradiance = sky.pdf > 0.0 ? sky.radiance * (clampedCosine(surface, sky.direction) / sky.pdf) : vec3(0.0);
    return LightSample(sky.direction, FAR_AWAY, FAR_AWAY, irradiance, sky.pdf);
}

#endif
