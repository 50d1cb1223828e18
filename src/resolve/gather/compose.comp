#version 460
// Writes the denoised light for each pixel. A sliver that no texel comes near reads the probes instead.
#include "gpu/pass.glsl"

#define DENOISE_BINDING 6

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
    Upsampled upsampled = upsample(pixel, normal, FIRST_DENOISER);
    if (!upsampled.isFound) {
        upsampled.light = aglowLookUp(queryOf(pixel, normal)).rgb;
    }
    writeIrradiance(pixel, normal, upsampled.light);
}
