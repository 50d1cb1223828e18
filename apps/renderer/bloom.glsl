// Reads a level of the bloom's pyramid. Declare it first, as the image `level`.
#ifndef AGLOW_RENDERER_BLOOM_GLSL
#define AGLOW_RENDERER_BLOOM_GLSL

// The picture is mirrored at its edges, so that no light is lost there.
ivec2 mirrored(ivec2 texel, ivec2 size) {
    texel = max(texel, -1 - texel);
    return max(min(texel, 2 * size - 1 - texel), 0);
}

// The value at `pixel` of an image of `size` that covers the same area. The filter is the cubic B-spline, which is
// smooth enough to hide the texels even around the sun.
vec3 magnified(ivec2 pixel, ivec2 size) {
    ivec2 coarseSize = textureSize(level, 0);
    vec2 texel = (vec2(pixel) + 0.5) * vec2(coarseSize) / vec2(size) - 0.5;
    vec2 t = fract(texel);
    vec2 s = 1.0 - t;
    vec2 weights[4] = {s * s * s / 6.0, 2.0 / 3.0 - t * t * (1.0 - 0.5 * t), 2.0 / 3.0 - s * s * (1.0 - 0.5 * s),
                       t * t * t / 6.0};
    vec3 sum = vec3(0.0);
    [[unroll]] for (int i = 0; i < 16; ++i) {
        ivec2 tap = mirrored(ivec2(floor(texel)) + ivec2(i % 4, i / 4) - 1, coarseSize);
        sum += weights[i % 4].x * weights[i / 4].y * texelFetch(level, tap, 0).rgb;
    }
    return sum;
}

#endif
