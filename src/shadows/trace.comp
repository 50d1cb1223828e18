#version 460
// Fills tiles of the sun's cascades with the height of the first surface that its light meets.
#include "gpu/pass.glsl"

#include "scene/trace.glsl"
#include "shadows/records.h"

THREADS(8, 8);
READS(0, TileJob jobs[]);
PASS_BINDING(1) writeonly uniform image2DArray heights;
CONSTANTS(TraceConstants axes);

void main() {
    TileJob job = jobs[gl_WorkGroupID.y];
    uint blocks = axes.tileSize / 8u;
    uvec2 texel = 8u * uvec2(gl_WorkGroupID.x % blocks, gl_WorkGroupID.x / blocks) + gl_LocalInvocationID.xy;
    vec2 across = job.corner + (vec2(texel) + 0.5) * job.texel;
    Hit hit =
        traceClosest(across.x * axes.x + across.y * axes.y + axes.top * axes.toSun, -axes.toSun, FAR_AWAY, SHADOW_RAY);
    uvec3 slot = uvec3(job.slot, job.slot >> 8u, job.slot >> 16u) & 0xFFu;
    imageStore(heights, ivec3(slot.xy * axes.tileSize + texel, slot.z), vec4(axes.top - hit.t));
}
