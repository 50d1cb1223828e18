#version 460
// Looks up the probes for each pixel of a depth image.
#include "gpu/pass.glsl"

#include "resolve/occlusion.glsl"
#include "resolve/output.glsl"
#include "resolve/probe_light.glsl"

void main() {
    if (!isOnScreen(THREAD_COORD)) {
        return;
    }
    Pixel pixel = pixelAt(THREAD_COORD);
    if (isSky(pixel)) {
        writeSky();
    } else {
        vec3 normal = shadingNormalOf(pixel);
        writeIrradiance(pixel, normal, ambientOcclusion(pixel, normal) * probeLight(pixel, normal));
    }
}
