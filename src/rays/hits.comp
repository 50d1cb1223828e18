#version 460
// Finds the first surface on each of the application's rays.
#include "gpu/pass.glsl"

#include "rays/batch.glsl"

WRITES(1, AglowHit hits[]);

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= rayCount) {
        return;
    }
    AglowTracedRay ray = loadRay(index);
    Hit hit = traceLayer(ray.origin, ray.direction, ray.maxDistance, ray.kind, false, 0.0);
    if (!isHit(hit)) {
        hits[index] = AglowHit(vec3(0.0), -1.0, vec3(0.0), AGLOW_NO_INSTANCE, vec3(0.0), 0u, vec3(0.0), 0u);
        return;
    }
    SurfaceInteraction interaction = interactionAt(ray.origin, ray.direction, hit);
    Surface surface = surfaceOf(interaction, ray.direction, 0.0);
    hits[index] = AglowHit(surface.position, hit.t, surface.normal, surface.instance, surface.albedo,
                           uint(interaction.fromBehind), surface.emission, 0u);
}
