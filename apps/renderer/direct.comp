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

bool hasNormalOf(ivec2 pixel, ivec2 step) {
    ivec2 other = clamp(pixel + step, ivec2(0), view.size - 1);
    return texelFetch(normals, pixel, 0).xyz == texelFetch(normals, other, 0).xyz;
}

void main() {
    Surface surface;
    if (!isInImage(PIXEL)) {
        return;
    }
    // rgb is the irradiance, and alpha the visibility of the sun, which is light 0.
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    if (loadSurface(PIXEL, surface)) {
        surface.isCurved = isOnCurve(surface, hasNormalOf(PIXEL, ivec2(2)) || hasNormalOf(PIXEL, ivec2(-2)));
        uint key = hash(pixelIndex(PIXEL));
        vec2 u = r2Point(view.frame, key);
        uint random = hash(key, view.frame);
        sum.a = 0.0;
        for (uint i = 0u; i < scene.distantLightCount + localLightRayCount(); ++i) {
            LightSample light = !sceneHasLocalLights || i < scene.distantLightCount
                                    ? sampleDistantLight(sceneDistantLights[i], FOR_DIRECT_LIGHT, surface, discPoint(u))
                                    : sampleLocalLightForRay(i - scene.distantLightCount, FOR_DIRECT_LIGHT, surface,
                                                             goldenPoint(view.frame, hash(key)), u, random);
            if (view.aov == AOV_SHADOW) { // The shadow view shows the sun's visibility even if the sun is off.
                light.irradiance = vec3(i == 0u && isAboveHorizon(surface, light.toLight));
            }
            sum += isDirectlyLit(light, surface) ? vec4(light.irradiance, i == 0u) : vec4(0.0);
        }
    }
    imageStore(direct, PIXEL, vec4(finiteOrBlack(sum.rgb), 0.0));
    imageStore(sunMask, PIXEL, sum.aaaa);
}
