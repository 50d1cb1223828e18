// Reading the sun's shadow map. Declare `ShadowMapConstants map` and `texture2DArray mapTexels` first.
#ifndef AGLOW_VIEW_SHADOW_MAP_GLSL
#define AGLOW_VIEW_SHADOW_MAP_GLSL

// A surface in the space of one cascade.
struct Receiver {
    uint cascade; // map.count if none holds it.
    vec3 position;
    vec3 normal;
    float texel;
};

// Picks the first cascade that holds the whole disc of `radius` around a point, and in which that
// radius is at most `maxTexels`. Failing that, it picks the last that holds the point, which is `distance` from the
// eye.
Receiver receiverAt(vec3 position, vec3 normal, float radius, float distance, float maxTexels) {
    Receiver found = Receiver(map.count, vec3(0.0), vec3(0.0), 0.0);
    float depth = dot(position, map.forward);
    for (uint i = 0u; i < map.count; ++i) {
        if (distance > map.cascades[i].maxDistance || depth < map.cascades[i].minDepth ||
            depth > map.cascades[i].maxDepth) {
            continue;
        }
        mat3x4 axes = mat3x4(map.cascades[i].x, map.cascades[i].y, map.cascades[i].z);
        vec3 inMap = vec4(position, 1.0) * axes;
        vec3 margins = min(inMap - map.cascades[i].min, map.cascades[i].max - inMap);
        float texel = max(map.cascades[i].texel.x, map.cascades[i].texel.y);
        if (min(margins.x, min(margins.y, margins.z)) > 0.0) {
            found = Receiver(i, inMap, vec4(normal, 0.0) * axes, texel);
            if (min(margins.x, margins.y) > radius + texel && radius <= maxTexels * texel) {
                break;
            }
        }
    }
    return found;
}

// The first surface that the sun meets in a texel.
struct Blocker {
    float height;          // Above the receiver's plane.
    float lateralDistance; // From the receiver, across the light.
    float inPlane;         // The same along the plane, which is further where the light grazes.
};

// The receiver's plane is evaluated at the texel's centre (a receiver-plane bias), so a flat surface never shadows
// itself.
Blocker blockerAt(Receiver receiver, vec2 offset) {
    vec2 size = map.cascades[receiver.cascade].texel;
    vec2 texel = floor(clamp(receiver.position.xy + offset, map.cascades[receiver.cascade].min.xy + 0.5 * size,
                             map.cascades[receiver.cascade].max.xy - 0.5 * size) /
                       size);
    ivec3 coord = ivec3(ivec2(texel) & map.cascades[receiver.cascade].wrap, map.cascades[receiver.cascade].layer);
    float height = texelFetch(mapTexels, coord, 0).r * map.cascades[receiver.cascade].heightPerValue;
    vec3 toBlocker = vec3((texel + 0.5) * size, height) - receiver.position;
    bool isEmpty = height <= map.cascades[receiver.cascade].min.z;
    float lateralDistance = length(toBlocker.xy);
    float planeRise = dot(toBlocker.xy, receiver.normal.xy) / max(receiver.normal.z, 0.15);
    return Blocker(isEmpty ? 0.0 : dot(toBlocker, receiver.normal), lateralDistance,
                   length(vec2(lateralDistance, planeRise)));
}

#endif
