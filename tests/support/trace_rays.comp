#version 460
// Traces each ray twice: for the closest hit, and as a shadow ray.
#include "gpu/pass.glsl"

#define RAYS_ARE_COHERENT (gl_GlobalInvocationID.x % 2u == 0u) // So that both kinds of stack are tested.

#include "scene/materials/surface.glsl"

THREADS(64, 1);
READS(0, vec4 rays[]);     // Origin and maximum distance, then direction.
WRITES(1, vec4 results[]); // Distance or -1, instance, whether it is occluded, whether it is a back face.

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec4 origin = rays[2u * i];
    vec3 direction = rays[2u * i + 1u].xyz;
    Hit hit = traceClosest(origin.xyz, direction, origin.w, INDIRECT_RAY);
    results[i] = vec4(-1.0, -1.0, traceAny(origin.xyz, direction, origin.w, SHADOW_RAY), 0.0);
    if (isHit(hit)) {
        SurfaceInteraction interaction = interactionAt(origin.xyz, direction, hit);
        results[i].xyw = vec3(hit.t, interaction.triangle.instance, interaction.backFace);
    }
}
