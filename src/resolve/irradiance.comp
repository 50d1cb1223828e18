#version 460
// Looks up the probes for each pixel of a depth image.
#include "gpu/pass.glsl"

#include "probes/lookup.glsl"
#include "scene/screen.glsl"

THREADS(8, 8);
WRITES_IMAGE(2, irradiance);

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (!isOnScreen(place)) {
        return;
    }
    Pixel pixel = pixelAt(place);
    vec3 light = vec3(0.0);
    if (!isSky(pixel)) {
        light =
            aglowIrradianceSeenFrom(screen.eye + pixel.offset, shadingNormalOf(pixel), screen.eye + viewerOf(pixel));
    }
    imageStore(irradiance, place, vec4(light * screen.exposure, 1.0));
}
