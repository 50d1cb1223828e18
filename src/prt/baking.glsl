// What the passes of a bake share.
#ifndef AGLOW_PRT_BAKING_GLSL
#define AGLOW_PRT_BAKING_GLSL

#include "prt/records.h"
#include "sampling/sphere.glsl"
#include "scene/surface.glsl"

THREADS(GROUP, 1);
CONSTANTS(BakeConstants bake);

const uint BAKE_RAY = INDIRECT_RAY | STATIC_RAY;

// Both are in the bake's space.
bool isClearBetween(vec3 from, vec3 to) {
    return from == to || !traceAny(bake.origin + from, to - from, 1.0, BAKE_RAY);
}

#endif
