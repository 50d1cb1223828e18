#version 460
// Refits one level of the deformed meshes' BLASes, with a thread for each node. The levels run from the leaves up.
#include "gpu/pass.glsl"

#include "scene/geometry/rows.glsl"

THREADS(64, 1);
CONSTANTS(RefitConstants refit);
READS(0, uint dueNodes[]);
// clang-format off
READS_ROWS(PASS_SET, 1, 2, quadRow)
WRITES_ROWS(3, nodeRow, storeNodeRow)
// clang-format on

// The min corner and the max corner.
mat2x3 boxOf(uint child) {
    mat2x3 box = mat2x3(vec3(3e38), vec3(-3e38));
    if (child < LEAF_CHILD) {
        [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
            vec4 mins = uintBitsToFloat(nodeRow(ROWS_PER_NODE * child + 2u * axis));
            vec4 maxs = uintBitsToFloat(nodeRow(ROWS_PER_NODE * child + 2u * axis + 1u));
            box[0][axis] = min(min(mins.x, mins.y), min(mins.z, mins.w));
            box[1][axis] = max(max(maxs.x, maxs.y), max(maxs.z, maxs.w));
        }
    } else if (child != NO_CHILD) {
        for (uint i = 0u; i < ROWS_PER_QUAD * ((child & 3u) + 1u); ++i) {
            vec3 corner = cornerIn(quadRow(ROWS_PER_QUAD * ((child & CHILD_PAYLOAD) >> 2) + i));
            box = mat2x3(min(box[0], corner), max(box[1], corner));
        }
    }
    return box;
}

void main() {
    if (gl_GlobalInvocationID.x >= refit.count) {
        return;
    }
    uint firstRow = ROWS_PER_NODE * dueNodes[refit.first + gl_GlobalInvocationID.x];
    uvec4 children = nodeRow(firstRow + CHILDREN_ROW);
    mat2x3 boxes[] = {boxOf(children.x), boxOf(children.y), boxOf(children.z), boxOf(children.w)};
    [[unroll]] for (uint row = 0u; row < CHILDREN_ROW; ++row) {
        uint side = row % 2u;
        uint axis = row / 2u;
        vec4 planes = vec4(boxes[0][side][axis], boxes[1][side][axis], boxes[2][side][axis], boxes[3][side][axis]);
        storeNodeRow(firstRow + row, floatBitsToUint(planes));
    }
}
