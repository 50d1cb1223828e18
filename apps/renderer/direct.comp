#version 460
// The path tracer's direct irradiance, by next-event estimation. Each distant light gets one shadow ray. So does each
// local light while there are few; among many, the light BVH picks some at random:
//
//     E = sum over the shadow rays of visibility * unshadowed irradiance / probability of picking that light
//
// taa.comp averages the frames.
#include "gpu/pass.glsl"

#include "renderer/gbuffer.glsl"
#include "scene/lights/light_sampler.glsl"
#include "scene/lights/terminator.glsl"

WRITES_IMAGE(2, direct);
WRITES_IMAGE(3, sunMask);

void main() {
    Surface surface;
    if (!isInImage(PIXEL)) {
        return;
    }
    vec3 irradiance = vec3(0.0);
    vec3 sunVisibility = vec3(1.0); // The sun is light 0.
    if (loadSurface(PIXEL, surface)) {
        surface.isCurved = isOnCurve(surface, isFlatAround(PIXEL));
        uint key = hash(pixelIndex(PIXEL));
        vec2 u = r2Point(view.frame, key);
        uint random = hash(key, view.frame);
        for (uint i = 0u; i < scene.distantLightCount + localLightRayCount(); ++i) {
            LightSample light = !sceneHasLocalLights || i < scene.distantLightCount
                                    ? sampleDistantLight(sceneDistantLights[i], FOR_DIRECT_LIGHT, surface, discPoint(u))
                                    : sampleLocalLightForRay(i - scene.distantLightCount, FOR_DIRECT_LIGHT, surface,
                                                             goldenPoint(view.frame, hash(key)), u, random);
            if (view.aov == AOV_SHADOW) { // The shadow view shows the sun's visibility even if the sun is off.
                light.irradiance = vec3(i == 0u && isAboveHorizon(surface, light.toLight));
            }
            vec3 visibility =
                light.irradiance != vec3(0.0) ? traceDirectShadowRay(light, surface).transmittance : vec3(0.0);
            irradiance += visibility * light.irradiance;
            sunVisibility = i == 0u ? visibility : sunVisibility;
        }
    }
    imageStore(direct, PIXEL, vec4(finiteOrBlack(irradiance), 0.0));
    imageStore(sunMask, PIXEL, vec4(sunVisibility, 0.0));
}
