// The direct light that a surface reflects toward a viewer, where no pass over the screen has computed it: in a
// reflection, or on a transparent layer.
#ifndef AGLOW_SCENE_LIGHTS_DIRECT_RADIANCE_GLSL
#define AGLOW_SCENE_LIGHTS_DIRECT_RADIANCE_GLSL

#include "scene/lights/highlights.glsl"

struct DirectRadiance {
    vec3 diffuse;
    vec3 specular;
};

// How much a caller spends on it.
const uint ROUGH_ESTIMATE = 0u; // The local lights share one shadow ray, and a distant light's highlight is a point's.
const uint ONE_SAMPLE = 1u;     // The same ray, and no bias.
const uint THOROUGH = 2u;       // The local lights get as many rays as in localLightRayCount.

// Each distant light gets a shadow ray. A ray serves both parts, and aims as the diffuse or the specular sample does,
// by their light.
DirectRadiance sampleDirectRadiance(Surface surface, Lobe lobe, Reflectance reflectance, const uint effort,
                                    inout uint random) {
    bool isThorough = effort == THOROUGH;
    DirectRadiance sum = DirectRadiance(vec3(0.0), vec3(0.0));
    bool isSpecular = reflectance.f90 != vec3(0.0);
    uint localRays = isThorough ? localLightRayCount() : uint(hasLocalLights());
    float pick = nextRandom(random);
    [[dont_unroll]] for (uint i = 0u; i < scene.distantLightCount + localRays; ++i) {
        vec3 u = nextRandom3(random);
        LightSample light;
        Highlight highlight = NO_HIGHLIGHT;
        if (!sceneHasLocalLights || i < scene.distantLightCount) {
            light = sampleDistantLight(sceneDistantLights[i], FOR_DIRECT_LIGHT, surface, discPoint(u.xy));
            if (isSpecular && sceneDistantLights[i].irradiance != vec3(0.0)) {
                highlight =
                    distantHighlight(sceneDistantLights[i], surface, lobe, u, effort == ROUGH_ESTIMATE ? 0u : 1u);
            }
        } else {
            PickedLight picked = isThorough ? pickLocalLightForRay(i - scene.distantLightCount, NO_PREFERENCE,
                                                                   FOR_DIRECT_LIGHT, surface, pick, random)
                                            : pickLight(scene.localLightRoot, FOR_DIRECT_LIGHT, surface, pick, random);
            light = samplePickedLight(picked, FOR_DIRECT_LIGHT, surface, u.xy);
            if (isSpecular) {
                highlight = pickedHighlight(picked, surface, lobe, u);
            }
        }
        vec3 diffuse = reflectance.diffuse / PI * light.irradiance;
        vec3 specular = reflectedHighlight(reflectance, withMeanSchlick(highlight.light));
        if (nextRandom(random) * luminance(diffuse + specular) < luminance(specular)) {
            light = highlight.ray;
        }
        light.irradiance = diffuse + specular;
        vec3 transmittance = traceShadowRay(light, surface, SHADOW_RAY).transmittance;
        sum = DirectRadiance(sum.diffuse + diffuse * transmittance, sum.specular + specular * transmittance);
    }
    return sum;
}

#endif
