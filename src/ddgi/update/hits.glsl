// How a ray's hit or miss is shaded, as far as compact.comp and shade_hit.glsl must agree on it.
#ifndef AGLOW_DDGI_UPDATE_HITS_GLSL
#define AGLOW_DDGI_UPDATE_HITS_GLSL

#include "ddgi/probe_grid.glsl"
#include "scene/lights/sky.glsl"
#include "scene/materials/transparency.glsl"

bool isFar(Hit hit) {
    return hit.t > frame.farHitDistance;
}

// It depends on the probe, the ray and the frame, and not on the job's position in its list.
uint raySeed(RayBundle bundle, uint ray) {
    return hash(bundle.seed, ray % raysPerProbe);
}

// Russian roulette: only some far hits trace shadow rays, and their direct light is divided by that probability.
bool getsDirectLight(Hit hit, RayBundle bundle, uint ray) {
    return !isFar(hit) || goldenPoint(ray % raysPerProbe, bundle.seed) < FAR_DIRECT_LIGHT_PROBABILITY;
}

// Between the passes of packed rays, a PathHit's weights wait in the ray's result.
RayResult weightsOf(PathHit path) {
    return RayResult(path.tint, path.albedoFactor);
}

PathHit pathHitOf(Hit hit, RayResult weights) {
    return PathHit(hit, sceneHasTransparency ? weights.radiance : vec3(1.0),
                   sceneHasTransparency ? weights.distance : 1.0);
}

RayResult shadeMiss(Ray ray, PathHit path) {
    return RayResult(finiteOrBlack(path.tint * skyRadiance(unpackDirection(ray.direction))), SKY_DISTANCE);
}

#endif
