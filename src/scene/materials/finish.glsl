// What a camera or a reflection sees of a material, beyond what a diffuse bounce does: its specular part and its normal
// map.
#ifndef AGLOW_SCENE_MATERIALS_FINISH_GLSL
#define AGLOW_SCENE_MATERIALS_FINISH_GLSL

#include "sampling/brdf.glsl"
#include "scene/materials/transparency.glsl"

struct Finish {
    vec3 normal; // With the normal map, and on the ray's side.
    float roughness;
    float metallic;
    bool isSpecular;
    vec3 emission;           // With the colour of an unlit material.
    Reflectance reflectance; // Toward the ray's origin.
};

Finish lambertFinish(Surface surface) {
    return Finish(surface.normal, 1.0, 0.0, false, surface.emission, lambertReflectance(surface.albedo));
}

// E1, and the mean of Schlick's weight.
vec2 lobeAlbedoOf(Lobe lobe) {
    vec2 at = sqrt(vec2(dot(lobe.normal, lobe.toViewer), lobe.alpha));
    vec2 uv = (at * float(LOBE_TABLE_SIZE - 1u) + 0.5) / float(LOBE_TABLE_SIZE);
    vec2 sums = textureLod(sampler2D(sceneLobeAlbedos, sceneSampler), uv, 0.0).xy;
    return vec2(sums.x, sums.y / sums.x);
}

// The coordinates at which a texture is read, and in Z the ray's width in them.
vec3 uvAndFootprint(TextureRecord tile, SurfaceInteraction interaction, float footprint) {
    Attributes at = attributesOf(interaction, vertexStepFor(tile, interaction.triangle.instance));
    return vec3(at.uv, uvFootprintOf(interaction, at, footprint));
}

vec4 dataAt(TextureRecord tile, SurfaceInteraction interaction, float footprint) {
    vec4 texel = vec4(1.0);
    if (tile.texels != 0.0) {
        vec3 at = uvAndFootprint(tile, interaction, footprint);
        texel = sampleData(tile, at.xy, at.z);
    }
    return texel;
}

// The directions on a surface in which its normal map runs to the right and upward. `normal` is that of its front.
mat2x3 tangentFrame(TextureRecord tile, SurfaceInteraction interaction, vec3 normal) {
    Triangle triangle = interaction.triangle;
    uint flags = sceneInstances[triangle.instance].flags;
    uint extraStep = sceneInstances[triangle.instance].extraVertexStep;
    uvec3 corners = sceneCorners(triangle.indices);
    vec3 right = extraStep != 0u && (flags & DEFORMS) == 0u ? attributesOf(interaction, extraStep).normal : vec3(0.0);
    bool isMirrored;
    if (right != vec3(0.0)) {
        right = transformVector(sceneInstances[triangle.instance].worldFromMesh, right);
        isMirrored = (sceneVertex(corners.x + extraStep).color != 0u) != ((flags & MIRRORS) != 0u);
    } else { // Solves edge = du right - dv up, for two edges. Only the directions matter.
        corners += vertexStepFor(tile, triangle.instance);
        vec2 first = sceneVertex(corners.x).uv;
        mat2 steps = transpose(mat2(tile.uRow.xy, tile.vRow.xy)) *
                     mat2(sceneVertex(corners.y).uv - first, sceneVertex(corners.z).uv - first);
        mat2x3 edges = mat2x3(triangle.b - triangle.a, triangle.c - triangle.a) * sign(determinant(steps));
        right = safeNormalize(edges * vec2(steps[1].y, -steps[0].y), vec3(0.0));
        isMirrored = dot(cross(normal, right), edges * vec2(steps[1].x, -steps[0].x)) < 0.0;
    }
    right = safeNormalize(right - normal * dot(right, normal), vec3(0.0));
    return mat2x3(right, isMirrored ? cross(right, normal) : cross(normal, right));
}

// A filtered normal is shorter the more its texels differ. Their spread is added to the roughness, so that distant
// bumps blur a reflection as they would if each were seen (Toksvig 2005, "Mipmapping Normal Maps").
void applyNormalMap(inout Finish finish, SurfaceInteraction interaction, float footprint) {
    uint material = sceneInstances[interaction.triangle.instance].material;
    TextureRecord tile = sceneMaterials[material].normalTexture;
    vec3 at = uvAndFootprint(tile, interaction, footprint);
    vec3 mapped = 2.0 * sampleData(tile, at.xy, at.z).xyz - 1.0;
    float scale = sceneMaterials[material].normalScale;
    float side = interaction.fromBehind ? -1.0 : 1.0;
    vec3 slope = tangentFrame(tile, interaction, side * finish.normal) * (side * scale * mapped.xy);
    finish.normal = safeNormalize(slope + max(mapped.z, 0.0) * finish.normal, finish.normal);

    const float ROUNDING = 0.005; // Bytes alone shorten a normal by so much.
    float spread =
        max(1.0 - ROUNDING - length(mapped), 0.0) * scale * scale * min(atlasPoint(tile, at.xy, at.z).w, 1.0);
    float alpha = finish.roughness * finish.roughness;
    finish.roughness = sqrt(sqrt(min(alpha * alpha + spread, 1.0)));
}

void applyBrdf(inout Finish finish, SurfaceInteraction interaction, Surface surface, vec3 toViewer, float footprint) {
    uint index = sceneInstances[surface.instance].material;
    finish.roughness =
        sceneMaterials[index].roughness * dataAt(sceneMaterials[index].roughnessTexture, interaction, footprint).g;
    finish.metallic =
        sceneMaterials[index].metallic * dataAt(sceneMaterials[index].metallicTexture, interaction, footprint).b;
    if (sceneMaterials[index].normalTexture.texels != 0.0) {
        applyNormalMap(finish, interaction, footprint);
    }
    BrdfParameters material = BrdfParameters(surface.albedo, finish.metallic, sceneMaterials[index].dielectricF0,
                                             sceneMaterials[index].specular, sceneMaterials[index].transmission);
    material.specular *= dataAt(sceneMaterials[index].specularTexture, interaction, footprint).a;
    if (sceneHasTransparency) {
        material.transmission *= dataAt(sceneMaterials[index].transmissionTexture, interaction, 0.0).r;
    }
    if (sceneMaterials[index].specularColorTexture.texels != 0.0) {
        vec3 at = uvAndFootprint(sceneMaterials[index].specularColorTexture, interaction, footprint);
        material.dielectricF0 *= sampleTexture(sceneMaterials[index].specularColorTexture, at.xy, at.z).rgb;
    }
    material.dielectricF0 = min(material.dielectricF0, 1.0);
    finish.isSpecular = material.metallic > 0.0 || material.specular > 0.0;
    finish.reflectance = reflectanceOf(material, lobeAlbedoOf(lobeOf(finish.normal, toViewer, finish.roughness)));
}

// `surface` is the interaction's own, and `footprint` the ray's width there. Alpha blending is left to the caller.
Finish finishOf(SurfaceInteraction interaction, Surface surface, vec3 toViewer, float footprint) {
    Finish finish = lambertFinish(surface);
    if ((sceneMaterials[sceneInstances[surface.instance].material].flags & UNLIT) != 0u) {
        finish.emission += surface.albedo;
        finish.reflectance.diffuse = vec3(0.0);
    } else {
        applyBrdf(finish, interaction, surface, toViewer, footprint);
    }
    return finish;
}

// Multiplies all the light that leaves a surface, apart from what passes through it.
void weigh(inout Finish finish, vec3 weight) {
    finish.emission *= weight;
    finish.reflectance.diffuse *= weight;
    finish.reflectance.f0 *= weight;
    finish.reflectance.f90 *= weight;
}

// A surface on the ray of a camera or of a reflection, for which glass also reflects.
struct SeenSurface {
    SurfaceInteraction interaction;
    Surface surface;
    Finish finish;      // Weighted by any alpha.
    vec3 emitted;       // The part of its emission that light sampling can find, which an unlit colour is not.
    vec3 transmittance; // Toward what lies behind it.
};

SeenSurface seenSurfaceAt(vec3 origin, vec3 direction, Hit hit, float footprint) {
    SeenSurface seen;
    seen.interaction = interactionAt(origin, direction, hit);
    seen.surface = surfaceOf(seen.interaction, direction, footprint);
    seen.finish = finishOf(seen.interaction, seen.surface, -direction, footprint);
    seen.emitted = seen.surface.emission;
    seen.transmittance = vec3(0.0);
    if (isTransparent(hit)) {
        float alpha = opacityOf(seen.interaction).alpha;
        seen.transmittance = 1.0 - alpha + alpha * seen.finish.reflectance.transmitted;
        weigh(seen.finish, vec3(alpha));
        seen.emitted *= alpha;
    }
    return seen;
}

#endif
