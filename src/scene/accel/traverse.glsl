// Software traversal of the two-level BVH. Part of trace.glsl.
//
// One loop and one stack serve the TLAS and every BLAS. It is based on:
// - Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection".
// - Ize 2013, "Robust BVH Ray Traversal".
// - Aila and Laine 2009, "Understanding the Efficiency of Ray Traversal on GPUs": the "if-if" loop.
#ifndef AGLOW_SCENE_ACCEL_TRAVERSE_GLSL
#define AGLOW_SCENE_ACCEL_TRAVERSE_GLSL

// A ray in the space of the BVH that it is traversing, with what the box and triangle tests precompute.
struct TraversalRay {
    vec3 origin;
    vec3 inverseDirection;
    vec3 nearBias; // t = plane * inverseDirection + bias. This one makes t err short,
    vec3 farBias;  // and this one long.
    uvec3 nearRow; // For each axis, the row of a node that holds the planes which the ray meets first.
    uint axis;     // Along which the direction is longest.
    vec3 shear;    // Maps the ray onto that axis.
};

vec3 axisLast(vec3 v, uint axis) {
    return axis == 0u ? v.yzx : axis == 1u ? v.zxy : v;
}

TraversalRay traversalRay(vec3 origin, vec3 direction) {
    vec3 size = abs(direction);
    bvec3 backward = lessThan(direction, vec3(0.0));
    TraversalRay ray;
    ray.origin = origin;
    ray.axis = size.x > max(size.y, size.z) ? 0u : size.y > size.z ? 1u : 2u;
    vec3 along = axisLast(direction, ray.axis);
    ray.shear = vec3(-along.xy, 1.0) / along.z;
    ray.inverseDirection = mix(vec3(1.0), vec3(-1.0), backward) / max(size, 1e-15 * abs(along.z));
    vec3 bias = -origin * ray.inverseDirection;
    vec3 roundingError = abs(bias) * 2.4e-7;
    ray.nearBias = bias - roundingError;
    ray.farBias = bias + roundingError;
    ray.nearRow = uvec3(0u, 2u, 4u) + uvec3(backward);
    return ray;
}

// The slab test, for a node's four boxes at once. It returns keys that sort them into the order in which to visit them,
// with NO_CHILD for a miss. The nearest comes first. If any hit will do, the farthest does: such a ray leaves a
// surface, so the boxes around its origin seldom stop it.
uvec4 intersectBoxes(TraversalRay ray, uint firstRow, float limit, const bool anyHit) {
    uvec3 near = firstRow + ray.nearRow;
    uvec3 far = near ^ 1u;
    vec4 enter = max(max(fma(sceneNodeRows[near.x], ray.inverseDirection.xxxx, ray.nearBias.xxxx),
                         fma(sceneNodeRows[near.y], ray.inverseDirection.yyyy, ray.nearBias.yyyy)),
                     max(fma(sceneNodeRows[near.z], ray.inverseDirection.zzzz, ray.nearBias.zzzz), 1e-30));
    vec4 leave = min(min(fma(sceneNodeRows[far.x], ray.inverseDirection.xxxx, ray.farBias.xxxx),
                         fma(sceneNodeRows[far.y], ray.inverseDirection.yyyy, ray.farBias.yyyy)),
                     min(fma(sceneNodeRows[far.z], ray.inverseDirection.zzzz, ray.farBias.zzzz), limit));
    uvec4 keys = anyHit ? ~floatBitsToUint(leave) : floatBitsToUint(enter);
    // The factor covers rounding here and in the triangle test (Ize 2013).
    return mix(uvec4(NO_CHILD), keys, lessThanEqual(enter, leave * 1.000001));
}

vec3 inRaySpace(TraversalRay ray, vec3 vertex) {
    precise vec3 p = axisLast(vertex - ray.origin, ray.axis);
    precise vec2 sheared = fma(ray.shear.xy, p.zz, p.xy);
    return vec3(sheared, p.z);
}

// Two triangles compute the function of their shared edge alike, with opposite signs, so no ray slips between them.
bool intersectTriangle(TraversalRay ray, Triangle triangle, float limit, out float t, out vec3 barycentrics) {
    vec3 a = inRaySpace(ray, triangle.a);
    vec3 b = inRaySpace(ray, triangle.b);
    vec3 c = inRaySpace(ray, triangle.c);
    precise vec3 edges = vec3(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
    float sum = edges.x + edges.y + edges.z;
    barycentrics = edges / sum;
    t = dot(barycentrics, vec3(a.z, b.z, c.z)) * ray.shear.z;
    bool inside = min(edges.x, min(edges.y, edges.z)) >= 0.0 || max(edges.x, max(edges.y, edges.z)) <= 0.0;
    return inside && sum != 0.0 && t > 0.0 && t < limit;
}

void sortPair(inout uint nearKey, inout uint farKey, inout uint nearChild, inout uint farChild) {
    bool swap = farKey < nearKey;
    uvec2 keys = uvec2(min(nearKey, farKey), max(nearKey, farKey));
    uvec2 children = swap ? uvec2(farChild, nearChild) : uvec2(nearChild, farChild);
    nearKey = keys.x;
    farKey = keys.y;
    nearChild = children.x;
    farChild = children.y;
}

Hit traverse(vec3 origin, vec3 direction, float limit, uint kind, const bool anyHit, float lastLayer) {
    Hit hit = Hit(limit, NO_TRIANGLE, NO_INSTANCE);
    TraversalRay ray = traversalRay(origin, direction);
    uint instance = NO_INSTANCE;
    uint instanceFlags = 0u;

    uint stack[TRACE_STACK];
    uint depth = 0u;
    stack[depth++] = NO_CHILD;
    uint current = scene.staticRoot;
    if (sceneHasInstances && scene.tlasRoot != NO_CHILD) {
        if (current == NO_CHILD) {
            current = scene.tlasRoot;
        } else {
            stack[depth++] = scene.tlasRoot;
        }
    }

    while (current != NO_CHILD) {
        if (current < LEAF_CHILD) {
            uvec4 keys = intersectBoxes(ray, current * 8u, hit.t, anyHit);
            uvec4 children = floatBitsToUint(sceneNodeRows[current * 8u + 6u]);
            // A sorting network.
            sortPair(keys.x, keys.y, children.x, children.y);
            sortPair(keys.z, keys.w, children.z, children.w);
            sortPair(keys.x, keys.z, children.x, children.z);
            sortPair(keys.y, keys.w, children.y, children.w);
            sortPair(keys.y, keys.z, children.y, children.z);
            if (keys.w != NO_CHILD) {
                stack[depth++] = children.w;
            }
            if (keys.z != NO_CHILD) {
                stack[depth++] = children.z;
            }
            if (keys.y != NO_CHILD) {
                stack[depth++] = children.y;
            }
            current = keys.x != NO_CHILD ? children.x : stack[--depth];
        }
        // These are not `else if`. Divergent threads run all three parts in each iteration anyway, so each thread
        // may as well advance in all of them.
        if (sceneHasInstances && current >= INSTANCE_CHILD && current != NO_CHILD) {
            vec3 localOrigin = origin;
            vec3 localDirection = direction;
            if (current == LEAVE_INSTANCE) {
                instance = NO_INSTANCE;
                current = stack[--depth];
            } else {
                instance = current & CHILD_PAYLOAD;
                instanceFlags = sceneInstances[instance].flags;
                localOrigin = transformPoint(sceneInstances[instance].meshFromWorld, origin);
                localDirection = transformVector(sceneInstances[instance].meshFromWorld, direction);
                stack[depth++] = LEAVE_INSTANCE;
                current = (instanceFlags & kind) == 0u ? sceneInstances[instance].root : stack[--depth];
            }
            ray = traversalRay(localOrigin, localDirection);
        }
        if (current >= LEAF_CHILD && current < INSTANCE_CHILD) {
            uint index = (current & CHILD_PAYLOAD) >> 2;
            Triangle triangle = sceneTriangles[index];
            // The leaf's next triangle, if it has one.
            current = (current & 3u) != 0u ? current + 3u : stack[--depth];
            float t;
            vec3 barycentrics;
            if (intersectTriangle(ray, triangle, hit.t, t, barycentrics)) {
                bool inInstance = sceneHasInstances && instance != NO_INSTANCE;
                uint flags = inInstance ? instanceFlags : triangle.flags;
                Hit found = Hit(t, index, instance);
                if (stopsRay(kind, flags, inInstance ? instance : triangle.instance, triangle.firstIndex, barycentrics,
                             t > lastLayer) &&
                    !((kind & CULLING_RAY) != 0u && isCulled(found, direction))) {
                    hit = found;
                    // Layers must be met in order, so only an opaque hit ends the search.
                    bool isLayer = sceneHasTransparency && (kind & LAYER_RAY) != 0u && (flags & TRANSPARENT) != 0u;
                    current = anyHit && !isLayer ? NO_CHILD : current;
                }
            }
        }
    }
    return hit;
}

#endif
