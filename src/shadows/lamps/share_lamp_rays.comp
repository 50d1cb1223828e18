#version 460
// Writes the light of a few lamps that cast soft shadows, with rays shared among neighbouring pixels. Only the ratio of
// shadowed to unshadowed light is shared, so the falloff stays sharp.
#include "gpu/pass.glsl"

#include "sampling/packed_light.glsl"
#include "shadows/lamps/lamp_light.glsl"
#include "shadows/taps.glsl"

WRITES_IMAGE(3, target);
READS(4, uvec4 lampSamples[]); // As lamps.comp packs them.

vec4 tracedAt(uint pixel) {
    return vec4(unpackHalf2x16(lampSamples[pixel].x), unpackHalf2x16(lampSamples[pixel].y));
}

#include "shadows/sharing.glsl"

void main() {
    if (isOnScreen(THREAD_COORD)) {
        vec3 unshadowed = unpackLight(lampSamples[pixelIndex(THREAD_COORD)].zw).light;
        vec3 visibility = sharedVisibility(pixelAt(THREAD_COORD), 2);
        imageStore(target, inImage(THREAD_COORD),
                   outputOf(LampLight(unshadowed * visibility, unshadowed * (1.0 - visibility))));
    }
}
