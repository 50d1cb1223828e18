#version 460
// The light of a scene's lamps, while they are so few that each gets rays of its own in every pixel.
#include "gpu/pass.glsl"

#include "shadows/lamps/lamp_light.glsl"
#include "shadows/lamps/visibility.glsl"

WRITES_IMAGE(3, target);

void main() {
    if (!isOnScreen(THREAD_COORD)) {
        return;
    }
    Pixel pixel = pixelAt(THREAD_COORD);
    LampLight sum = NO_LAMP_LIGHT;
    if (!isSky(pixel)) {
        Surface surface = surfaceOf(pixel);
        uint localCount = hasLocalLights() ? scene.localLightCount : 0u;
        [[dont_unroll]] for (uint i = 0u; i < localCount + scene.distantLightCount - 1u; ++i) {
            LocalLight lamp = loadLamp(i < localCount, i < localCount ? fewLightsIndex(i) : i - localCount);
            vec3 unshadowed = unshadowedIrradiance(lamp, surface);
            if (unshadowed != vec3(0.0)) {
                addLamp(sum, unshadowed, visibilityOf(lamp, surface, 2u + i, max(taps / max(localCount, 1u), 1u)));
            }
        }
    }
    imageStore(target, THREAD_COORD, outputOf(sum));
}
