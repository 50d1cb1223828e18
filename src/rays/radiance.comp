#version 460
// The radiance that comes back along each of the application's rays:
//
//     L = emission + albedo / pi (E_direct + E_probes)
#include "gpu/pass.glsl"

#include "probes/lookup.glsl"
#include "rays/batch.glsl"
#include "scene/lights/next_event.glsl"

WRITES(1, AglowShadedRay results[]);

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= rayCount) {
        return;
    }
    AglowTracedRay ray = loadRay(index);
    uint random = hash(index, seed);
    PathHit path = tracePath(ray.origin, ray.direction, ray.maxDistance, ray.kind, nextRandom(random));
    if (!isHit(path.hit)) {
        results[index] =
            AglowShadedRay(ray.maxDistance > 0.0 ? path.tint * skyRadiance(ray.direction) : vec3(0.0), -1.0);
        return;
    }
    Surface surface = surfaceAt(ray.origin, ray.direction, path, 0.0);
    vec3 irradiance = sampleBouncedDirectLight(surface, random) +
                      aglowIrradianceSeenFrom(surface.position, surface.normal, ray.origin);
    results[index] = AglowShadedRay(finiteOrBlack(surface.emission + surface.albedo / PI * irradiance), path.hit.t);
}
