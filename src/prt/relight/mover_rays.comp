#version 460
// Lets dynamic instances block a probe's transfer entries, and send it their own reflected light.
//
// Only an entry whose cone touches a mover's bounding box traces rays. A ray that hits a mover takes that surface's
// radiance in place of the patch's. Walls, such as doors, must shut light out entirely, which takes three more rules:
// - A ray that a static surface stops short of the patch is discarded, as it may have passed just beside the wall.
// - A patch that a wall cuts through holds light from both sides, so the ray's own hit is shaded in its place.
// - The probe keeps the plane of the nearest wall, behind which the lookup does not use it.
#include "gpu/pass.glsl"

#include "base/geometry.glsl"
#include "prt/relight/entries.glsl"
#include "prt/relight/projection.glsl"
#include "scene/lights/next_event.glsl"

WRITES(0, ProbeJob jobs[]);
READS(4, ProbeRecord probes[]);
READS(5, vec4 patchSpheres[]);
READS(6, UnbakedInstance unbaked[]);
READS(7, uint bakedEmitterBits[]);

#include "prt/relight/unbaked.glsl"

// No point is in front of this plane.
const vec4 HIDES_PROBE = vec4(0.0, 0.0, 0.0, -1.0);

// A transfer entry, in the scene's space.
struct EntryCone {
    vec3 origin;
    vec3 direction;
    float solidAngle;
    vec4 patchSphere; // The radius is 0 for the sky.
    float distance;   // To the sphere's centre.
};

// What one thread's rays have learnt about the movers around the probe.
struct Surroundings {
    vec2 backFaces; // The solid angles under which it sees props, and nearby walls, from behind.
    float wallDistance;
    vec4 wallPlane; // Relative to the probe.
};

struct Contact {
    uint kinds; // Of the movers that the cone touches.
    bool cutsPatch;
};

// The cone is tested as a ray, against each box padded by the cone's radius at its far end.
Contact contactOf(EntryCone cone) {
    Contact contact = Contact(0u, false);
    float limit = cone.distance + cone.patchSphere.w;
    vec3 inverseDirection = (2.0 * step(0.0, cone.direction) - 1.0) / max(abs(cone.direction), 1e-6);
    for (uint i = 0u; i < countOfNearbyMovers(); ++i) {
        UnbakedInstance box = nearbyMover(i);
        vec3 low = box.min - cone.origin;
        vec3 high = box.max - cone.origin;
        float padding = sqrt(cone.solidAngle / PI) * min(length(max(-low, high)), limit);
        vec3 toLow = (low - padding) * inverseDirection;
        vec3 toHigh = (high + padding) * inverseDirection;
        bool touches = max(largest(min(toLow, toHigh)), 0.0) <= min(-largest(-max(toLow, toHigh)), limit);
        bool cuts = box.kind == WALL_MOVER && distanceToBox(cone.patchSphere.xyz, box) < cone.patchSphere.w;
        contact = Contact(contact.kinds | (touches || cuts ? box.kind : 0u), contact.cutsPatch || cuts);
    }
    return contact;
}

// A hit's radiance, as surfels.comp computes a surfel's. Emission that the bake lacks comes from emitter_rays.comp.
vec3 shadeHit(vec3 origin, vec3 direction, PathHit path, float spread, uint random) {
    Surface surface = surfaceAt(origin, direction, path, spread);
    vec3 irradiance =
        sampleBouncedDirectLight(surface, random) +
        relight.bounceStrength *
            aglowLookUp(aglowQuery(surface.position, surface.normal, origin - surface.position, false)).rgb;
    return (hasBakedEmission(surface.instance) ? surface.emission : vec3(0.0)) + surface.albedo / PI * irradiance;
}

void noteMoverHit(inout Surroundings around, vec3 origin, vec3 direction, Hit hit, float solidAngle, float reach) {
    SurfaceInteraction interaction = interactionAt(origin, direction, hit);
    bool isProp = (sceneInstances[hit.instance].flags & WALL_RAY) != 0u; // Only props are hidden from such rays.
    bool isNearbyWall = !isProp && hit.t < reach;
    around.backFaces += interaction.fromBehind ? solidAngle * vec2(isProp, isNearbyWall) : vec2(0.0);
    if (isNearbyWall && hit.t < around.wallDistance) {
        around.wallDistance = hit.t;
        around.wallPlane = planeAlongRay(direction, hit.t, interaction.normal);
    }
}

bool hasReachedPatch(EntryCone cone, vec3 direction, Hit hit) {
    return !isHit(hit) || hit.t >= cone.distance ||
           distance(cone.origin + hit.t * direction, cone.patchSphere.xyz) < cone.patchSphere.w;
}

// The mean radiance of `rayCount` rays through a cone that touches a mover. Alpha is 0 if all were discarded.
vec4 traceEntry(EntryCone cone, Contact contact, vec3 patchRadiance, uint rayCount, uint seed, float reach,
                inout Surroundings around) {
    vec4 sum = vec4(0.0);
    [[dont_unroll]] for (uint i = 0u; i < rayCount || (sum.a == 0.0 && i < MIN_RAYS_TO_GIVE_UP); ++i) {
        // The rays spiral out from near the cone's axis.
        vec2 u =
            vec2(rayCount == 1u && i == 0u ? 0.0 : fract((float(i) + 0.5) / float(rayCount)), goldenPoint(i, seed));
        vec3 direction = coneDirection(cone.direction, min(cone.solidAngle / (2.0 * PI), 1.0), discPoint(u));
        PathHit path = tracePath(cone.origin, direction, cone.distance + cone.patchSphere.w, INDIRECT_RAY,
                                 goldenPoint(i, ~seed), false);
        Hit hit = path.hit;
        // Only movers are hidden from a STATIC_RAY.
        bool isOnMover =
            isHit(hit) && hit.instance != NO_INSTANCE && (sceneInstances[hit.instance].flags & STATIC_RAY) != 0u;
        if (isOnMover) {
            noteMoverHit(around, cone.origin, direction, hit, cone.solidAngle / float(rayCount), reach);
        } else if ((contact.kinds & WALL_MOVER) != 0u && !hasReachedPatch(cone, direction, hit)) {
            continue;
        }
        if (isOnMover || (contact.cutsPatch && isHit(hit))) {
            sum += vec4(shadeHit(cone.origin, direction, path, sqrt(cone.solidAngle / float(rayCount)), hash(seed, i)),
                        1.0);
        } else {
            sum += vec4(path.tint * patchRadiance, 1.0);
        }
    }
    return sum / max(sum.a, 1.0);
}

shared uvec2 backFaceSums; // In 1/65,536 of the sphere.
shared uint nearestWall;   // The bits of its distance, with the thread's index in the lowest.
shared vec4 nearestWallPlane;

// Combines what all threads have learnt. The back faces become fractions of the sphere.
Surroundings surroundingsOfGroup(Surroundings own) {
    backFaceSums = uvec2(0u);
    nearestWall = ~0u;
    barrier();
    uvec2 backFaces = uvec2(own.backFaces * (65536.0 / (4.0 * PI)));
    atomicAdd(backFaceSums.x, backFaces.x);
    atomicAdd(backFaceSums.y, backFaces.y);
    uint key = floatBitsToUint(own.wallDistance) & ~(GROUP_SIZE - 1u) | gl_LocalInvocationIndex;
    atomicMin(nearestWall, key);
    barrier();
    if (key == nearestWall) {
        nearestWallPlane = own.wallPlane;
    }
    barrier();
    return Surroundings(vec2(backFaceSums) / 65536.0, uintBitsToFloat(nearestWall), nearestWallPlane);
}

// The sum of probes.comp, with rays for the entries that movers may block. An entry gets more of them the more of the
// sphere, or of the light without movers, it stands for. If all of them are discarded, it takes the probe's last mean.
Sums sumsAmongMovers(ProbeRecord probe, uint probeSlot, float bakedLuminance, inout Surroundings around) {
    Projection projection = projectionOf(probe, probeSlot);
    Sums sums = noSums();
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < probe.entryCount; i += GROUP_SIZE) {
        TransferEntry entry = entries[probe.firstEntry + i];
        uint slot = slotOf(entry);
        if (slot == AGLOW_ABSENT) {
            continue;
        }
        vec4 sphere = patchSpheres[slot];
        EntryCone cone = EntryCone(aglowGrid.bake.origin + probe.position, directionOf(entry),
                                   weightOf(entry) * STERADIANS_PER_UNIT, sphere + vec4(aglowGrid.bake.origin, 0.0),
                                   sphere.w > 0.0 ? distance(probe.position, sphere.xyz) : FAR_AWAY);
        vec3 patchRadiance = patchStates[slot].radiance;
        vec3 radiance = patchRadiance * tintOf(probe, i);
        Contact contact = contactOf(cone);
        if (contact.kinds != 0u) {
            float share = cone.solidAngle / (4.0 * PI) * max(luminance(radiance) / max(bakedLuminance, 1e-30), 1.0);
            uint rayCount = uint(clamp(ceil(share * MOVER_RAYS_PER_SPHERE), 1.0, float(MAX_RAYS_PER_ENTRY)));
            vec4 traced =
                traceEntry(cone, contact, patchRadiance, rayCount, hash(seedOf(probe), i), probe.reach, around);
            radiance = traced.a > 0.0 ? finiteOrBlack(traced.rgb) : aglowBakedProbes[probeSlot].mean / PI;
        }
        addSample(sums, projection, cone.direction, cone.solidAngle, radiance);
    }
    return sums;
}

void main() {
    uint job = gl_WorkGroupID.x;
    uint slot = jobs[job].slot;
    if (slot == NO_SLOT) {
        return;
    }
    ProbeRecord probe = probes[slot];
    if (!findNearbyMovers(aglowGrid.bake.origin + probe.position)) {
        return;
    }
    vec4 baked = jobs[job].patchSums.rows[0];
    Surroundings around = Surroundings(vec2(0.0), FAR_AWAY, vec4(0.0));
    vec4 total = totalOfRow(sumsAmongMovers(probe, slot, luminance(baked.rgb) / max(baked.a, 1e-10), around));
    around = surroundingsOfGroup(around);

    // A probe that a prop has swallowed sees only its dark inside, and would darken everything around it. It keeps the
    // light without movers. One inside a wall has the light of neither side, and is hidden.
    bool isInsideProp = around.backFaces.x > INSIDE_PROP_FRACTION;
    if (!isInsideProp && gl_LocalInvocationIndex < SUM_ROWS) {
        jobs[job].patchSums.rows[gl_LocalInvocationIndex] = total;
    }
    if (gl_LocalInvocationIndex == 0u) {
        jobs[job].isInsideProp = uint(isInsideProp);
        jobs[job].wallPlane = isInsideProp ? vec4(0.0)
                              : around.backFaces.y > INSIDE_WALL_FRACTION
                                  ? HIDES_PROBE
                                  : around.wallPlane / vec4(1.0, 1.0, 1.0, probe.reach);
    }
}
