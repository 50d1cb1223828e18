// Vertex attributes and textures at a point of a triangle.
#ifndef AGLOW_SCENE_MATERIALS_MATERIAL_GLSL
#define AGLOW_SCENE_MATERIALS_MATERIAL_GLSL

#include "scene/bindings.glsl"

struct Attributes {
    vec3 normal; // In mesh space, not normalised; 0 if the mesh has none.
    vec2 uv;
    vec4 color;
    float uvArea; // Of the whole triangle, doubled.
};

vec3 unpackNormal(uint bits) {
    return vec3(bitfieldExtract(int(bits), 0, 10), bitfieldExtract(int(bits), 10, 10),
                bitfieldExtract(int(bits), 20, 10));
}

vec4 unpackColor(uint bits) {
    vec4 stored = unpackUnorm4x8(bits);
    return vec4(stored.rgb * stored.rgb, stored.a);
}

Attributes attributesAt(uint indices, uint vertexStep, vec3 weights) {
    uvec3 corners = sceneCorners(indices) + vertexStep;
    Vertex a = sceneVertex(corners.x);
    Vertex b = sceneVertex(corners.y);
    Vertex c = sceneVertex(corners.z);
    return Attributes(mat3(unpackNormal(a.normal), unpackNormal(b.normal), unpackNormal(c.normal)) * weights,
                      mat3x2(a.uv, b.uv, c.uv) * weights,
                      mat3x4(unpackColor(a.color), unpackColor(b.color), unpackColor(c.color)) * weights,
                      abs(determinant(mat2(b.uv - a.uv, c.uv - a.uv))));
}

float wrapped(float u, uint mode) {
    float mirrored = 1.0 - abs(1.0 - 2.0 * fract(0.5 * u));
    return mode == WRAP_REPEAT ? fract(u) : mode == WRAP_MIRROR ? mirrored : u;
}

// For a tile that holds each of its texture's texels as a block: the point at which the sampler's bilinear filter gives
// what the texture's own filter gives at `uv`. It lies between the centres of the two texels where two blocks meet.
vec2 betweenBlocks(TextureRecord tile, vec2 blocks, vec2 uv) {
    vec2 fromCentre = uv * blocks - 0.5;
    vec2 weight = (tile.sampling & NEAREST_FILTER) != 0u ? step(0.5, fract(fromCentre)) : fract(fromCentre);
    vec2 border = floor((floor(fromCentre) + 1.0) * tile.texels / blocks + 0.5);
    return border - 0.5 + weight;
}

// A point in the atlas, and in W the mip level that filters over a square of `uvFootprint`. 0 takes the finest.
vec4 atlasPoint(TextureRecord tile, vec2 uv, float uvFootprint) {
    float stretch = sqrt(abs(determinant(mat2(tile.uRow.xy, tile.vRow.xy))));
    float level = log2(clamp(uvFootprint * stretch * tile.texels, 1.0, tile.texels));
    vec2 inTile = vec2(wrapped(dot(tile.uRow, vec3(uv, 1.0)), tile.sampling & 3u),
                       wrapped(dot(tile.vRow, vec3(uv, 1.0)), tile.sampling >> 2 & 3u));
    vec2 texel = tile.texels * inTile;
    if (tile.blocks != 0u) {
        vec2 blocks = vec2(tile.blocks & 0xFFFFu, tile.blocks >> 16);
        if (uvFootprint * stretch * max(blocks.x, blocks.y) <= 1.0) { // It is magnified.
            texel = betweenBlocks(tile, blocks, inTile);
            level = 0.0;
        }
    }
    float inset = 0.5 * exp2(ceil(level)); // Keeps the filter off the neighbouring tiles.
    return vec4(tile.corner.xy + clamp(texel, inset, tile.texels - inset) / scene.atlasTexels, tile.corner.z, level);
}

// Both are white if there is no texture.
vec4 sampleTexture(TextureRecord tile, vec2 uv, float uvFootprint) {
    vec4 texel = vec4(1.0);
    if (tile.texels != 0.0) {
        vec4 point = atlasPoint(tile, uv, uvFootprint);
        texel = textureLod(sampler2DArray(sceneAtlas, sceneSampler), point.xyz, point.w);
    }
    return texel;
}

vec4 sampleData(TextureRecord tile, vec2 uv, float uvFootprint) {
    vec4 texel = vec4(1.0);
    if (tile.texels != 0.0) {
        vec4 point = atlasPoint(tile, uv, uvFootprint);
        texel = textureLod(sampler2DArray(sceneDataAtlas, sceneSampler), point.xyz, point.w);
    }
    return texel;
}

// From a vertex to the one that holds a texture's coordinates.
uint vertexStepFor(TextureRecord tile, uint instance) {
    return (tile.sampling & USES_EXTRA_UVS) != 0u ? sceneInstances[instance].extraVertexStep : 0u;
}

#endif
