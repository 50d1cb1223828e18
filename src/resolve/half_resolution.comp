#version 460
// Looks up the probes for one pixel in four.
#include "gpu/pass.glsl"

#include "resolve/probe_light.glsl"

WRITES(2, ScreenSample samples[]);

void main() {
    if (any(greaterThanEqual(THREAD_COORD, sampleCount()))) {
        return;
    }
    Pixel pixel = pixelAt(pixelOfSample(THREAD_COORD));
    ScreenSample screenSample = SKY_SAMPLE;
    if (!isSky(pixel)) {
        vec3 normal = shadingNormalOf(pixel);
        screenSample = sampleOf(pixel, normal, probeLight(pixel, normal));
    }
    samples[sampleIndex(THREAD_COORD)] = screenSample;
}
