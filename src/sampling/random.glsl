// Hashes and sequences. All are functions of their arguments alone, so a frame can be repeated exactly.
#ifndef AGLOW_SAMPLING_RANDOM_GLSL
#define AGLOW_SAMPLING_RANDOM_GLSL

#include "aglow/shaders/detail/hash.glsl"

uint hash(uint x) {
    return aglowHash(x);
}

uint hash(uint a, uint b) {
    return hash(hash(a + 0x9E3779B9u) + b);
}

uint hash(uint a, uint b, uint c) {
    return hash(hash(a, b) + c);
}

// Keeps a sample below 1, which rounding may otherwise reach.
const float ONE_MINUS_EPSILON = 0.9999999;

// In [0, 1).
float unitFloat(uint bits) {
    return float(bits >> 8) * (1.0 / 16777216.0);
}

float nextRandom(inout uint state) {
    state += 0x9E3779B9u;
    return unitFloat(hash(state));
}

vec2 nextRandom2(inout uint state) {
    float x = nextRandom(state);
    return vec2(x, nextRandom(state));
}

vec3 nextRandom3(inout uint state) {
    vec2 xy = nextRandom2(state);
    return vec3(xy, nextRandom(state));
}

// The point at `u`, from 0 to 1, within stratum `i` of `count` that divide [0, 1) evenly.
float stratifiedPoint(uint i, uint count, float u) {
    return min((float(i) + u) / float(count), ONE_MINUS_EPSILON);
}

// The golden-ratio sequence. Consecutive points lie far apart, so any run of them is well stratified.
float goldenPoint(uint n, uint key) {
    return unitFloat(2654435769u * n + key);
}

// Roberts' R2 sequence, in wrapping integers so that it never loses precision.
vec2 r2Point(uint n, uint key) {
    return vec2(unitFloat(3242174889u * n + key), unitFloat(2447445414u * n + hash(key)));
}

// Point `i` of a Fibonacci lattice of `count`, shifted on the torus.
vec2 latticePoint(uint i, uint count, vec2 shift) {
    return fract(vec2(float(i) / float(count), goldenPoint(i, 0u)) + shift);
}

#endif
