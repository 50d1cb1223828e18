// Geometry lies in rows of 16 bytes. Each of its buffers is bound twice: as a storage buffer, which is faster, and as a
// texel buffer, which on some devices reaches much further.
#ifndef AGLOW_SCENE_GEOMETRY_ROWS_GLSL
#define AGLOW_SCENE_GEOMETRY_ROWS_GLSL

#include "scene/records.h"

layout(constant_id = SPEC_GEOMETRY) const uint sceneGeometryKinds = HAS_INSTANCES;
const bool readsTexels = (sceneGeometryKinds & READS_TEXELS) != 0u;

// clang-format off
// Defines `uvec4 name(uint row)`.
#define READS_ROWS(inSet, n, texelsN, name) \
    layout(set = inSet, binding = n, std430) readonly buffer name##Buffer { uvec4 name##Storage[]; }; \
    layout(set = inSet, binding = texelsN) uniform utextureBuffer name##Texels; \
    uvec4 name(uint row) { return readsTexels ? texelFetch(name##Texels, int(row)) : name##Storage[row]; }

// Takes two bindings of a pass, and also defines `void store(uint row, uvec4 value)`.
#define WRITES_ROWS(n, name, store) \
    PASS_BINDING(n) layout(std430) buffer name##Buffer { uvec4 name##Storage[]; }; \
    PASS_BINDING(n + 1) layout(rgba32ui) uniform uimageBuffer name##Texels; \
    uvec4 name(uint row) { return readsTexels ? imageLoad(name##Texels, int(row)) : name##Storage[row]; } \
    void store(uint row, uvec4 value) { \
        if (readsTexels) { imageStore(name##Texels, int(row), value); } else { name##Storage[row] = value; } }
// clang-format on

const uint ROWS_PER_NODE = 8;
const uint CHILDREN_ROW = 6;
const uint ROWS_PER_QUAD = 4;

vec3 cornerIn(uvec4 quadRow) {
    return uintBitsToFloat(quadRow.xyz);
}

#endif
