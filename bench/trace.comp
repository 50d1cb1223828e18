#version 460
// Aglow's side of the race.
#include "gpu/pass.glsl"

layout(constant_id = FIRST_PASS_SPEC_ID) const uint kindOfRay = 0u;
#define RAYS_ARE_COHERENT (kindOfRay == CAMERA_RAY)

#include "scene/accel/trace.glsl"

THREADS(64, 1);
READS(0, vec4 rays[]);        // Origin, then direction.
WRITES(1, float distances[]); // -1 for a miss, and 0 for a shadow ray that is blocked.

void main() {
    uint i = gl_GlobalInvocationID.x;
    vec3 origin = rays[2u * i].xyz;
    vec3 direction = rays[2u * i + 1u].xyz;
    if (kindOfRay == SHADOW_RAY) {
        distances[i] = traceAny(origin, direction, FAR_AWAY, SHADOW_RAY) ? 0.0 : -1.0;
    } else {
        Hit hit = traceClosest(origin, direction, FAR_AWAY, kindOfRay);
        distances[i] = isHit(hit) ? hit.t : -1.0;
    }
}
