// Directions: how to draw them and how to store them.
#ifndef AGLOW_SAMPLING_SPHERE_GLSL
#define AGLOW_SAMPLING_SPHERE_GLSL

#include "aglow/shaders/detail/concentric.glsl"
#include "aglow/shaders/detail/octahedral.glsl"
#include "sampling/random.glsl"

const float PI = 3.14159265359;

// An orthonormal basis whose third column is `n` (Duff et al. 2017).
mat3 basisAround(vec3 n) {
    float side = n.z >= 0.0 ? 1.0 : -1.0;
    float a = -1.0 / (side + n.z);
    float b = n.x * n.y * a;
    return mat3(vec3(1.0 + side * n.x * n.x * a, side * b, -side * n.x), vec3(b, side + n.y * n.y * a, -n.y), n);
}

// From the sine and cosine of the polar angle, and the azimuth in whole turns.
vec3 aroundZ(float sine, float cosine, float turns) {
    return vec3(sine * cos(2.0 * PI * turns), sine * sin(2.0 * PI * turns), cosine);
}

// Uniform on the unit disc: pdf = 1 / pi. Here and below, `u` is uniform on the unit square.
vec2 discPoint(vec2 u) {
    return aroundZ(sqrt(u.x), 0.0, u.y).xy;
}

// pdf = 1 / (4 pi)
vec3 uniformDirection(vec2 u) {
    return aroundZ(2.0 * sqrt(u.x * (1.0 - u.x)), 1.0 - 2.0 * u.x, u.y);
}

// pdf = cos / pi
vec3 cosineDirection(vec3 normal, vec2 u) {
    return basisAround(normal) * aroundZ(sqrt(u.x), sqrt(1.0 - u.x), u.y);
}

// From the square between -1 and 1 to the unit disc, with areas kept.
vec2 concentricDiscPoint(vec2 inSquare) {
    return aglowConcentric(0.5 + 0.5 * inSquare);
}

// Its inverse.
vec2 concentricSquarePoint(vec2 onDisc) {
    vec2 size = abs(onDisc);
    float along = atan(min(size.x, size.y), max(max(size.x, size.y), 1e-20)) * (4.0 / PI);
    return sign(onDisc) * length(onDisc) * (size.x > size.y ? vec2(1.0, along) : vec2(along, 1.0));
}

// A uniform point of the unit disc gives a uniform direction in a cone: pdf = 1 / (2 pi versine). `versine` is 1 - cos
// of its half angle, which stays precise for a sun.
vec3 coneDirection(vec3 axis, float versine, vec2 onDisc) {
    float drop = dot(onDisc, onDisc) * versine;
    return basisAround(axis) * vec3(onDisc * sqrt(versine * (2.0 - drop)), 1.0 - drop);
}

// Point `i` of the spherical Fibonacci set of `count` points.
vec3 fibonacciDirection(uint i, uint count) {
    return uniformDirection(vec2((float(i) + 0.5) / float(count), goldenPoint(i, 0u)));
}

// Uniform over all rotations.
mat3 randomRotation(uint seed) {
    mat3 tilt = basisAround(uniformDirection(nextRandom2(seed)));
    vec3 turn = aroundZ(1.0, 0.0, nextRandom(seed));
    return tilt * mat3(turn, vec3(-turn.y, turn.x, 0.0), vec3(0.0, 0.0, 1.0));
}

// The equal-area octahedral map from the unit square to the sphere (Clarberg 2008).
vec3 equalAreaDirection(vec2 uv) {
    vec2 p = 2.0 * uv - 1.0;
    float inside = 1.0 - abs(p.x) - abs(p.y);
    float r = 1.0 - abs(inside);
    float angle = 0.25 * PI * (r > 0.0 ? (abs(p.y) - abs(p.x)) / r + 1.0 : 1.0);
    vec2 around = aglowSigns(p) * vec2(cos(angle), sin(angle)) * r * sqrt(2.0 - r * r);
    return vec3(around, (inside >= 0.0 ? 1.0 : -1.0) * (1.0 - r * r));
}

// Its inverse.
vec2 equalAreaUv(vec3 direction) {
    vec3 a = abs(direction);
    float r = length(a.xy) / sqrt(1.0 + a.z);
    float y = a.x + a.y > 0.0 ? r * atan(a.y, a.x) * (2.0 / PI) : 0.0;
    vec2 p = vec2(r - y, y);
    return 0.5 + 0.5 * aglowSigns(direction.xy) * (direction.z < 0.0 ? 1.0 - p.yx : p);
}

uint packDirection(vec3 direction) {
    return packSnorm2x16(aglowOctahedralPoint(direction));
}

vec3 unpackDirection(uint bits) {
    return aglowOctahedralDirection(unpackSnorm2x16(bits));
}

#endif
