// For the pass that reads the result: a pixel's light, from those texels around it that lie on its surface.
//
// The including shader defines DENOISE_BINDING, the binding of Denoiser::result.
#ifndef AGLOW_DENOISE_UPSAMPLE_GLSL
#define AGLOW_DENOISE_UPSAMPLE_GLSL

#include "denoise/texels.glsl"

// clang-format off
PASS_BINDING(DENOISE_BINDING) layout(std430) readonly buffer DenoisedTexels { uvec4 denoisedTexels[]; };
// clang-format on

// The light times the weight, and the weight. A texel that has had no samples has none.
vec4 weighted(Texel texel, float weight) {
    return hasLight(texel) ? weight * vec4(texel.light, 1.0) : vec4(0.0);
}

// A feature that is thinner than a texel may match none of its four. It takes what is nearby in space and faces most
// like it, from the 4 x 4 around it.
vec4 searchNearby(Pixel pixel, vec3 normal, ivec2 first) {
    vec3 gradient = heightGradient(pixel, normal);
    float texelsPerDepth = length(pixel.perDepth) / (float(screen.step) * pixel.footprint);
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < 16; ++i) {
        ivec2 coord = clamp(first + ivec2(i & 3, i >> 2) - 1, ivec2(0), texelCount() - 1);
        Texel texel = unpackTexel(denoisedTexels[gridIndex(coord, texelCount())]);
        float height = dot(gradient, vec3(pixelOfTexel(coord) - pixel.coord, texel.depth - pixel.depth));
        float away = (texel.depth - pixel.depth) * texelsPerDepth / SEARCH_DEPTH;
        float facing = 0.5 + 0.5 * dot(normal, texel.normal);
        float loose = 0.01 * facing * facing * facing * facing / (1.0 + away * away * away * away);
        sum += weighted(texel, bilateralWeight(dot(normal, texel.normal), height) + loose);
    }
    return sum;
}

// Returns false if no texel is anywhere near the pixel's surface.
bool upsample(Pixel pixel, vec3 normal, out vec3 light) {
    vec2 inTexels = (vec2(pixel.coord) + 0.5) / float(screen.step) - 0.499;
    ivec2 first = ivec2(floor(inTexels));
    vec3 gradient = heightGradient(pixel, normal);
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 coord = clamp(first + ivec2(i & 1, i >> 1), ivec2(0), texelCount() - 1);
        Texel texel = unpackTexel(denoisedTexels[gridIndex(coord, texelCount())]);
        vec2 bilinear = mix(1.0 - fract(inTexels), fract(inTexels), vec2(i & 1, i >> 1));
        float height = dot(gradient, vec3(pixelOfTexel(coord) - pixel.coord, texel.depth - pixel.depth));
        // The constant lets a texel count whose bilinear weight is 0, if it is the only one that matches.
        sum += weighted(texel, (bilinear.x * bilinear.y + (screen.step > 1 ? 0.03 : 0.0)) *
                                   bilateralWeight(dot(normal, texel.normal), height));
    }
    if (sum.a < MIN_UPSAMPLE_MATCH) {
        sum = searchNearby(pixel, normal, first);
    }
    light = sum.rgb / max(sum.a, 1e-10);
    return sum.a > 1e-6;
}

#endif
