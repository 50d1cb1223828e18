#version 460
// Writes the denoised light for each pixel. A sliver that no texel comes near reads the probes instead.
#include "gpu/pass.glsl"

#define DENOISE_BINDING 5

#include "denoise/upsample.glsl"
#include "resolve/output.glsl"

void main() {
    if (!isOnScreen(THREAD_COORD)) {
        return;
    }
    Pixel pixel = pixelAt(THREAD_COORD);
    if (isSky(pixel)) {
        writeSky();
        return;
    }
    vec3 normal = shadingNormalOf(pixel);
    vec3 light;
    if (!upsample(pixel, normal, light)) {
        light = aglowLookUp(queryOf(pixel, normal)).rgb;
    }
    writeIrradiance(light);
}
