#version 460
// Finds a corner's probes: for each space that the geometry around it parts off, the nearest place that is clear of
// surfaces and outside all solids. Each thread stands for one of the places that a probe may move to.
#include "gpu/pass.glsl"

#include "prt/baking.glsl"

READS(0, vec4 candidates[]);
READS(1, vec4 corners[]);
WRITES(2, Site sites[]);

const uint MOST_TRIES = 12;

shared uint nearestOpen;
shared uint backFaces;
shared uint nearestHit; // Its distance, with the thread in the low bits.
shared vec4 nearestPlane;

void main() {
    uint thread = gl_LocalInvocationIndex;
    vec4 corner = corners[gl_WorkGroupID.x];
    vec3 own = corner.xyz + corner.w * candidates[min(thread, bake.candidateCount - 1u)].xyz;
    float clearance = min(bake.clearance, 0.2 * corner.w);
    bool isOpen = thread < bake.candidateCount;
    uint found = 0u;

    [[dont_unroll]] for (uint tries = 0u; tries < MOST_TRIES && found < SIDES; ++tries) {
        barrier();
        nearestOpen = nearestHit = ~0u;
        backFaces = 0u;
        barrier();
        atomicMin(nearestOpen, isOpen ? thread : ~0u);
        barrier();
        uint tried = nearestOpen;
        if (tried == ~0u) {
            break;
        }

        vec3 place = corner.xyz + corner.w * candidates[tried].xyz;
        vec3 direction = fibonacciDirection(thread, GROUP);
        Hit hit = traceClosest(bake.origin + place, direction, FAR_AWAY, BAKE_RAY);
        uint key = floatBitsToUint(hit.t) & ~(GROUP - 1u) | thread;
        vec3 normal = vec3(0.0);
        if (isHit(hit)) {
            Contact contact = contactAt(bake.origin + place, direction, hit);
            normal = contact.normal;
            atomicAdd(backFaces, uint(contact.backFace));
        }
        atomicMin(nearestHit, key);
        barrier();
        if (key == nearestHit) {
            nearestPlane = vec4(normal, -hit.t * dot(normal, direction));
        }
        barrier();

        if (uintBitsToFloat(nearestHit) < clearance) {
            // So are the others along that surface.
            isOpen = isOpen && thread != tried && abs(dot(nearestPlane, vec4(own - place, 1.0))) > 0.9 * clearance;
        } else {
            isOpen = isOpen && !isClearBetween(place, own);
            if (float(backFaces) <= bake.backFaceShare * float(GROUP)) {
                sites[gl_WorkGroupID.x].probes[found++] = vec4(place, 1.0);
            }
        }
    }
    if (thread >= found && thread < SIDES) {
        sites[gl_WorkGroupID.x].probes[thread] = vec4(0.0);
    }
}
