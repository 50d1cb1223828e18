#version 460
// Direct irradiance, with a shadow ray for each light; in alpha, whether the sun is seen.
#include "gpu/pass.glsl"

#include "renderer/gbuffer.glsl"
#include "scene/lights.glsl"

WRITES_IMAGE(2, direct);

const uint MOST_LAMP_RAYS = 8; // More lamps than this are sampled.

void main() {
    Surface surface;
    if (!isInPicture(PIXEL)) {
        return;
    }
    if (!loadSurface(PIXEL, surface)) {
        imageStore(direct, PIXEL, vec4(0.0, 0.0, 0.0, 1.0));
        return;
    }
    vec2 u = r2Point(view.frame, hash(pixelIndex(PIXEL)));
    uint lampRays = sceneHasLamps ? min(scene.lampCount, MOST_LAMP_RAYS) : 0u;
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < scene.distantLightCount + lampRays; ++i) {
        LightSample light;
        uint lamp = i - scene.distantLightCount;
        if (!sceneHasLamps || i < scene.distantLightCount) {
            light = sampleDistantLight(i, surface, u);
        } else if (scene.lampCount == lampRays) {
            light = sampleLamp(lamp, surface);
        } else {
            light = pickLamp(surface, (float(lamp) + u.x) / float(lampRays));
            light.irradiance /= float(lampRays);
        }
        if (view.aov == AOV_SHADOW) { // Whether or not the sun shines.
            light.irradiance = vec3(i == 0u && facing(surface, light.toLight) > 0.0);
        }
        sum += reaches(light, surface) ? vec4(light.irradiance, i == 0u) : vec4(0.0);
    }
    imageStore(direct, PIXEL, vec4(finiteOrBlack(sum.rgb), sum.a));
}
