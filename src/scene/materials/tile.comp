#version 460
// One level of a tile of the atlas, as bytes: from the application's texture, or from the level before.
#include "gpu/pass.glsl"

#include "sampling/color.glsl"
#include "scene/records.h"

THREADS(8, 8);
CONSTANTS(TileConstants tile);
READS_IMAGE(0, source);
PASS_BINDING(1) uniform sampler linear;
WRITES(2, uint texels[]);

const float MAX_TAPS = 4.0; // A side. The application's own levels do the rest.

vec4 decoded(uint bytes) {
    vec4 c = unpackUnorm4x8(bytes);
    return tile.isData != 0u ? c : vec4(linearFromSrgb(c.rgb), c.a);
}

uint encoded(vec4 color) {
    return packUnorm4x8(tile.isData != 0u ? color : vec4(srgbFromLinear(color.rgb), color.a));
}

// Texels are summed in this form. Where all of them are holes, the small constant keeps their colour.
vec4 weighted(vec4 texel) {
    return tile.hasCoverage != 0u ? vec4(texel.rgb * (texel.a + 1e-4), texel.a) : texel;
}

vec4 unweighted(vec4 mean) {
    return tile.hasCoverage != 0u ? vec4(mean.rgb / (mean.a + 1e-4), mean.a) : mean;
}

// A sampler would mix the sRGB values themselves, which darkens every edge.
vec4 filteredAfterDecoding(vec2 uv, float wantedLevel) {
    int level = min(int(wantedLevel + 0.5), textureQueryLevels(sampler2D(source, linear)) - 1);
    ivec2 size = textureSize(sampler2D(source, linear), level);
    vec2 at = uv * vec2(size) - 0.5;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; ++i) {
        vec2 corner = floor(at) + vec2(i % 2, i / 2);
        vec2 weights = 1.0 - abs(corner - at);
        vec4 texel = texelFetch(sampler2D(source, linear), clamp(ivec2(corner), ivec2(0), size - 1), level);
        sum += weights.x * weights.y * vec4(linearFromSrgb(texel.rgb), texel.a);
    }
    return sum;
}

vec4 resampled(uvec2 coord) {
    vec2 shrinking = vec2(tile.sourceSize) / float(tile.size);
    uvec2 taps = uvec2(min(ceil(shrinking), MAX_TAPS));
    float level = log2(max(max(shrinking.x, shrinking.y) / MAX_TAPS, 1.0));
    vec4 sum = vec4(0.0);
    for (uint tap = 0u; tap < taps.x * taps.y; ++tap) {
        vec2 uv = (vec2(coord * taps + uvec2(tap % taps.x, tap / taps.x)) + 0.5) / vec2(taps * tile.size);
        sum += weighted(tile.isSrgbInUnorm != 0u ? filteredAfterDecoding(uv, level)
                                                 : textureLod(sampler2D(source, linear), uv, level));
    }
    return sum / float(taps.x * taps.y);
}

vec4 downsampled(uvec2 coord) {
    uint row = 2u * tile.size;
    uint first = tile.first - row * row + 2u * (coord.y * row + coord.x);
    return 0.25 * (weighted(decoded(texels[first])) + weighted(decoded(texels[first + 1u])) +
                   weighted(decoded(texels[first + row])) + weighted(decoded(texels[first + row + 1u])));
}

void main() {
    uvec2 coord = gl_GlobalInvocationID.xy;
    if (max(coord.x, coord.y) < tile.size) {
        texels[tile.first + coord.y * tile.size + coord.x] =
            encoded(unweighted(tile.sourceSize.x != 0u ? resampled(coord) : downsampled(coord)));
    }
}
