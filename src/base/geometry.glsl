// Planes and boxes. A plane is its unit normal n, with -dot(n, p) in W for any point p on it.
#ifndef AGLOW_BASE_GEOMETRY_GLSL
#define AGLOW_BASE_GEOMETRY_GLSL

vec4 planeThrough(vec3 point, vec3 normal) {
    return vec4(normal, -dot(normal, point));
}

// The plane of a ray's hit at the distance `t`, relative to the ray's origin.
vec4 planeAlongRay(vec3 direction, float t, vec3 normal) {
    return vec4(normal, -t * dot(normal, direction));
}

// Positive on the side that the normal points to.
float signedDistance(vec4 plane, vec3 point) {
    return dot(plane, vec4(point, 1.0));
}

// How far a cube of side 1 reaches from its centre along a unit vector. A plane cuts it if it passes nearer than that.
float unitCubeReach(vec3 direction) {
    return 0.5 * dot(abs(direction), vec3(1.0));
}

// 0 inside the box.
float squaredDistanceToBox(vec3 point, vec3 boxMin, vec3 boxMax) {
    vec3 outside = max(max(boxMin - point, point - boxMax), 0.0);
    return dot(outside, outside);
}

#endif
