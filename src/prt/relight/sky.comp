#version 460
// Averages the sky's radiance over each of its patches, one for each work group: sum(L sin(theta)) / sum(sin(theta)).
// The samples are at least as dense as the image's texels, since a single texel may hold a sun.
#include "gpu/pass.glsl"

#include "prt/data/patches.glsl"
#include "prt/relight/tuning.h"
#include "sampling/color.glsl"
#include "scene/lights/sky.glsl"

THREADS(GROUP_SIZE, 1);
WRITES(0, PatchState patchStates[]);

shared vec4 sums[GROUP_SIZE];

void main() {
    uvec2 taps = max(uvec2(textureSize(sceneSkyImage, 0)) / uvec2(SKY_COLUMNS, SKY_ROWS) + 1u, MIN_SKY_TAPS);
    vec4 sum = vec4(0.0);
    for (uint i = gl_LocalInvocationIndex; i < taps.x * taps.y; i += GROUP_SIZE) {
        vec3 direction = directionInSkyPatch(gl_WorkGroupID.x, (vec2(i % taps.x, i / taps.x) + 0.5) / vec2(taps));
        sum += length(direction.xz) * vec4(finiteOrBlack(skyRadiance(direction)), 1.0);
    }
    sums[gl_LocalInvocationIndex] = sum;
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        for (uint i = 1u; i < GROUP_SIZE; ++i) {
            sum += sums[i];
        }
        patchStates[gl_WorkGroupID.x].radiance = sum.rgb / sum.a;
    }
}
