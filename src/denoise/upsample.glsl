// For the pass that reads the result: a pixel's light, from those texels around it that lie on its surface.
//
// The including shader defines DENOISE_BINDING, the binding of Denoiser::result. With known light it also defines
// DENOISE_KNOWN_BINDING, and DENOISE_SECOND_BINDING for the same two buffers of a second denoiser.
// DENOISE_SPECULAR_BINDING is the result of a third one, without known light.
#ifndef AGLOW_DENOISE_UPSAMPLE_GLSL
#define AGLOW_DENOISE_UPSAMPLE_GLSL

#include "denoise/known_light.glsl"

const uint FIRST_DENOISER = 0u;
const uint SECOND_DENOISER = 1u;
const uint SPECULAR_DENOISER = 2u;

// clang-format off
PASS_BINDING(DENOISE_BINDING) layout(std430) readonly buffer DenoisedTexels { uvec4 denoisedTexels[]; };
#ifdef DENOISE_KNOWN_BINDING
PASS_BINDING(DENOISE_KNOWN_BINDING) layout(std430) readonly buffer KnownLights { uvec2 knownLights[]; };
PASS_BINDING(DENOISE_SECOND_BINDING) layout(std430) readonly buffer SecondTexels { uvec4 secondTexels[]; };
PASS_BINDING(DENOISE_SECOND_BINDING + 1) layout(std430) readonly buffer SecondKnown { uvec2 secondKnownLights[]; };
PASS_BINDING(DENOISE_SPECULAR_BINDING) layout(std430) readonly buffer SpecularTexels { uvec4 specularTexels[]; };
#endif
// clang-format on

// With known light, its light is the rest that goes with the label of the pixel's own texel.
Texel denoisedTexel(ivec2 coord, Pixel pixel, uint denoiser) {
    uint index = gridIndex(coord, texelCount());
#ifdef DENOISE_KNOWN_BINDING
    if (denoiser == SPECULAR_DENOISER) {
        return unpackTexel(specularTexels[index]);
    }
    uint own = gridIndex(pixel.coord / screen.step, texelCount());
    bool isFirst = denoiser == FIRST_DENOISER;
    Texel texel = unpackTexel(isFirst ? denoisedTexels[index] : secondTexels[index]);
    texel.light += restOffset(unpackKnownLight(isFirst ? knownLights[own] : secondKnownLights[own]),
                              unpackKnownLight(isFirst ? knownLights[index] : secondKnownLights[index]));
    return texel;
#else
    return unpackTexel(denoisedTexels[index]);
#endif
}

// The light times the weight, and the weight. A texel that has had no samples has none.
vec4 weighted(Texel texel, float weight) {
    return hasLight(texel) ? weight * vec4(texel.light, 1.0) : vec4(0.0);
}

// A feature that is thinner than a texel may match none of its four. It takes what is nearby in space and faces most
// like it, from the 4 x 4 around it.
vec4 searchNearby(Pixel pixel, vec3 normal, ivec2 first, uint denoiser) {
    vec3 gradient = heightGradient(pixel, normal);
    float texelsPerDepth = length(pixel.perDepth) / (float(screen.step) * pixel.footprint);
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < 16; ++i) {
        ivec2 coord = clamp(first + ivec2(i & 3, i >> 2) - 1, ivec2(0), texelCount() - 1);
        Texel texel = denoisedTexel(coord, pixel, denoiser);
        float height = dot(gradient, vec3(pixelOfTexel(coord) - pixel.coord, texel.depth - pixel.depth));
        float away = (texel.depth - pixel.depth) * texelsPerDepth / SEARCH_DEPTH;
        float facing = 0.5 + 0.5 * dot(normal, texel.normal);
        float loose = 0.01 * facing * facing * facing * facing / (1.0 + away * away * away * away);
        sum += weighted(texel, bilateralWeight(dot(normal, texel.normal), height) + loose);
    }
    return sum;
}

vec2 positionInTexels(Pixel pixel) {
    return (vec2(pixel.coord) + 0.5) / float(screen.step) - 0.499;
}

// Of the 2 x 2 that a pixel mixes.
ivec2 firstTexelAround(Pixel pixel) {
    return ivec2(floor(positionInTexels(pixel)));
}

struct Upsampled {
    vec3 light;
    float hitDistance; // Of the texel that matches best.
    bool isFound;      // False if no texel is anywhere near the pixel's surface.
    bool isInterior;   // All four texels lie on its surface.
};

Upsampled upsample(Pixel pixel, vec3 normal, uint denoiser) {
    vec2 inTexels = positionInTexels(pixel);
    ivec2 first = firstTexelAround(pixel);
    float worstMatch = 1.0;
    vec2 best = vec2(0.0); // A match, and its hit distance.
    vec3 gradient = heightGradient(pixel, normal);
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 coord = clamp(first + ivec2(i & 1, i >> 1), ivec2(0), texelCount() - 1);
        Texel texel = denoisedTexel(coord, pixel, denoiser);
        vec2 bilinear = mix(1.0 - fract(inTexels), fract(inTexels), vec2(i & 1, i >> 1));
        float height = dot(gradient, vec3(pixelOfTexel(coord) - pixel.coord, texel.depth - pixel.depth));
        float match = bilateralWeight(dot(normal, texel.normal), height);
        worstMatch = min(worstMatch, match);
        best = match > best.x ? vec2(match, texel.hitDistance) : best;
        // The constant lets a texel count whose bilinear weight is 0, if it is the only one that matches.
        sum += weighted(texel, (bilinear.x * bilinear.y + (screen.step > 1 ? 0.03 : 0.0)) * match);
    }
    if (sum.a < MIN_UPSAMPLE_MATCH) {
        sum = searchNearby(pixel, normal, first, denoiser);
    }
    return Upsampled(max(sum.rgb, 0.0) / max(sum.a, 1e-10), best.y, sum.a > 1e-6, worstMatch > 0.5);
}

#endif
