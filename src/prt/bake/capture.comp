#version 460
// Traces the probes' rays, one for each thread, and identifies the surfel or the patch of the sky that each one sees.
//
// Most rays form a randomly rotated spherical Fibonacci set. The rest sample emitters, as in next-event estimation. MIS
// with the balance heuristic combines them, which makes each ray stand for the solid angle
//   1 / (uniformRays / (4 pi) + emitterRays * emitterPdf(direction)).
// The integral of radiance over the sphere is then estimated by the sum of radiance * solid angle over all rays.
#include "gpu/pass.glsl"

#include "probes/lookup.glsl"
#include "prt/bake/baking.glsl"
#include "prt/data/patches.glsl"
#include "scene/lights/light_sampler.glsl"

READS(0, vec4 probes[]);
WRITES(1, CaptureHit captureHits[]);

// The normal's dominant axis and its sign, from 0 to 5.
uint facingOf(vec3 normal) {
    vec3 size = abs(normal);
    uint axis = size.x > max(size.y, size.z) ? 0u : size.y > size.z ? 1u : 2u;
    return 2u * axis + uint(normal[axis] < 0.0);
}

CaptureHit captureHitOf(SurfaceInteraction interaction, Surface surface, vec3 direction, PathHit path) {
    // The surfel is lifted off its surface by backing up along the ray, which cannot take it through a wall.
    float width = aglowGrid.bake.spacing / float(bake.surfelsPerEdge);
    float stepBack = min(SURFEL_OFFSET * width / max(-dot(direction, interaction.normal), SURFEL_OFFSET_MIN_COSINE),
                         0.5 * path.hit.t);
    vec3 position = surface.position - stepBack * direction - bake.origin;

    // A leaf is divided into subcells of one surfel's width. Leaves below the surface layer have fewer.
    AglowLeafPoint location = aglowFindLeaf(position, interaction.normal, -direction, true);
    uint perEdge = max(bake.surfelsPerEdge >> (bake.surfaceLayer - min(location.layer, bake.surfaceLayer)), 1u);
    uvec3 subcell = min(uvec3(max(location.point, 0.0) * float(perEdge)), perEdge - 1u);

    // The leaf's planes can miss a curved sheet, such as a curtain, that crosses a subcell. So the hits that see a
    // point above the subcell's centre get one surfel, and those that do not get another.
    float subcellWidth = aglowGrid.bake.voxel * float(1u << location.layer) / float(perEdge);
    vec3 toCentre = (vec3(subcell) + 0.5 - location.point * float(perEdge)) * subcellWidth;
    toCentre += interaction.normal * (SUBCELL_CENTRE_HEIGHT * subcellWidth - dot(toCentre, interaction.normal));
    uint side = uint(isVisibleBetween(position, position + toCentre)) << 1 | uint(interaction.fromBehind);
    uint key = surface.instance << KEY_INSTANCE_SHIFT | side << 9 | subcell.z << 7 | subcell.y << 5 | subcell.x << 3;

    // Only textures and vertex colours are baked. The material's factors are applied when relighting, so they can
    // change.
    Attributes attributes = attributesOf(interaction, 0u);
    float footprint = uvFootprintOf(interaction, attributes, TEXTURE_FOOTPRINT * width);
    uint material = sceneInstances[surface.instance].material;
    // All probes share a surfel, so it takes only the strength of the path's tint. The colour goes to the probe's
    // entry.
    float weight = dot(path.tint, vec3(1.0 / 3.0));
    vec3 albedo = min(weight * path.albedoFactor, 1.0) * attributes.color.rgb *
                  sampleTexture(sceneMaterials[material].albedoTexture, attributes.uv, footprint).rgb;
    vec3 emission = min(weight, 1.0) * emissiveTexel(interaction, TEXTURE_FOOTPRINT * width);
    return CaptureHit(position.x, position.y, position.z, max(max(location.region, location.leaf), 1u),
                      key | facingOf(interaction.normal), packSnorm4x8(vec4(surface.normal, 0.0)), packTint(albedo),
                      interaction.backFace ? 0u : packTint(emission), 0u, 0u);
}

void main() {
    uint probe = gl_GlobalInvocationID.x / (bake.uniformRays + bake.emitterRays);
    uint ray = gl_GlobalInvocationID.x % (bake.uniformRays + bake.emitterRays);
    uint seed = hash(bake.firstSeed + probe, 0u);
    vec3 origin = bake.origin + probes[probe].xyz;

    bool isEmitterRay = ray >= bake.uniformRays;
    vec3 direction = randomRotation(seed) * fibonacciDirection(ray % bake.uniformRays, bake.uniformRays);
    uint target = NO_LIGHT_INDEX;
    if (isEmitterRay && hasEmitters()) {
        float u = stratifiedPoint(ray - bake.uniformRays, bake.emitterRays, unitFloat(seed));
        uint random = hash(seed, ray);
        EmitterRay aimed = sampleEmitterRay(origin, u, r2Point(ray, seed), random);
        direction = aimed.direction;
        target = aimed.target;
    }

    PathHit path = tracePath(origin, direction, isEmitterRay && target == NO_LIGHT_INDEX ? 0.0 : FAR_AWAY, BAKE_RAY,
                             r2Point(ray, ~seed).y, false);
    Hit hit = path.hit;
    CaptureHit captured = CaptureHit(0.0, 0.0, 0.0, 0u, skyPatchOf(direction), 0u, 0u, 0u, 0u, 0u);
    float combinedPdf = float(bake.uniformRays) / (4.0 * PI);
    bool contributes = !isEmitterRay;
    if (isHit(hit)) {
        SurfaceInteraction interaction = interactionAt(origin, direction, hit);
        Surface surface = surfaceOf(interaction, direction, 0.0);
        // An emitter's black texels count too. A surfel averages its hits, and would otherwise get only the lit ones.
        vec3 emissiveFactor = sceneMaterials[sceneInstances[surface.instance].material].emission;
        if (emissiveFactor != vec3(0.0) && !interaction.backFace && hasEmitters()) {
            combinedPdf += float(bake.emitterRays) * emitterPdf(pointInFreeSpace(origin), direction, hit);
            contributes = contributes || hasReached(target, hit);
        }
        if (contributes) {
            captured = captureHitOf(interaction, surface, direction, path);
        }
    }
    captured.directionAndWeight = contributes ? packDirectionAndWeight(direction, 1.0 / combinedPdf) : 0u;
    captured.tint = all(equal(path.tint, path.tint.rrr)) ? 0u : packEntryTint(path.tint);
    captureHits[gl_GlobalInvocationID.x] = captured;
}
