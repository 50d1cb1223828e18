// Traversal by ray queries. Part of trace.glsl. hardware_accel.cpp builds the driver's acceleration structures.
#ifndef AGLOW_SCENE_ACCEL_TRAVERSE_QUERY_GLSL
#define AGLOW_SCENE_ACCEL_TRAVERSE_QUERY_GLSL

// A BLAS has geometries of up to QUADS_PER_GEOMETRY: first those of its opaque quads, and then those of the others.
Hit hitOf(float t, int index, int geometry, int primitive) {
    uint instance = sceneHasInstances && uint(index) != STATIC_BLAS_INDEX ? uint(index) : NO_INSTANCE;
    uint firstQuad = scene.staticRoot;
    uint opaqueCount = scene.staticOpaqueCount;
    if (instance != NO_INSTANCE) {
        firstQuad = sceneInstances[instance].root;
        opaqueCount = (sceneInstances[instance].flags & CHUNK) != 0u ? sceneInstances[instance].extraVertexStep : 0u;
    }
    uint inBlas = uint(geometry) * QUADS_PER_GEOMETRY;
    inBlas -= inBlas >= opaqueCount ? (0u - opaqueCount) % QUADS_PER_GEOMETRY : 0u;
    return Hit(t, 2u * (firstQuad + inBlas) + uint(primitive), instance);
}

// clang-format off
#define HIT_OF(query, committed) hitOf( \
    rayQueryGetIntersectionTEXT(query, committed), rayQueryGetIntersectionInstanceCustomIndexEXT(query, committed), \
    rayQueryGetIntersectionGeometryIndexEXT(query, committed), rayQueryGetIntersectionPrimitiveIndexEXT(query, committed))
// clang-format on

bool acceptsCandidate(Hit candidate, vec2 barycentrics, vec3 direction, uint kind, float lastLayer) {
    Triangle triangle = sceneTriangle(candidate.triangle);
    uint flags = triangle.instance == NO_INSTANCE ? sceneInstances[candidate.instance].flags : triangle.flags;
    vec3 weights = vec3(1.0 - barycentrics.x - barycentrics.y, barycentrics);
    return stopsRay(kind, flags, instanceOf(candidate), triangle.indices, weights, candidate.t > lastLayer) &&
           !((kind & CULLING_RAY) != 0u && isCulled(candidate, direction));
}

Hit traverse(vec3 origin, vec3 direction, float limit, uint kind, const bool anyHit, float lastLayer) {
    uint mask = (kind & WALL_RAY) != 0u ? WALL_RAY_MASK : (kind & ANY_RAY) << ((kind & STATIC_RAY) != 0u ? 3u : 0u);
    // Layers must be met in order, and any triangle may be culled.
    bool takesFirst = anyHit && !(sceneHasTransparency && (kind & LAYER_RAY) != 0u);
    uint flags = (takesFirst ? gl_RayFlagsTerminateOnFirstHitEXT : gl_RayFlagsNoneEXT) |
                 ((kind & CULLING_RAY) != 0u ? gl_RayFlagsNoOpaqueEXT : gl_RayFlagsNoneEXT);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, sceneStructure, flags, mask, origin, 0.0, direction, max(limit, 0.0));
    while (rayQueryProceedEXT(query)) {
        if (acceptsCandidate(HIT_OF(query, false), rayQueryGetIntersectionBarycentricsEXT(query, false), direction,
                             kind, lastLayer)) {
            rayQueryConfirmIntersectionEXT(query);
        }
    }
    bool hasHit = rayQueryGetIntersectionTypeEXT(query, true) != gl_RayQueryCommittedIntersectionNoneEXT;
    return hasHit ? HIT_OF(query, true) : Hit(limit, NO_TRIANGLE, NO_INSTANCE);
}

#endif
