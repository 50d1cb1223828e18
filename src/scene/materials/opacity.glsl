// How much of the light a point of a triangle lets through. Textures are read at their finest level, so that all rays
// agree on it.
#ifndef AGLOW_SCENE_MATERIALS_OPACITY_GLSL
#define AGLOW_SCENE_MATERIALS_OPACITY_GLSL

#include "scene/materials/material.glsl"

bool failsAlphaTest(uint instance, uint indices, vec3 weights) {
    uint material = sceneInstances[instance].material;
    Attributes at = attributesAt(indices, 0u, weights);
    float alpha = at.color.a * sampleTexture(sceneMaterials[material].albedoTexture, at.uv, 0.0).a;
    return alpha < sceneMaterials[material].alphaThreshold;
}

// As shadow rays and diffuse bounces meet it, to which a surface has no specular part:
//
//     transmittance = (1 - alpha) + alpha glass base,   where glass = transmission (1 - metallic)
struct Opacity {
    float alpha;    // 1 unless it blends. It multiplies the emission.
    float coverage; // alpha (1 - glass). It multiplies the albedo.
    vec3 transmittance;
};

vec4 finestData(TextureRecord tile, uint instance, uint indices, vec3 weights) {
    return tile.texels != 0.0 ? sampleData(tile, attributesAt(indices, vertexStepFor(tile, instance), weights).uv, 0.0)
                              : vec4(1.0);
}

Opacity opacityAt(uint instance, uint indices, vec3 weights) {
    uint material = sceneInstances[instance].material;
    Attributes at = attributesAt(indices, 0u, weights);
    vec4 color = vec4(sceneMaterials[material].albedo, sceneMaterials[material].alpha) * at.color *
                 sampleTexture(sceneMaterials[material].albedoTexture, at.uv, 0.0);
    float alpha = (sceneMaterials[material].flags & BLENDS_ALPHA) != 0u ? min(color.a, 1.0) : 1.0;
    float glass = sceneMaterials[material].transmission;
    if (glass > 0.0) {
        glass *= finestData(sceneMaterials[material].transmissionTexture, instance, indices, weights).r;
        glass *= 1.0 - sceneMaterials[material].metallic *
                           finestData(sceneMaterials[material].metallicTexture, instance, indices, weights).b;
    }
    return Opacity(alpha, alpha * (1.0 - glass), 1.0 - alpha + alpha * glass * color.rgb);
}

// A ray that asks where the walls are passes only through what is as clear as this in every channel. Anything less
// clear has other light on each side, which probes and caches must not mix.
const float CLEAR_TRANSMITTANCE = 0.9;

// Whether a ray of this kind stops at a point of a triangle that has these flags. A LAYER_RAY has already met the
// transparent surfaces that are not `isAhead`.
bool stopsRay(uint kind, uint flags, uint instance, uint indices, vec3 weights, bool isAhead) {
    bool stops = (flags & kind) == 0u;
    if (sceneHasMasks && stops && (flags & ALPHA_MASKED) != 0u) {
        stops = !failsAlphaTest(instance, indices, weights);
    }
    if (sceneHasTransparency && stops && (flags & TRANSPARENT) != 0u) {
        stops = (kind & LAYER_RAY) != 0u
                    ? isAhead
                    : any(lessThan(opacityAt(instance, indices, weights).transmittance, vec3(CLEAR_TRANSMITTANCE)));
    }
    return stops;
}

#endif
