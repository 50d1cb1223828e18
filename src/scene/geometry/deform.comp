#version 460
// Gives a mesh's quads new corners, and its vertices new normals.
#include "gpu/pass.glsl"

#include "scene/geometry/rows.glsl"

THREADS(64, 1);
CONSTANTS(DeformConstants deform);
READS(0, float positions[]);
READS(1, float normals[]);
// clang-format off
READS_ROWS(PASS_SET, 2, 3, indexRow)
WRITES_ROWS(4, vertexRow, storeVertexRow)
WRITES_ROWS(6, quadRow, storeQuadRow)
// clang-format on

vec3 positionAt(uint vertex) {
    uint word = deform.positions.x + (vertex - deform.firstVertex) * deform.positions.y;
    vec3 position = vec3(positions[word], positions[word + 1u], positions[word + 2u]);
    return clamp(mix(position, deform.min, isnan(position)), deform.min, deform.max);
}

uint packedNormalOf(uint vertex) {
    uint word = deform.normals.x + vertex * deform.normals.y;
    vec3 normal = normalize(vec3(normals[word], normals[word + 1u], normals[word + 2u]));
    uvec3 bits = uvec3(ivec3(round(511.0 * normal))) & 1023u;
    return any(isnan(normal)) ? 0u : bits.x | bits.y << 10 | bits.z << 20;
}

void main() {
    uint thread = gl_GlobalInvocationID.x;
    if (thread < deform.quadCount) {
        uint firstRow = ROWS_PER_QUAD * (deform.firstQuad + thread);
        uvec4 corners = indexRow(quadRow(firstRow).w);
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            storeQuadRow(firstRow + i, uvec4(floatBitsToUint(positionAt(corners[i])), quadRow(firstRow + i).w));
        }
    }
    if (thread < deform.vertexCount && deform.normals.y != 0u) {
        uvec4 vertex = vertexRow(deform.firstVertex + thread);
        storeVertexRow(deform.firstVertex + thread, uvec4(vertex.xy, packedNormalOf(thread), vertex.w));
    }
}
