// The denoiser's grid of texels, and how surely two of them lie on one surface.
#ifndef AGLOW_DENOISE_TEXELS_GLSL
#define AGLOW_DENOISE_TEXELS_GLSL

#include "denoise/records.h"
#include "sampling/color.glsl"
#include "sampling/random.glsl"
#include "view/screen.glsl"

ivec2 texelCount() {
    return screen.reducedSize;
}

// Of blocks or of tiles.
ivec2 squareCount(int side) {
    return (texelCount() + side - 1) / side;
}

bool isInGrid(ivec2 coord, ivec2 count) {
    return all(lessThan(uvec2(coord), uvec2(count)));
}

uint gridIndex(ivec2 coord, ivec2 count) {
    return uint(coord.y * count.x + coord.x);
}

// The pixel whose surface a texel has. Neighbours take different rows and columns of their squares, as on a rotated
// grid, so that a line one pixel wide is never missed for its whole length.
ivec2 pixelOfTexel(ivec2 texel, int step, ivec2 size) {
    return min(step * texel + step / 4 + (texel.yx & 1) * min((step + 1) / 2, step - 1), size - 1);
}

ivec2 pixelOfTexel(ivec2 texel) {
    return pixelOfTexel(texel, screen.step, screen.size);
}

// The square of the largest channel. It is capped, so that sums of it stay finite.
float squaredSize(vec3 light) {
    float size = min(largest(abs(light)), 1e16);
    return size * size;
}

// Unsigned floats of 16 bits, with a full float's exponent.
uvec3 toShortFloats(vec3 values) {
    return floatBitsToUint(abs(values)) + 0x4000u >> 15;
}

vec3 fromShortFloats(uvec3 bits) {
    return uintBitsToFloat(bits << 15);
}

// A texel as the spatial filter reads and writes it.
struct Texel {
    vec3 light;
    float deviation;   // The standard deviation of the light's largest channel. NO_LIGHT until it has had a sample.
    float hitDistance; // Mapped to 0 to 1. It shows creases and contacts with far less noise than the light does.
    float depth;
    vec3 normal; // 0 for the sky, and so like no other.
};

const float NO_LIGHT = 1e37;

bool hasLight(Texel texel) {
    return texel.deviation < 0.5 * NO_LIGHT;
}

bool isSurface(uvec4 packed) {
    return packed.w << 8 != 0u;
}

uvec4 packTexel(Texel texel) {
    uvec3 light = toShortFloats(texel.light);
    return uvec4(uvec2(light.r << 16 | light.g, light.b << 16 | toShortFloats(vec3(texel.deviation)).x),
                 floatBitsToUint(texel.depth), packSnorm4x8(vec4(texel.normal, 2.0 * texel.hitDistance - 1.0)));
}

Texel unpackTexel(uvec4 packed) {
    // It spares the filter the clamps of unpackSnorm4x8, which no packed value needs.
    int bytes = int(packed.w);
    vec4 normal =
        vec4(bitfieldExtract(bytes, 0, 8), bitfieldExtract(bytes, 8, 8), bitfieldExtract(bytes, 16, 8), bytes >> 24) /
        127.0;
    return Texel(fromShortFloats(uvec3(packed.x >> 16, packed.x & 0xFFFFu, packed.y >> 16)),
                 fromShortFloats(uvec3(packed.y & 0xFFFFu)).x, 0.5 + 0.5 * normal.w, uintBitsToFloat(packed.z),
                 normal.xyz);
}

// From 0 to 1. `height` is the other point's above the tangent plane, in units of the most that is tolerated.
float bilateralWeight(float cosine, float height) {
    return clamp((cosine - OTHER_NORMAL_COSINE) / (SAME_NORMAL_COSINE - OTHER_NORMAL_COSINE), 0.0, 1.0) *
           clamp(2.0 - 2.0 * abs(height), 0.0, 1.0);
}

// Depth is linear across a plane. So the height of another pixel's point above this one's tangent plane is, to first
// order, the dot product of this and their difference in (x, y, depth). It is in texels' widths.
vec3 heightGradient(Pixel pixel, vec3 normal) {
    return normal * mat3(pixel.perX, pixel.perY, pixel.perDepth) / (float(screen.step) * pixel.footprint);
}

#endif
