// Samples the emissive triangles. The scene lists them only for a SceneView::withEmitterList.
#ifndef AGLOW_SCENE_LIGHTS_EMITTERS_GLSL
#define AGLOW_SCENE_LIGHTS_EMITTERS_GLSL

#include "scene/lights/light_bvh.glsl"

// From the probability of picking a triangle to the pdf of a uniform point on it, per solid angle:
//
//     pdf = probability / area * distance^2 / |cos|
float solidAnglePdf(Emitter emitter, float probability, vec3 direction, float distance) {
    float projectedArea = 0.5 * abs(dot(cross(emitter.b - emitter.a, emitter.c - emitter.a), direction));
    return min(probability * distance * distance / max(projectedArea, 1e-30), 1e30);
}

PickedLight pickEmitter(Surface surface, float u, inout uint random) {
    return pickLight(scene.emitterRoot, FOR_BOUNCE, surface, u, random);
}

// A uniform point on the triangle that was picked. A sample of a black texel or of a back face has a pdf, but no
// irradiance.
LightSample sampleEmissiveTriangle(PickedLight picked, Surface surface, vec2 onTriangle) {
    Emitter e = sceneEmitters[picked.index];
    vec2 folded = onTriangle.x + onTriangle.y > 1.0 ? 1.0 - onTriangle : onTriangle;
    vec3 position = e.a + folded.x * (e.b - e.a) + folded.y * (e.c - e.a);
    vec3 direction = safeNormalize(position - surface.position, vec3(0.0, 1.0, 0.0));
    SurfaceInteraction interaction =
        interactionWith(Triangle(e.a, e.indices, e.b, e.instance, e.c, 0u), position, direction);
    vec3 radiance = emissionAt(interaction, 0.0);
    if (sceneHasMasks && failsAlphaTest(e.instance, e.indices, vec3(1.0 - folded.x - folded.y, folded))) {
        radiance = vec3(0.0);
    }
    if (sceneHasTransparency && (sceneInstances[e.instance].flags & TRANSPARENT) != 0u) {
        radiance *= opacityOf(interaction).alpha;
    }
    float lightDistance = distance(position, surface.position);
    float pdf = solidAnglePdf(e, picked.probability, direction, lightDistance);
    // The ray aims at the point as it is lifted off its triangle, which it therefore cannot hit.
    vec3 toLifted = offsetRayOrigin(interaction, direction) - surface.position;
    return LightSample(safeNormalize(toLifted, direction), lightDistance, SHADOW_RAY_REACH * length(toLifted),
                       pdf > 0.0 ? radiance * (clampedCosine(surface, direction) / pdf) : vec3(0.0), pdf);
}

LightSample samplePickedEmitter(PickedLight picked, Surface surface, vec2 onTriangle) {
    return picked.probability != 0.0 ? sampleEmissiveTriangle(picked, surface, onTriangle) : NO_LIGHT_SAMPLE;
}

// Picks a triangle with `u`, and then a point on it. The scene must list an emitter.
LightSample sampleEmitters(Surface surface, float u, vec2 onTriangle, inout uint random) {
    return samplePickedEmitter(pickEmitter(surface, u, random), surface, onTriangle);
}

// NO_LIGHT_INDEX unless the hit is on a listed emitter.
uint emitterAt(Hit hit) {
    uint instance = instanceOf(hit);
    uint copy = scene.firstEmitterCopy;
    for (uint count = scene.emitterCopyCount; count > 1u; count -= count / 2u) { // A binary search for the instance.
        copy += sceneEmitters[copy + count / 2u].instance <= instance ? count / 2u : 0u;
    }
    if (scene.emitterCopyCount == 0u || sceneEmitters[copy].instance != instance) {
        return NO_LIGHT_INDEX;
    }
    uint first = sceneLightBvh[sceneEmitters[copy].leaf].index & ~LIGHT_BVH_LEAF;
    return first + (sceneTriangle(hit.triangle).indices - sceneEmitters[copy].indices);
}

// The pdf with which sampleEmitters would have chosen the point that a ray from `surface` has hit.
float emitterPdf(Surface surface, vec3 direction, Hit hit) {
    uint index = emitterAt(hit);
    float pdf = 0.0;
    if (index != NO_LIGHT_INDEX) {
        Emitter emitter = sceneEmitters[index];
        pdf = solidAnglePdf(emitter, leafProbability(emitter.leaf, FOR_BOUNCE, surface), direction, hit.t);
    }
    return pdf;
}

// For a ray that is traced toward a sample, and weighted by MIS. It counts only if it hits the emitter that it aims at,
// since its pdf does not apply to anything in front of that.
struct EmitterRay {
    vec3 direction;
    uint target; // NO_LIGHT_INDEX if there is none.
};

EmitterRay sampleEmitterRay(vec3 origin, float u, vec2 onTriangle, inout uint random) {
    PickedLight picked = pickEmitter(pointInFreeSpace(origin), u, random);
    return EmitterRay(samplePickedEmitter(picked, pointInFreeSpace(origin), onTriangle).toLight,
                      picked.probability > 0.0 ? picked.index : NO_LIGHT_INDEX);
}

bool hasReached(uint target, Hit hit) {
    return isHit(hit) && target != NO_LIGHT_INDEX && emitterAt(hit) == target;
}

#endif
