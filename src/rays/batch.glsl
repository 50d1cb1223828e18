// The application's rays, as both of RayTracer's passes read them.
#ifndef AGLOW_RAYS_BATCH_GLSL
#define AGLOW_RAYS_BATCH_GLSL

#include "aglow/shaders/rays.glsl"
#include "scene/materials/transparency.glsl"

THREADS(64, 1);
CONSTANTS(uint rayCount; uint seed);
READS(0, AglowTracedRay rays[]);

// Its direction is of unit length, and its kind is the tracer's. One that cannot be traced has no length.
AglowTracedRay loadRay(uint index) {
    AglowTracedRay ray = rays[index];
    bool isValid = all(lessThan(abs(ray.origin), vec3(FAR_AWAY))) && all(lessThan(abs(ray.direction), vec3(3e38))) &&
                   ray.direction != vec3(0.0) && ray.maxDistance > 0.0;
    uint kind = ray.kind == AGLOW_SHADOW_RAY ? SHADOW_RAY : ray.kind == AGLOW_INDIRECT_RAY ? INDIRECT_RAY : CAMERA_RAY;
    return isValid ? AglowTracedRay(ray.origin, min(ray.maxDistance, FAR_AWAY), safeNormalize(ray.direction, vec3(0.0)),
                                    kind)
                   : AglowTracedRay(vec3(0.0), 0.0, vec3(0.0, 1.0, 0.0), kind);
}

#endif
