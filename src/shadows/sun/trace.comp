#version 460
// Fills tiles of the sun's cascades with the height of the first surface that its light meets.
#include "gpu/pass.glsl"

#include "scene/accel/trace.glsl"
#include "shadows/records.h"

THREADS(8, 8);
READS(0, uint jobs[]);
PASS_BINDING(1) writeonly uniform image2DArray heights;
CONSTANTS(TraceConstants axes);

void main() {
    uvec4 job = uvec4(jobs[gl_WorkGroupID.y]) >> uvec4(0u, 8u, 16u, 24u) & 0xFFu;
    ivec2 tile = axes.firstTiles[job.z] + ivec2(job.xy);
    uint blocks = axes.tileSize / 8u;
    uvec2 texel = 8u * uvec2(gl_WorkGroupID.x % blocks, gl_WorkGroupID.x / blocks) + gl_LocalInvocationID.xy;
    vec2 across = (vec2(tile) * float(axes.tileSize) + (vec2(texel) + 0.5)) * ldexp(axes.finestTexel, int(job.z));
    Hit hit =
        traceClosest(across.x * axes.x + across.y * axes.y + axes.top * axes.toSun, -axes.toSun, FAR_AWAY, SHADOW_RAY);
    imageStore(heights, ivec3(uvec2(tile) % TILES_PER_SIDE * axes.tileSize + texel, job.w), vec4(axes.top - hit.t));
}
