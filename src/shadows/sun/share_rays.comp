#version 460
// Writes the sun's traced visibility, with rays shared among neighbouring pixels.
#include "gpu/pass.glsl"

#include "shadows/sun/sun_sample.glsl"
#include "shadows/taps.glsl"

WRITES_IMAGE(3, target);
READS(4, uint sunSamples[]);

vec4 tracedAt(uint pixel) {
    return unpackSunSample(sunSamples[pixel]);
}

#include "shadows/sharing.glsl"

void main() {
    if (isOnScreen(THREAD_COORD)) {
        Pixel pixel = pixelAt(THREAD_COORD);
        imageStore(target, inImage(THREAD_COORD),
                   maskOf(taps > 1u ? sharedVisibility(pixel, 1) : tracedBeside(pixel, ivec2(0)).rgb));
    }
}
