#ifndef AGLOW_SAMPLING_COLOR_GLSL
#define AGLOW_SAMPLING_COLOR_GLSL

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// Black for light that is NaN, infinite, negative, or so strong that a sum of it would overflow.
// Compares bits, because compilers may assume that floats are finite.
vec3 finiteOrBlack(vec3 light) {
    return all(lessThan(floatBitsToUint(light + 0.0), uvec3(floatBitsToUint(1e30)))) ? light : vec3(0.0);
}

#endif
