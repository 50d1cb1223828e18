#version 460
// Bloom: weighs a level of the pyramid, and adds the next coarser one to it.
#include "gpu/pass.glsl"

THREADS(8, 8);
READS_IMAGE(0, level);
UPDATES_IMAGE(1, rgba32f, finer);
CONSTANTS(vec2 weights); // Of `finer` and of `level`.

#include "renderer/bloom.glsl"

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(finer)))) {
        vec3 sum = weights.x * imageLoad(finer, pixel).rgb + weights.y * magnified(pixel, imageSize(finer));
        imageStore(finer, pixel, vec4(sum, 1.0));
    }
}
