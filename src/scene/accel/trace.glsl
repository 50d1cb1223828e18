// The tracer. Shaders use only the functions here, which traverse either our own BVH or the driver's.
#ifndef AGLOW_SCENE_ACCEL_TRACE_GLSL
#define AGLOW_SCENE_ACCEL_TRACE_GLSL

// With ray queries the software BVH is empty, so a shader that has only the software build would hit nothing.
#ifndef HAS_RAY_QUERY_BUILD
#error "This shader traces rays, but cmake/Shaders.cmake did not find that it includes the tracer."
#endif

#include "scene/materials/material.glsl"

const float FAR_AWAY = 1e30;
const uint NO_TRIANGLE = 0xFFFFFFFFu;

struct Hit {
    float t; // In lengths of the ray's direction. The ray's limit if it hit nothing.
    uint triangle;
    uint instance; // NO_INSTANCE in the static BLAS, whose triangles name their own.
};

bool isHit(Hit hit) {
    return hit.triangle != NO_TRIANGLE;
}

#ifdef RAY_QUERY
#include "scene/accel/traverse_query.glsl"
#else
#include "scene/accel/traverse.glsl"
#endif

// `kind` is CAMERA_RAY, SHADOW_RAY or INDIRECT_RAY. Hits lie strictly between 0 and `limit`.
Hit traceClosest(vec3 origin, vec3 direction, float limit, uint kind) {
    return traverse(origin, direction, limit, kind, false);
}

// Whichever hit is found first.
Hit traceFirstFound(vec3 origin, vec3 direction, float limit, uint kind) {
    return traverse(origin, direction, limit, kind, true);
}

bool traceAny(vec3 origin, vec3 direction, float limit, uint kind) {
    return isHit(traceFirstFound(origin, direction, limit, kind));
}

// Whether the hit's instance has moved since the last frame.
bool isMover(Hit hit) {
    return sceneHasInstances && hit.instance != NO_INSTANCE && (sceneInstances[hit.instance].flags & MOVED) != 0u;
}

#endif
