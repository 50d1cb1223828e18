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

// The scene must list an emitter. A sample of a black texel or of a back face has a pdf, but no irradiance.
LightSample sampleEmitters(Surface surface, float u, vec2 onTriangle, inout uint random) {
    PickedLight picked = pickLight(scene.emitterRoot, FOR_BOUNCE, surface, u, random);
    if (picked.probability == 0.0) {
        return NO_LIGHT_SAMPLE;
    }
    Emitter e = sceneEmitters[picked.index];
    vec2 folded = onTriangle.x + onTriangle.y > 1.0 ? 1.0 - onTriangle : onTriangle;
    vec3 position = e.a + folded.x * (e.b - e.a) + folded.y * (e.c - e.a);
    vec3 direction = safeNormalize(position - surface.position, vec3(0.0, 1.0, 0.0));
    SurfaceInteraction interaction =
        interactionWith(Triangle(e.a, e.firstIndex, e.b, e.instance, e.c, 0u), position, direction);
    vec3 radiance = emissionAt(interaction, 0.0);
    if (sceneHasMasks && failsAlphaTest(e.instance, e.firstIndex, vec3(1.0 - folded.x - folded.y, folded))) {
        radiance = vec3(0.0);
    }
    float lightDistance = distance(position, surface.position);
    float pdf = solidAnglePdf(e, picked.probability, direction, lightDistance);
    // The ray aims at the point as it is lifted off its triangle, which it therefore cannot hit.
    vec3 toLifted = offsetRayOrigin(interaction, direction) - surface.position;
    return LightSample(safeNormalize(toLifted, direction), lightDistance, SHADOW_RAY_REACH * length(toLifted),
                       pdf > 0.0 ? radiance * (clampedCosine(surface, direction) / pdf) : vec3(0.0), pdf);
}

// The pdf with which sampleEmitters would have chosen the point that a ray from `surface` has hit. It is 0 if that is
// not on a listed emitter.
float emitterPdf(Surface surface, vec3 direction, Hit hit) {
    Triangle triangle = sceneTriangles[hit.triangle];
    uint instance = sceneHasInstances && hit.instance != NO_INSTANCE ? hit.instance : triangle.instance;
    uint first = sceneInstances[instance].firstEmitter;
    if (first == NO_LIGHT_INDEX) {
        return 0.0;
    }
    Emitter emitter = sceneEmitters[first + (triangle.firstIndex - sceneEmitters[first].firstIndex) / 3u];
    return solidAnglePdf(emitter, leafProbability(emitter.leaf, FOR_BOUNCE, surface), direction, hit.t);
}

#endif
