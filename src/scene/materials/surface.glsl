// From a hit to the surface that it stands for.
#ifndef AGLOW_SCENE_MATERIALS_SURFACE_GLSL
#define AGLOW_SCENE_MATERIALS_SURFACE_GLSL

#include "sampling/color.glsl"
#include "scene/accel/trace.glsl"

// Where a ray met a triangle.
struct SurfaceInteraction {
    Triangle triangle; // In world space.
    vec3 position;
    vec3 normal; // The triangle's own, on the ray's side.
    bool fromBehind;
    bool backFace; // It is seen from behind, and is not double-sided.
};

struct Surface {
    vec3 position; // Lifted off the triangle, so that rays can leave from it.
    vec3 faceNormal;
    vec3 normal; // Interpolated. Both normals are on the ray's side.
    vec3 albedo;
    vec3 emission;
    uint instance;
    bool isCurved; // Its shadow rays forgive its own facets (lights/terminator.glsl).
};

// For a point whose irradiance is wanted, and not its colour.
Surface whiteSurface(vec3 position, vec3 faceNormal, vec3 normal) {
    return Surface(position, faceNormal, normal, vec3(1.0), vec3(0.0), 0u, false);
}

// Scaled first, so that neither tiny nor huge triangles leave a float's range.
vec3 safeNormalize(vec3 v, vec3 fallback) {
    float size = largest(abs(v));
    return size > 0.0 ? normalize(v / size) : fallback;
}

vec3 doubledAreaNormal(Triangle triangle) {
    return cross(triangle.b - triangle.a, triangle.c - triangle.a);
}

SurfaceInteraction interactionWith(Triangle triangle, vec3 position, vec3 direction) {
    float handedness = (sceneInstances[triangle.instance].flags & MIRRORS) != 0u ? -1.0 : 1.0;
    vec3 front = safeNormalize(doubledAreaNormal(triangle), -direction) * handedness;
    bool behind = dot(front, direction) > 0.0;
    bool doubleSided = (sceneMaterials[sceneInstances[triangle.instance].material].flags & DOUBLE_SIDED) != 0u;
    return SurfaceInteraction(triangle, position, behind ? -front : front, behind, behind && !doubleSided);
}

SurfaceInteraction interactionAt(vec3 origin, vec3 direction, Hit hit) {
    Triangle triangle = sceneTriangle(hit.triangle);
    if (sceneHasInstances && hit.instance != NO_INSTANCE) {
        Affine worldFromMesh = sceneInstances[hit.instance].worldFromMesh;
        triangle.a = transformPoint(worldFromMesh, triangle.a);
        triangle.b = transformPoint(worldFromMesh, triangle.b);
        triangle.c = transformPoint(worldFromMesh, triangle.c);
        triangle.instance = instanceOf(hit);
    } else {
        triangle.a += staticAnchor;
        triangle.b += staticAnchor;
        triangle.c += staticAnchor;
    }
    return interactionWith(triangle, origin + hit.t * direction, direction);
}

vec3 barycentricWeights(Triangle triangle, vec3 position, vec3 normal) {
    vec3 a = triangle.a - position;
    vec3 b = triangle.b - position;
    vec3 c = triangle.c - position;
    vec3 areas = abs(normal * mat3(cross(b, c), cross(c, a), cross(a, b)));
    float sum = areas.x + areas.y + areas.z;
    return sum > 0.0 ? areas / sum : vec3(1.0 / 3.0);
}

// How far the hit's triangle reaches from it, along any axis.
float spanOf(SurfaceInteraction interaction) {
    Triangle t = interaction.triangle;
    vec3 p = interaction.position;
    return largest(max(abs(t.a - p), max(abs(t.b - p), abs(t.c - p))));
}

// A bound on the tracer's rounding error, which grows with the hit's coordinates and with its triangle.
float roundingErrorAt(SurfaceInteraction interaction) {
    return 4e-7 * largest(abs(interaction.position)) + 1e-6 * spanOf(interaction) + scene.anchorError;
}

// Projects the hit onto its triangle's plane, then lifts it clear of the rounding error. It also steps back along the
// ray, so that it cannot end up behind a wall beside it.
vec3 offsetRayOrigin(SurfaceInteraction interaction, vec3 direction) {
    vec3 p = interaction.position;
    float rounding = roundingErrorAt(interaction);
    return p + interaction.normal * (dot(interaction.triangle.a - p, interaction.normal) + rounding) -
           direction * rounding;
}

// The width of the ray cone in texture coordinates. It is 0 for an alpha mask whose smaller mip levels have the colour
// of its holes mixed in.
float uvFootprintOf(SurfaceInteraction interaction, Attributes at, float footprint) {
    uint instance = interaction.triangle.instance;
    if (sceneHasMasks && (sceneInstances[instance].flags & ALPHA_MASKED) != 0u) {
        TextureRecord mask = sceneMaterials[sceneInstances[instance].material].albedoTexture;
        footprint = mask.texels != 0.0 && (mask.sampling & WEIGHTED_BY_ALPHA) == 0u ? 0.0 : footprint;
    }
    float area = abs(dot(doubledAreaNormal(interaction.triangle), interaction.normal));
    return footprint * sqrt(at.uvArea / max(area, 1e-30));
}

Attributes attributesOf(SurfaceInteraction interaction, uint vertexStep) {
    return attributesAt(interaction.triangle.indices, vertexStep,
                        barycentricWeights(interaction.triangle, interaction.position, interaction.normal));
}

vec3 emissiveTexel(SurfaceInteraction interaction, float footprint) {
    uint instance = interaction.triangle.instance;
    Attributes at = attributesOf(interaction, sceneInstances[instance].extraVertexStep);
    TextureRecord tile = sceneMaterials[sceneInstances[instance].material].emissiveTexture;
    return sampleTexture(tile, at.uv, uvFootprintOf(interaction, at, footprint)).rgb;
}

// Interpolated, and on the ray's side of the triangle.
vec3 shadingNormalAt(SurfaceInteraction interaction, Attributes at) {
    Affine meshFromWorld = sceneInstances[interaction.triangle.instance].meshFromWorld;
    vec3 normal = safeNormalize(transformNormal(meshFromWorld, at.normal), interaction.normal);
    return dot(normal, interaction.normal) < 0.0 ? -normal : normal;
}

vec3 emissionAt(SurfaceInteraction interaction, float footprint) {
    uint material = sceneInstances[interaction.triangle.instance].material;
    vec3 emission = interaction.backFace ? vec3(0.0) : sceneMaterials[material].emission;
    if (emission != vec3(0.0) && sceneMaterials[material].emissiveTexture.texels != 0.0) {
        emission *= emissiveTexel(interaction, footprint);
    }
    return emission;
}

// `footprint` is the width of the ray where it lands; textures are filtered over it.
Surface surfaceOf(SurfaceInteraction interaction, vec3 direction, float footprint) {
    uint instance = interaction.triangle.instance;
    uint material = sceneInstances[instance].material;
    Attributes at = attributesOf(interaction, 0u);
    float uvFootprint = uvFootprintOf(interaction, at, footprint);

    vec3 albedo = sceneMaterials[material].albedo * at.color.rgb *
                  sampleTexture(sceneMaterials[material].albedoTexture, at.uv, uvFootprint).rgb;
    return Surface(offsetRayOrigin(interaction, direction), interaction.normal, shadingNormalAt(interaction, at),
                   albedo, emissionAt(interaction, footprint), instance, false);
}

#endif
