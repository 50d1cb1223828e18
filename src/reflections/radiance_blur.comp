#version 460
// Writes the radiance map: its sharp level as it is, and the others as its mean over a GGX lobe that is seen head-on
// (Karis 2013, "Real Shading in Unreal Engine 4").
#include "gpu/pass.glsl"

#include "aglow/shaders/detail/radiance_layout.glsl"
#include "reflections/records.h"
#include "sampling/brdf.glsl"

THREADS(8, 8);
READS(0, vec4 texels[]);
WRITES_IMAGE(1, map);

vec4 sharpTexel(ivec2 coord) {
    return texels[coord.y * AGLOW_SHARP_SIDE + coord.x];
}

vec4 blurredTexel(ivec2 coord) {
    int level = 1 + coord.y / AGLOW_BLURRED_SIDE;
    vec3 axis = aglowOctahedralDirection(2.0 * vec2(coord % AGLOW_BLURRED_SIDE) / float(AGLOW_BLURRED_SIDE - 1) - 1.0);
    Lobe lobe = lobeOf(axis, axis, float(level) * AGLOW_ROUGHNESS_PER_LEVEL);
    vec4 sum = vec4(0.0);
    for (uint tap = 0u; tap < RADIANCE_BLUR_TAPS; ++tap) {
        vec3 direction = sampleLobe(lobe, latticePoint(tap, RADIANCE_BLUR_TAPS, vec2(0.5 / float(RADIANCE_BLUR_TAPS))));
        vec2 at = (0.5 + 0.5 * aglowOctahedralPoint(direction)) * float(AGLOW_SHARP_SIDE - 1);
        sum += lobeWeight(lobe, direction) * vec4(sharpTexel(ivec2(at + 0.5)).rgb, 1.0);
    }
    return sum / sum.a;
}

void main() {
    ivec2 coord = ivec2(gl_GlobalInvocationID.xy);
    imageStore(map, coord,
               coord.x < AGLOW_SHARP_SIDE ? sharpTexel(coord) : blurredTexel(coord - ivec2(AGLOW_SHARP_SIDE, 0)));
}
