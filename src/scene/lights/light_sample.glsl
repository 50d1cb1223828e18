// What every kind of light has in common when it is sampled.
#ifndef AGLOW_SCENE_LIGHTS_LIGHT_SAMPLE_GLSL
#define AGLOW_SCENE_LIGHTS_LIGHT_SAMPLE_GLSL

#include "sampling/sphere.glsl"
#include "scene/materials/transparency.glsl"

// A point on a light, and what it would give a surface if nothing stood in between.
struct LightSample {
    vec3 toLight;
    float distance;
    float shadowDistance; // How far its shadow ray goes. 0 if it needs none.
    vec3 irradiance;      // L cos / pdf, which includes the probability of having picked this light.
    float pdf;            // Per solid angle, for MIS. 0 for the sun and for lamps, which no ray can hit.
};

const LightSample NO_LIGHT_SAMPLE = LightSample(vec3(0.0, 1.0, 0.0), 0.0, 0.0, vec3(0.0), 0.0);

// What a sample is for. At a bounce each light is multiplied by its `bounce`. That happens before a light is picked, so
// that a bright one that does not bounce takes no samples from the others.
const uint FOR_DIRECT_LIGHT = 0u;
const uint FOR_BOUNCE = 1u;

// A shadow ray stops this short of its light, which may lie on a triangle.
const float SHADOW_RAY_REACH = 0.9999;

// A point that takes light from all around, as a probe does. It can sample emitters and the sky.
Surface pointInFreeSpace(vec3 position) {
    return whiteSurface(position, vec3(0.0), vec3(0.0));
}

bool isInFreeSpace(Surface surface) {
    return surface.normal == vec3(0.0);
}

// On a curve, a light behind the facet's plane is left to the shadow ray.
bool isAboveHorizon(Surface surface, vec3 toLight) {
    return dot(surface.faceNormal, toLight) > 0.0 || (surface.isCurved && dot(surface.normal, toLight) > 0.0);
}

float clampedCosine(Surface surface, vec3 toLight) {
    return isAboveHorizon(surface, toLight) ? max(dot(surface.normal, toLight), 0.0) : 0.0;
}

bool needsShadowRay(LightSample light) {
    return light.irradiance != vec3(0.0) && light.shadowDistance > 0.0;
}

// What stands between a surface and a sample, if anything does. `kind` is SHADOW_RAY for the sun and for lamps, and
// INDIRECT_RAY for the rest.
Shadow traceShadowRay(LightSample light, Surface surface, uint kind) {
    return needsShadowRay(light) ? traceShadow(surface.position, light.toLight, light.shadowDistance, kind) : NO_SHADOW;
}

// What gets through of a sample's irradiance.
vec3 shadowedIrradiance(LightSample light, Surface surface, uint kind) {
    return light.irradiance * traceShadowRay(light, surface, kind).transmittance;
}

#endif
