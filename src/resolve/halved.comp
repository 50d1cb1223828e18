#version 460
// Looks up the probes for one pixel in four.
#include "gpu/pass.glsl"

#include "resolve/probe_light.glsl"

WRITES(2, Texel texels[]);

void main() {
    if (any(greaterThanEqual(PLACE, texelCount()))) {
        return;
    }
    Pixel pixel = pixelAt(pixelOfTexel(PLACE, ivec2(1)));
    Texel texel = SKY_TEXEL;
    if (!isSky(pixel)) {
        vec3 normal = shadingNormalOf(pixel);
        texel = texelOf(pixel, normal, probeLight(pixel, normal), 0.0);
    }
    texels[texelIndex(PLACE)] = texel;
}
