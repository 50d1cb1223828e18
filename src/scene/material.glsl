// Vertex attributes and textures at a point of a triangle.
#ifndef AGLOW_SCENE_MATERIAL_GLSL
#define AGLOW_SCENE_MATERIAL_GLSL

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

Attributes attributesAt(uint firstIndex, uint vertexStep, vec3 weights) {
    Vertex a = sceneVertices[sceneIndices[firstIndex] + vertexStep];
    Vertex b = sceneVertices[sceneIndices[firstIndex + 1u] + vertexStep];
    Vertex c = sceneVertices[sceneIndices[firstIndex + 2u] + vertexStep];
    return Attributes(mat3(unpackNormal(a.normal), unpackNormal(b.normal), unpackNormal(c.normal)) * weights,
                      mat3x2(a.uv, b.uv, c.uv) * weights,
                      mat3x4(unpackColor(a.color), unpackColor(b.color), unpackColor(c.color)) * weights,
                      abs(determinant(mat2(b.uv - a.uv, c.uv - a.uv))));
}

float wrapped(float u, uint mode) {
    float mirrored = 1.0 - abs(1.0 - 2.0 * fract(0.5 * u));
    return mode == WRAP_REPEAT ? fract(u) : mode == WRAP_MIRROR ? mirrored : u;
}

// Filtered over a square of `uvFootprint`; 0 takes the finest level. White if there is no texture.
vec4 sampleTexture(TextureRecord tile, vec2 uv, float uvFootprint) {
    if (tile.texels == 0.0) {
        return vec4(1.0);
    }
    float stretch = sqrt(abs(determinant(mat2(tile.uRow.xy, tile.vRow.xy))));
    float level = log2(clamp(uvFootprint * stretch * tile.texels, 1.0, tile.texels));
    vec2 texel = tile.texels * vec2(wrapped(dot(tile.uRow, vec3(uv, 1.0)), tile.wrapU),
                                    wrapped(dot(tile.vRow, vec3(uv, 1.0)), tile.wrapV));
    float inset = 0.5 * exp2(ceil(level)); // Keeps the filter off the neighbouring tiles.
    vec2 inAtlas = tile.corner.xy + clamp(texel, inset, tile.texels - inset) / scene.atlasTexels;
    return textureLod(sampler2DArray(sceneAtlas, sceneSampler), vec3(inAtlas, tile.corner.z), level);
}

// Always at the finest level, so that all rays agree on where the holes are.
bool isHole(uint instance, uint firstIndex, vec3 weights) {
    uint material = sceneInstances[instance].material;
    Attributes at = attributesAt(firstIndex, 0u, weights);
    float alpha = at.color.a * sampleTexture(sceneMaterials[material].albedoTexture, at.uv, 0.0).a;
    return alpha < sceneMaterials[material].alphaThreshold;
}

#endif
