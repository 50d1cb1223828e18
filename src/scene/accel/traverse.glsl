// Software traversal of the two-level BVH. Part of trace.glsl.
//
// One loop and one stack serve the TLAS and every BLAS. It is based on:
// - Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection".
// - Ize 2013, "Robust BVH Ray Traversal".
// - Aila and Laine 2009, "Understanding the Efficiency of Ray Traversal on GPUs": the "if-if" loop.
#ifndef AGLOW_SCENE_ACCEL_TRAVERSE_GLSL
#define AGLOW_SCENE_ACCEL_TRAVERSE_GLSL

const float BOX_TOLERANCE = 1.000001; // Covers the rounding of the box test and the triangle test (Ize 2013).

// A ray in the space of the BVH that it is traversing, with what the box and triangle tests precompute.
struct TraversalRay {
    vec3 origin;
    vec3 inverseDirection;
    vec3 nearBias; // t = plane * inverseDirection + bias. This one makes t err short,
    vec3 farBias;  // and this one long.
    uvec3 nearRow; // For each axis, the row of a node that holds the planes which the ray meets first.
    // From an offset to the ray's own space, as `offset * shear`. The ray is the Z axis there, and Z counts its t.
    mat3 shear;
};

// Rotates the components so that the last goes back to `axis`.
vec3 withAxisRestored(vec3 v, uint axis) {
    return axis == 0u ? v.zxy : axis == 1u ? v.yzx : v;
}

TraversalRay traversalRay(vec3 origin, vec3 direction) {
    vec3 size = abs(direction);
    bvec3 backward = lessThan(direction, vec3(0.0));
    TraversalRay ray;
    ray.origin = origin;
    uint axis = size.x > max(size.y, size.z) ? 0u : size.y > size.z ? 1u : 2u; // The direction's longest.
    vec3 axisLast = axis == 0u ? direction.yzx : axis == 1u ? direction.zxy : direction;
    vec3 slopes = vec3(-axisLast.xy, 1.0) / axisLast.z;
    ray.shear = mat3(withAxisRestored(vec3(1.0, 0.0, slopes.x), axis), withAxisRestored(vec3(0.0, 1.0, slopes.y), axis),
                     withAxisRestored(vec3(0.0, 0.0, slopes.z), axis));
    ray.inverseDirection = mix(vec3(1.0), vec3(-1.0), backward) / max(size, 1e-15 * abs(axisLast.z));
    vec3 bias = -origin * ray.inverseDirection;
    vec3 roundingError = abs(bias) * 2.4e-7;
    ray.nearBias = bias - roundingError;
    ray.farBias = bias + roundingError;
    ray.nearRow = uvec3(0u, 2u, 4u) + uvec3(backward);
    return ray;
}

// Where a ray meets the four planes in a row of a node. A node is read by rows, so that a ray can pick its near and far
// planes by address. The result is the floats' bits. Those sort like the floats wherever they are positive, and recent
// GPUs take the least of three integers in one instruction.
ivec4 distancesTo(uint nodeRow, float inverseDirection, float bias) {
    return floatBitsToInt(fma(uintBitsToFloat(sceneNodeRow(nodeRow)), vec4(inverseDirection), vec4(bias)));
}

// The slab test, for a node's four boxes at once. It returns keys that sort them into the order in which to visit them,
// with NO_CHILD for a miss. The nearest comes first. If any hit will do, the farthest does: such a ray leaves a
// surface, so the boxes around its origin seldom stop it.
uvec4 intersectBoxes(TraversalRay ray, uint firstRow, float limit, const bool anyHit) {
    uvec3 near = firstRow + ray.nearRow;
    uvec3 far = near ^ 1u;
    ivec4 enter = max(distancesTo(near.x, ray.inverseDirection.x, ray.nearBias.x),
                      distancesTo(near.y, ray.inverseDirection.y, ray.nearBias.y));
    enter = max(max(enter, distancesTo(near.z, ray.inverseDirection.z, ray.nearBias.z)), floatBitsToInt(1e-30));
    ivec4 leave = min(distancesTo(far.x, ray.inverseDirection.x, ray.farBias.x),
                      distancesTo(far.y, ray.inverseDirection.y, ray.farBias.y));
    leave = min(min(leave, distancesTo(far.z, ray.inverseDirection.z, ray.farBias.z)), floatBitsToInt(limit));
    bvec4 isHit = lessThanEqual(intBitsToFloat(enter), intBitsToFloat(leave) * BOX_TOLERANCE);
    return mix(uvec4(NO_CHILD), uvec4(anyHit ? ~leave : enter), isHit);
}

// The XY of `offset * shear`. It is spelt out, so that a vertex rounds alike in every triangle that shares it.
vec2 acrossRay(TraversalRay ray, vec3 offset) {
    mat3x2 rows = transpose(mat2x3(ray.shear));
    return fma(offset.xx, rows[0], fma(offset.yy, rows[1], offset.z * rows[2]));
}

// The edge function is from.x to.y - from.y to.x, and this returns its two products. The triangles that share an edge
// get the same two, swapped, so no ray slips between them if we compare the products. Their difference would not do:
// a compiler may fuse it with either product, which rounds differently. Forbidding that is very slow under Metal.
vec2 edgeProducts(vec2 from, vec2 to) {
    return from * to.yx;
}

// Whether a triangle's three edge functions have one sign, and are not all 0.
bool isInside(vec2 first, vec2 second, vec2 third) {
    vec3 left = vec3(first.x, second.x, third.x);
    vec3 right = vec3(first.y, second.y, third.y);
    return all(greaterThanEqual(left, right)) != all(lessThanEqual(left, right));
}

struct QuadCrossing {
    bvec2 isInside; // Whether the ray's line passes through each of the two triangles.
    float t;        // To the first of those.
    vec3 barycentrics;
};

QuadCrossing intersectQuad(TraversalRay ray, mat4x3 corners, bool skipsFirst) {
    mat4x3 offsets = corners - mat4x3(ray.origin, ray.origin, ray.origin, ray.origin);
    vec2 a = acrossRay(ray, offsets[0]);
    vec2 b = acrossRay(ray, offsets[1]);
    vec2 c = acrossRay(ray, offsets[2]);
    vec2 d = acrossRay(ray, offsets[3]);
    vec2 ac = edgeProducts(a, c);
    vec2 cb = edgeProducts(c, b);
    vec2 ba = edgeProducts(b, a);
    vec2 ad = edgeProducts(a, d);
    vec2 dc = edgeProducts(d, c);
    bvec2 inside = bvec2(!skipsFirst && isInside(cb, ac, ba), isInside(ad, ac.yx, dc));
    QuadCrossing crossing = QuadCrossing(inside, 0.0, vec3(0.0));
    [[dont_flatten]] if (any(inside)) {
        vec3 edges =
            abs(inside.x ? vec3(cb.x - cb.y, ac.x - ac.y, ba.x - ba.y) : vec3(ad.x - ad.y, ac.x - ac.y, dc.x - dc.y));
        crossing.barycentrics = edges / (edges.x + edges.y + edges.z);
        vec4 depths = ray.shear[2] * offsets;
        crossing.t = dot(crossing.barycentrics, inside.x ? depths.xyz : depths.zwx);
    }
    return crossing;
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

// A shader may have several inlined copies of the loop below. A local stack would take scratch memory for each of them.
uint traversalStack[TRACE_STACK];
// The same for Stack::culls. Each entry also holds the bits of the distance at which the ray enters that child.
uvec2 cullingStack[TRACE_STACK];

struct Stack {
    uint depth;
    // Whether it skips the children that lie beyond a hit which was found after they were pushed. That spares a tenth
    // of the steps. It pays only where the threads pop together.
    bool culls;
};

void push(inout Stack stack, uint child, uint entryBits) {
    if (stack.culls) {
        cullingStack[stack.depth++] = uvec2(child, entryBits);
    } else {
        traversalStack[stack.depth++] = child;
    }
}

uint pop(inout Stack stack, float limit) {
    uvec2 top;
    if (stack.culls) {
        do {
            top = cullingStack[--stack.depth];
        } while (uintBitsToFloat(top.y) > limit * BOX_TOLERANCE);
    } else {
        top.x = traversalStack[--stack.depth];
    }
    return top.x;
}

// Returns the child to visit next, and leaves the others that the ray meets on the stack.
uint visitNode(TraversalRay ray, uint node, float limit, const bool anyHit, inout Stack stack) {
    uvec4 keys = intersectBoxes(ray, node * ROWS_PER_NODE, limit, anyHit);
    uvec4 children = sceneNodeRow(node * ROWS_PER_NODE + CHILDREN_ROW);
    // A sorting network. If any hit will do, only the first place pays for its steps.
    sortPair(keys.x, keys.y, children.x, children.y);
    sortPair(keys.z, keys.w, children.z, children.w);
    sortPair(keys.x, keys.z, children.x, children.z);
    if (!anyHit) {
        sortPair(keys.y, keys.w, children.y, children.w);
        sortPair(keys.y, keys.z, children.y, children.z);
    }
    if (keys.w != NO_CHILD) {
        push(stack, children.w, keys.w);
    }
    if (keys.z != NO_CHILD) {
        push(stack, children.z, keys.z);
    }
    if (keys.y != NO_CHILD) {
        push(stack, children.y, keys.y);
    }
    return keys.x != NO_CHILD ? children.x : pop(stack, limit);
}

Hit traverse(vec3 origin, vec3 direction, float limit, uint kind, const bool anyHit, float lastLayer) {
    Hit hit = Hit(limit, NO_TRIANGLE, NO_INSTANCE);
    TraversalRay ray = traversalRay(origin - staticAnchor, direction);
    bool skipsFirst = false; // The current quad's first triangle has been dealt with.
    uint instance = NO_INSTANCE;
    uint instanceFlags = 0u;

    Stack stack = Stack(0u, RAYS_ARE_COHERENT && !anyHit);
    push(stack, NO_CHILD, 0u);
    uint current = scene.staticRoot;
    if (sceneHasInstances && scene.tlasRoot != NO_CHILD) {
        if (current == NO_CHILD) {
            current = scene.tlasRoot;
        } else {
            push(stack, scene.tlasRoot, 0u);
            if (staticAnchor != vec3(0.0)) {
                push(stack, LEAVE_INSTANCE, 0u);
            }
        }
    }

    while (current != NO_CHILD) {
        if (sceneHasInstances && current >= INSTANCE_CHILD) {
            vec3 localOrigin = origin;
            vec3 localDirection = direction;
            if (current == LEAVE_INSTANCE) {
                instance = NO_INSTANCE;
                current = pop(stack, hit.t);
            } else {
                instance = current & CHILD_PAYLOAD;
                instanceFlags = sceneInstances[instance].flags;
                localOrigin = transformPoint(sceneInstances[instance].meshFromWorld, origin);
                localDirection = transformVector(sceneInstances[instance].meshFromWorld, direction);
                push(stack, LEAVE_INSTANCE, 0u);
                current = (instanceFlags & kind) == 0u ? sceneInstances[instance].root : pop(stack, hit.t);
            }
            ray = traversalRay(localOrigin, localDirection);
        }
        // The inner loop stays within one tree. So the threads enter and leave instances together, and a ray that meets
        // none pays nothing for them here.
        do {
            if (current < LEAF_CHILD) {
                current = visitNode(ray, current, hit.t, anyHit, stack);
            }
            // Most steps are through nodes, so a second one spares some turns of the loop. Divergent rays lose by it.
            if (RAYS_ARE_COHERENT && current < LEAF_CHILD) {
                current = visitNode(ray, current, hit.t, anyHit, stack);
            }
            // This is no `else if`. Divergent threads run both parts in each iteration anyway, so each thread may as
            // well advance in both.
            if (current >= LEAF_CHILD && current < INSTANCE_CHILD) {
                uint quad = (current & CHILD_PAYLOAD) >> 2;
                uvec4 a = sceneQuadRow(ROWS_PER_QUAD * quad);
                uvec4 b = sceneQuadRow(ROWS_PER_QUAD * quad + 1u);
                uvec4 c = sceneQuadRow(ROWS_PER_QUAD * quad + 2u);
                uvec4 d = sceneQuadRow(ROWS_PER_QUAD * quad + 3u);
                QuadCrossing crossing =
                    intersectQuad(ray, mat4x3(cornerIn(a), cornerIn(b), cornerIn(c), cornerIn(d)), skipsFirst);
                // A ray that passes through both triangles of a folded quad comes back for the second. Any other goes
                // on to the leaf's next quad, if it has one.
                skipsFirst = all(crossing.isInside);
                if (!skipsFirst) {
                    current = (current & 3u) != 0u ? current + 3u : pop(stack, hit.t);
                }
                if (any(crossing.isInside) && crossing.t > 0.0 && crossing.t < hit.t) {
                    uint second = crossing.isInside.x ? 0u : 1u;
                    bool isMerged = !sceneHasInstances || c.w != NO_INSTANCE;
                    uint flags = isMerged ? b.w : instanceFlags;
                    Hit found = Hit(crossing.t, 2u * quad + second, instance);
                    if (stopsRay(kind, flags, isMerged ? c.w : instance, 2u * a.w + second, crossing.barycentrics,
                                 crossing.t > lastLayer) &&
                        !((kind & CULLING_RAY) != 0u && isCulled(found, direction))) {
                        hit = found;
                        // Layers must be met in order, so only an opaque hit ends the search.
                        bool isLayer = sceneHasTransparency && (kind & LAYER_RAY) != 0u && (flags & TRANSPARENT) != 0u;
                        current = anyHit && !isLayer ? NO_CHILD : current;
                    }
                }
            }
        } while (current < INSTANCE_CHILD);
    }
    return hit;
}

#endif
