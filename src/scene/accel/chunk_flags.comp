#version 460
// Gives each quad of a chunk its instance's flags. One whose instance has left the chunk is hidden from all rays.
#include "gpu/pass.glsl"

#include "scene/geometry/rows.glsl"

THREADS(256, 1);
CONSTANTS(ChunkFlagsConstants pass);
READS(0, InstanceRecord instances[]);
// clang-format off
WRITES_ROWS(1, quadRow, storeQuadRow)
// clang-format on

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < pass.quadCount; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        uint firstRow = ROWS_PER_QUAD * (pass.firstQuad + i);
        uint instance = quadRow(firstRow + 2u).w;
        bool isMember = (instances[instance].flags & MERGED) != 0u && instances[instance].root == pass.chunk;
        uint flags = isMember ? instances[instance].flags & (ANY_RAY | ALPHA_MASKED | TRANSPARENT) : ANY_RAY;
        uvec4 b = quadRow(firstRow + 1u);
        if (b.w != flags) {
            storeQuadRow(firstRow + 1u, uvec4(b.xyz, flags));
            storeQuadRow(firstRow + 3u, uvec4(quadRow(firstRow + 3u).xyz, flags));
        }
    }
}
