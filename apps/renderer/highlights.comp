#version 460
// The path tracer's direct specular light. It picks lights as direct.comp does for the diffuse part, and each gets one
// pair of samples, from the light and from the lobe, and one shadow ray.
#include "gpu/pass.glsl"

#include "renderer/gbuffer.glsl"
#include "renderer/speculars.glsl"
#include "scene/lights/highlights.glsl"
#include "scene/lights/terminator.glsl"

vec3 sampleHighlights(Surface surface, Lobe lobe, Reflectance reflectance, uint key, inout uint random) {
    vec3 radiance = vec3(0.0);
    vec3 u = vec3(r2Point(view.frame, key), nextRandom(random));
    [[dont_unroll]] for (uint i = 0u; i < scene.distantLightCount + localLightRayCount(); ++i) {
        Highlight highlight;
        if (!sceneHasLocalLights || i < scene.distantLightCount) {
            highlight = distantHighlight(sceneDistantLights[i], surface, lobe, u, 1u);
        } else {
            PickedLight picked =
                pickLocalLightForRay(i - scene.distantLightCount, preferenceFor(lobe), FOR_DIRECT_LIGHT, surface,
                                     goldenPoint(view.frame, hash(key)), random);
            highlight = pickedHighlight(picked, surface, lobe, u);
        }
        radiance += reflectedHighlight(reflectance, withMeanSchlick(highlight.light)) *
                    traceDirectShadowRay(highlight.ray, surface).transmittance;
    }
    return radiance;
}

void main() {
    Surface surface;
    Reflectance reflectance;
    if (isInImage(PIXEL) && loadSurface(PIXEL, surface) && loadSpecular(reflectance)) {
        surface.isCurved = isOnCurve(surface, isFlatAround(PIXEL));
        uint key = hash(pixelIndex(PIXEL), 5u);
        uint random = hash(key, view.frame);
        addSpecular(sampleHighlights(surface, loadLobe(PIXEL, surface), reflectance, key, random), vec3(0.0));
    }
}
