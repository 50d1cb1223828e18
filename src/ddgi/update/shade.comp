#version 460
// For DdgiOptions::packRays: shades the hits that compact.comp has listed.
#include "gpu/pass.glsl"

#include "ddgi/update/shade_hit.glsl"

THREADS(GROUP_SIZE, 1);
READS(9, Hit hits[]);
READS(10, Packing packing; uint packedRays[]);

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < packing.counts[gl_WorkGroupID.y]) {
        uint ray = packedRays[gl_WorkGroupID.y == 0u ? index : packing.launch.count - 1u - index];
        results[ray] = shadeHit(ray, packing.launch.count, pathHitOf(hits[ray], results[ray]));
    }
}
