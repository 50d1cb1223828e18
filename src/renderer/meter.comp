#version 460
// Counts one pixel in sixteen into a histogram of luminance. Black is not counted.
#include "gpu/pass.glsl"

#include "renderer/view.glsl"
#include "sampling/color.glsl"

READS_IMAGE(0, picture);
WRITES(1, uint histogram[]);

void main() {
    float light = isInPicture(4 * PIXEL) ? luminance(texelFetch(picture, 4 * PIXEL, 0).rgb) : 0.0;
    if (light > 0.0) {
        atomicAdd(histogram[floatBitsToUint(light) >> 22], 1u); // The exponent, and one bit more.
    }
}
