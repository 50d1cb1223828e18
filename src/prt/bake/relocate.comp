#version 460
// Probe relocation. For each part into which geometry divides the space around a corner, it finds the nearest position
// that is clear of surfaces and outside all solids.
//
// DDGI's relocate.comp must choose one offset from a few rays, in every frame. A bake has time to test each position
// with rays of its own, and may keep several.
//
// A work group handles one corner, and each thread owns one candidate position. In each attempt, the group takes the
// nearest remaining candidate, and each thread traces one ray from it. If a surface is too close, the candidates along
// that surface are dropped. Otherwise all candidates that see the position are dropped, since they lie in the same
// space, and it becomes a probe unless that space is the inside of a solid.
#include "gpu/pass.glsl"

#include "base/geometry.glsl"
#include "prt/bake/baking.glsl"
#include "scene/lights/light_sampler.glsl"

READS(0, vec4 candidates[]); // Offsets in leaf widths, nearest first.
READS(1, vec4 corners[]);    // W is the leaf's width.
WRITES(2, CornerProbes cornerProbes[]);

shared uint nearestCandidate;
shared uint solidVotes;   // The three sums of solidTestVotes, a byte for each.
shared uint nearestHit;   // The bits of its distance, with the thread's index in the lowest.
shared vec4 nearestPlane; // That hit's normal, and its plane's distance from the tested position.

shared uint deepHits;
shared uint signsOfRoom;

// Faces that point outward make a solid, but people build rooms that way too. Such a shell is a room if it is wide in
// all directions, and a ray finds something that a solid lacks: an opening, the front of some object, a lamp, or that
// the shell is most of the scene. All threads of the group call this.
bool isInOutwardRoom(vec3 position) {
    deepHits = signsOfRoom = 0u;
    barrier();
    vec3 origin = bake.origin + position;
    // The first round of rays is enough to tell most solids, which are thin.
    [[dont_unroll]] for (uint round = 0u; round < ROOM_TEST_ROUNDS; ++round) {
        uint ray = gl_LocalInvocationIndex * ROOM_TEST_ROUNDS + round;
        vec3 direction = randomRotation(round) * fibonacciDirection(gl_LocalInvocationIndex, GROUP_SIZE);
        float limit = FAR_AWAY;
        // Every second round aims at lamps.
        bool aimsAtLamp = (round & 1u) != 0u && hasLocalLights();
        if (aimsAtLamp) {
            uint random = ray;
            PickedLight lamp = pickLight(scene.localLightRoot, FOR_DIRECT_LIGHT, pointInFreeSpace(origin),
                                         (float(ray) + 0.5) / float(GROUP_SIZE * ROOM_TEST_ROUNDS), random);
            aimsAtLamp = lamp.probability > 0.0;
            direction = aimsAtLamp ? sceneLocalLights[lamp.index].position - origin : direction;
            limit = aimsAtLamp ? SHADOW_RAY_REACH : limit;
        }
        Hit hit = traceClosest(origin, direction, limit, BAKE_RAY);
        bool isSign = !isHit(hit);
        float depth = FAR_AWAY; // The distance to the plane of the hit.
        if (isHit(hit) && !aimsAtLamp) {
            SurfaceInteraction interaction = interactionAt(origin, direction, hit);
            depth = -hit.t * dot(interaction.normal, direction);
            isSign = !interaction.backFace || hit.t > OUTERMOST_ROOM_FRACTION * bake.sceneWidth;
        }
        atomicAdd(deepHits, uint(round == 0u && depth > bake.minRoomWidth));
        atomicOr(signsOfRoom, uint(isSign));
        barrier();
        bool isThin = float(deepHits) < MIN_DEEP_HIT_FRACTION * float(GROUP_SIZE);
        bool hasSign = signsOfRoom != 0u;
        barrier();
        if (isThin || hasSign) {
            return !isThin;
        }
    }
    return false;
}

// A probe far from its surface is less occluded than the surface, and so lights it too brightly. This moves it along
// the nearest surface's normal, if that surface is within a leaf's width. `maxStep` is where that line leaves the
// sphere of allowed offsets.
vec3 movedTowardSurface(vec3 position, vec4 corner, float clearance) {
    float gap = nearestPlane.w - TARGET_CLEARANCES * clearance;
    vec3 offset = position - corner.xyz;
    float along = dot(offset, nearestPlane.xyz);
    float maxDistance = bake.maxOffset * corner.w;
    float maxStep = along + sqrt(max(along * along + maxDistance * maxDistance - dot(offset, offset), 0.0));
    return position -
           nearestPlane.xyz * (uintBitsToFloat(nearestHit) < corner.w ? clamp(gap, 0.0, max(maxStep, 0.0)) : 0.0);
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    vec4 corner = corners[gl_WorkGroupID.x];
    vec3 ownPosition = corner.xyz + corner.w * candidates[min(thread, bake.candidateCount - 1u)].xyz;
    float clearance = min(bake.clearance, MAX_CLEARANCE_PER_LEAF_WIDTH * corner.w);
    bool isCandidate = thread < bake.candidateCount;
    uint found = 0u;

    [[dont_unroll]] for (uint attempt = 0u; attempt < MAX_RELOCATION_ATTEMPTS && found < PROBES_PER_CORNER; ++attempt) {
        barrier();
        nearestCandidate = nearestHit = ~0u;
        solidVotes = 0u;
        barrier();
        atomicMin(nearestCandidate, isCandidate ? thread : ~0u);
        barrier();
        uint tried = nearestCandidate;
        if (tried == ~0u) {
            break;
        }

        vec3 position = corner.xyz + corner.w * candidates[tried].xyz;
        vec3 direction = fibonacciDirection(thread, GROUP_SIZE);
        Hit hit = traceClosest(bake.origin + position, direction, FAR_AWAY, BAKE_RAY);
        uint key = floatBitsToUint(hit.t) & ~(GROUP_SIZE - 1u) | thread;
        uvec3 votes = solidTestVotes(bake.origin + position, direction, hit);
        atomicAdd(solidVotes, votes.x | votes.y << 8 | votes.z << 16);
        atomicMin(nearestHit, key);
        barrier();
        if (key == nearestHit) {
            vec3 normal = isHit(hit) ? interactionAt(bake.origin + position, direction, hit).normal : vec3(0.0);
            nearestPlane = planeAlongRay(direction, hit.t, normal);
        }
        barrier();

        if (uintBitsToFloat(nearestHit) < clearance) {
            // The position is too close to a surface, and so are the other candidates near that surface's plane.
            isCandidate = isCandidate && thread != tried &&
                          abs(signedDistance(nearestPlane, ownPosition - position)) > REJECTED_CLEARANCES * clearance;
        } else {
            isCandidate = isCandidate && !isVisibleBetween(position, ownPosition);
            uvec3 sums = uvec3(solidVotes) >> uvec3(0u, 8u, 16u) & 0xFFu;
            // A shell that would be a solid with double-sided faces is one with single-sided faces too.
            if (!isInsideSolid(sums, GROUP_SIZE) ||
                (!isInsideSolid(uvec3(0u, sums.yz), GROUP_SIZE) && isInOutwardRoom(position))) {
                cornerProbes[gl_WorkGroupID.x].probes[found++] =
                    vec4(movedTowardSurface(position, corner, clearance), 1.0);
            }
        }
    }
    if (thread >= found && thread < PROBES_PER_CORNER) {
        cornerProbes[gl_WorkGroupID.x].probes[thread] = vec4(0.0);
    }
}
