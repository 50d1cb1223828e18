// Traversal by ray queries. Part of trace.glsl. hardware_accel.cpp builds the driver's acceleration structures.
#ifndef AGLOW_SCENE_ACCEL_TRAVERSE_QUERY_GLSL
#define AGLOW_SCENE_ACCEL_TRAVERSE_QUERY_GLSL

Hit hitOf(float t, int index, int geometry, int primitive) {
    if (sceneHasInstances && uint(index) != STATIC_BLAS_INDEX) {
        return Hit(t, sceneInstances[index].root + uint(primitive), uint(index));
    }
    return Hit(t, scene.staticRoot + uint(geometry) * scene.staticOpaqueCount + uint(primitive), NO_INSTANCE);
}

// clang-format off
#define HIT_OF(query, committed) hitOf( \
    rayQueryGetIntersectionTEXT(query, committed), rayQueryGetIntersectionInstanceCustomIndexEXT(query, committed), \
    rayQueryGetIntersectionGeometryIndexEXT(query, committed), rayQueryGetIntersectionPrimitiveIndexEXT(query, committed))
// clang-format on

bool acceptsCandidate(Hit candidate, vec2 barycentrics, uint kind) {
    Triangle triangle = sceneTriangles[candidate.triangle];
    bool inInstance = candidate.instance != NO_INSTANCE;
    uint instance = inInstance ? candidate.instance : triangle.instance;
    uint flags = inInstance ? sceneInstances[instance].flags : triangle.flags;
    vec3 weights = vec3(1.0 - barycentrics.x - barycentrics.y, barycentrics);
    return (flags & kind) == 0u &&
           !(sceneHasMasks && (flags & ALPHA_MASKED) != 0u && failsAlphaTest(instance, triangle.firstIndex, weights));
}

Hit traverse(vec3 origin, vec3 direction, float limit, uint kind, const bool anyHit) {
    uint mask = (kind & WALL_RAY) != 0u ? WALL_RAY_MASK : (kind & ANY_RAY) << ((kind & STATIC_RAY) != 0u ? 3u : 0u);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, sceneStructure, anyHit ? gl_RayFlagsTerminateOnFirstHitEXT : gl_RayFlagsNoneEXT, mask,
                          origin, 0.0, direction, max(limit, 0.0));
    while (rayQueryProceedEXT(query)) {
        if (acceptsCandidate(HIT_OF(query, false), rayQueryGetIntersectionBarycentricsEXT(query, false), kind)) {
            rayQueryConfirmIntersectionEXT(query);
        }
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) {
        return Hit(limit, NO_TRIANGLE, NO_INSTANCE);
    }
    return HIT_OF(query, true);
}

#endif
