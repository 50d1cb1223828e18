// The tracer. Shaders use only the functions here, which traverse either our own BVH or the driver's.
#ifndef AGLOW_SCENE_ACCEL_TRACE_GLSL
#define AGLOW_SCENE_ACCEL_TRACE_GLSL

// With ray queries the software BVH is empty, so a shader that has only the software build would hit nothing.
#ifndef HAS_RAY_QUERY_BUILD
#error "This shader traces rays, but cmake/Shaders.cmake did not find that it includes the tracer."
#endif

#include "scene/materials/opacity.glsl"

// A shader may define this as true first, if its neighbouring threads' rays run side by side, as a camera's do. It
// changes the speed alone, but no ray's limit may then be negative.
#ifndef RAYS_ARE_COHERENT
#define RAYS_ARE_COHERENT false
#endif

const float FAR_AWAY = 1e30;
const uint NO_TRIANGLE = 0xFFFFFFFFu;

// Read at the start of main. Mesa 26's lavapipe crashes on a uniform buffer that is first read inside a loop, and read
// again after it when no thread is active.
vec3 staticAnchor = scene.staticAnchor;

struct Hit {
    float t;       // In lengths of the ray's direction. The ray's limit if it hit nothing.
    uint triangle; // Its number, for sceneTriangle.
    uint instance; // The record that places its BLAS: an instance's or a chunk's, or NO_INSTANCE for the main chunk.
};

bool isHit(Hit hit) {
    return hit.triangle != NO_TRIANGLE;
}

// The instance that a hit is on, in either kind of BLAS.
uint instanceOf(Hit hit) {
    uint merged = sceneTriangle(hit.triangle).instance;
    return sceneHasInstances && merged == NO_INSTANCE ? hit.instance : merged;
}

// Whether a hit is on the back of a material that culls those.
bool isCulled(Hit hit, vec3 direction) {
    Triangle triangle = sceneTriangle(hit.triangle);
    uint instance = instanceOf(hit);
    if (sceneHasInstances && triangle.instance == NO_INSTANCE) {
        direction = transformVector(sceneInstances[instance].meshFromWorld, direction);
    } else if ((sceneInstances[instance].flags & MIRRORS) != 0u) {
        direction = -direction;
    }
    return dot(cross(triangle.b - triangle.a, triangle.c - triangle.a), direction) > 0.0 &&
           (sceneMaterials[sceneInstances[instance].material].flags & CULLS_BACK_FACES) != 0u;
}

#ifdef RAY_QUERY
#include "scene/accel/traverse_query.glsl"
#else
#include "scene/accel/traverse.glsl"
#endif

// `kind` is CAMERA_RAY, SHADOW_RAY or INDIRECT_RAY. Hits lie strictly between 0 and `limit`.
//
// These functions find geometry, and take a transparent surface either for a hole or for a wall
// (materials/opacity.glsl). A ray that carries light goes through materials/transparency.glsl.
Hit traceClosest(vec3 origin, vec3 direction, float limit, uint kind) {
    return traverse(origin, direction, limit, kind, false, 0.0);
}

bool traceAny(vec3 origin, vec3 direction, float limit, uint kind) {
    return isHit(traverse(origin, direction, limit, kind, true, 0.0));
}

// The next surface on a ray, transparent or not, after the transparent one at `lastLayer`. With `anyHit` an opaque hit
// need not be the closest. The ray keeps its origin, so that it cannot skip a wall in the plane of a decal.
Hit traceLayer(vec3 origin, vec3 direction, float limit, uint kind, const bool anyHit, float lastLayer) {
    // The factor passes over the triangle beside the last one, if the ray met their common edge.
    return traverse(origin, direction, limit, kind | LAYER_RAY, anyHit, lastLayer * 1.000002);
}

bool isTransparent(Hit hit) {
    return sceneHasTransparency && isHit(hit) && (sceneInstances[instanceOf(hit)].flags & TRANSPARENT) != 0u;
}

// Whether the hit's instance has moved since the last frame.
bool isMover(Hit hit) {
    return sceneHasInstances && hit.instance != NO_INSTANCE && (sceneInstances[hit.instance].flags & MOVED) != 0u;
}

#endif
