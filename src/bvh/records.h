// A BVH as the builders write it and the GPU traverses it.
#ifndef AGLOW_BVH_RECORDS_H
#define AGLOW_BVH_RECORDS_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(bvh)

// A child of a BVH node is another node's index, or one of these.
const uint LEAF_CHILD = 0x80000000U;     // Plus first quad * 4, plus count - 1.
const uint INSTANCE_CHILD = 0xC0000000U; // Plus the instance.
const uint CHILD_PAYLOAD = 0x3FFFFFFFU;
const uint LEAVE_INSTANCE = 0xFFFFFFFEU;
const uint NO_CHILD = 0xFFFFFFFFU;

// The builder makes sure that no BLAS and no TLAS needs more than its part of the tracer's stack.
const uint BLAS_STACK = 56;
const uint TLAS_STACK = 52;
const uint TRACE_STACK = BLAS_STACK + TLAS_STACK + 4;

// Four children side by side. An unused one has an inverted box.
struct BvhNode {
    vec4 minX, maxX, minY, maxY, minZ, maxZ;
    uvec4 children;
    uvec4 unused; // Fills the cache line.
};

// What a BLAS holds: the triangles (a, b, c) and (c, d, a), which need not lie in a plane. A lone triangle has d = c.
// A pair takes two thirds of the memory of two triangles, and one step of the tracer. It is in mesh space in a mesh's
// own BLAS, and relative to an anchor in a chunk of static instances.
struct Quad {
    vec3 a;
    uint indices; // The row of the scene's indices that names its four vertices.
    vec3 b;
    uint flags; // Of its instance, in a chunk.
    vec3 c;
    uint instance; // NO_INSTANCE in a mesh's own BLAS.
    vec3 d;
    uint flagsAgain; // So that either triangle's three rows say everything.
};

// One of those two.
struct Triangle {
    vec3 a;
    uint indices; // Twice its quad's, plus 1 for the second triangle.
    vec3 b;
    uint instance;
    vec3 c;
    uint flags;
};

AGLOW_SHARED_END

#endif
