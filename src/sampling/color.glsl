#ifndef AGLOW_SAMPLING_COLOR_GLSL
#define AGLOW_SAMPLING_COLOR_GLSL

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// Black for light that is NaN, infinite, negative, or so strong that a sum of it would overflow.
// Compares bits, because compilers may assume that floats are finite, and may ignore the sign of a zero.
// A channel of -0 comes back as +0, so that the bits of the result sort as its values do.
vec3 finiteOrBlack(vec3 light) {
    uvec3 bits = floatBitsToUint(light);
    bits = mix(bits, uvec3(0u), equal(bits, uvec3(0x80000000u)));
    return all(lessThan(bits, uvec3(floatBitsToUint(1e30)))) ? uintBitsToFloat(bits) : vec3(0.0);
}

vec3 linearFromSrgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 srgbFromLinear(vec3 c) {
    return mix(12.92 * c, 1.055 * pow(max(c, 1e-9), vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

#endif
