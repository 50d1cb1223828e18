#version 460
// Moves a probe to just clear of the surfaces around it, then measures the distances from where it ends up.
// Its rays are fixed, so the same geometry always gives the same answer.
#include "gpu/pass.glsl"

#include "ddgi/site.glsl"
#include "scene/surface.glsl"

THREADS(GROUP, 1);
READS(1, uint jobs[]);
READS(2, vec4 offsetTable[]);
WRITES(3, ProbeState states[]);
WRITES(4, uint records[]);
WRITES(5, vec4 offsets[]);
WRITES_IMAGE(6, distanceAtlas);

// Lengths are in units of spacing.
const float CLEARANCE = 0.1;
const float BLOCKED = 4.0;                         // The least cost of an offset without that clearance.
const vec3 NUDGE = vec3(0.0011, 0.0017, -0.0013); // Keeps a ray's origin out of a wall that lies on the grid.
const uint DISTANCE_RAYS = PLACE_RAYS - GROUP;

shared vec4 hitPoints[GROUP]; // And the radius of surface that each stands for; 0 for none.
shared vec3 hitNormals[GROUP];
shared vec4 measured[DISTANCE_RAYS]; // Direction and distance.
shared uint backFacesFromHome, backFacesFromPlace, nearHits, cheapest;

// The distance from a point to the nearest surface, negative behind it; and the farthest that it lies behind any.
vec2 clearances(vec3 point) {
    vec2 found = vec2(1.0, 0.0);
    for (uint i = 0u; i < rolled(GROUP); ++i) {
        if (hitPoints[i].w > 0.0) {
            vec3 away = point - hitPoints[i].xyz;
            float height = dot(away, hitNormals[i]);
            float aside = length(away - height * hitNormals[i]) - hitPoints[i].w;
            found.x = min(found.x, aside > 0.0 ? length(vec2(aside, height)) : height);
            found.y = max(found.y, aside > 0.0 ? 0.0 : -height);
        }
    }
    return found;
}

// A probe leaves a solid by the nearest way, but does not cross a lone sheet: either side may be a room.
// One that serves a surface is `pulled` toward it, since light half a cell away is mostly brighter than light on it.
float costOf(uint entry, bool enclosed, bool pulled) {
    vec3 offset = offsetTable[entry].xyz;
    vec2 clear = clearances(offset);
    if (enclosed) {
        return length(offset) + (clear.y >= CLEARANCE ? 0.0 : BLOCKED);
    }
    return clear.x >= CLEARANCE ? 0.3 * length(offset) + (pulled ? clear.x - CLEARANCE : 0.0) : BLOCKED + (CLEARANCE - clear.x) + 0.01 * length(offset);
}

// Traces one ray, and returns its direction and length.
vec4 survey(Site site, vec3 offset, uint ray, uint count, out Contact contact) {
    float unit = site.cascade.unit;
    vec3 origin = site.home + (offset + NUDGE) * unit;
    vec3 direction = fibonacciDirection(ray, count);
    Hit hit = traceClosest(origin, direction, site.cascade.reach, INDIRECT_RAY);
    contact.backFace = false;
    contact.normal = vec3(0.0);
    if (isHit(hit)) {
        contact = contactAt(origin, direction, hit);
    }
    return vec4(direction, hit.t / unit);
}

void lookAround(Site site, uint thread) {
    Contact contact;
    vec4 ray = survey(site, vec3(0.0), thread, GROUP, contact);
    vec3 point = NUDGE + ray.xyz * ray.w;
    bool near = contact.normal != vec3(0.0) && largest(abs(point) * site.cascade.unit / site.cascade.spacing) < 1.25;
    hitPoints[thread] = vec4(point, near ? 0.1 + 0.35 * ray.w : 0.0);
    hitNormals[thread] = contact.normal;
    atomicAdd(backFacesFromHome, uint(contact.backFace));
    atomicAdd(nearHits, uint(near));
}

void chooseOffset(uint thread, uint record, bool wasBuried) {
    bool enclosed = backFacesFromHome > (wasBuried ? GROUP / 4u : GROUP * 7u / 8u);
    bool pulled = frame.classic == 0u && clearances(vec3(0.0)).x < 1.0;
    for (uint entry = thread; entry < rolled(OFFSET_COUNT); entry += GROUP) {
        float cost = costOf(entry, enclosed, pulled);
        // An offset that still serves is kept, so that probes do not flit about.
        bool kept = (record & AGLOW_PLACED) != 0u && entry == (record & AGLOW_OFFSET_BITS) && cost < BLOCKED;
        atomicMin(cheapest, (kept ? 0u : 1u + uint(cost * 1e4)) << 8 | entry);
    }
}

void writeMoments(Site site, uint thread) {
    uint size = uint(imageSize(distanceAtlas).x) / AGLOW_ATLAS_COLUMNS;
    for (uint texel = thread; texel < size * size; texel += GROUP) {
        vec3 direction = texelDirection(texel, size, aglowGrid.distanceRadius);
        vec3 sums = vec3(0.0);
        for (uint i = 0u; i < rolled(DISTANCE_RAYS); ++i) {
            float weight = exp2(70.0 * (dot(direction, measured[i].xyz) - 1.0));
            sums += weight * vec3(measured[i].w, measured[i].w * measured[i].w, 1.0);
        }
        imageStore(distanceAtlas, atlasTexel(site.probe, texel, size), vec4(sums.xy / sums.z, 0.0, 0.0));
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    Site site = siteOf(jobs[frame.listStarts[PLACE_JOBS] + gl_WorkGroupID.x]);
    uint before = records[site.probe];
    bool wasBuried = (states[site.probe].work & WAS_BURIED) != 0u;
    backFacesFromHome = backFacesFromPlace = nearHits = 0u;
    cheapest = ~0u;
    barrier();

    lookAround(site, thread);
    barrier();

    bool inAir = nearHits == 0u;
    if (!inAir) {
        chooseOffset(thread, before, wasBuried);
    }
    barrier();

    uint entry = inAir ? 0u : cheapest & AGLOW_OFFSET_BITS;
    for (uint ray = thread; ray < rolled(DISTANCE_RAYS); ray += GROUP) {
        Contact contact;
        measured[ray] = survey(site, offsetTable[entry].xyz, ray, DISTANCE_RAYS, contact);
        measured[ray].w *= site.cascade.unit / site.cascade.reach;
        atomicAdd(backFacesFromPlace, uint(contact.backFace));
    }
    barrier();

    writeMoments(site, thread);
    bool wasPlaced = (before & AGLOW_PLACED) != 0u;
    bool moved = wasPlaced && entry != (before & AGLOW_OFFSET_BITS);

    // The cells that it is a corner of depend on it, and if it moved so may those that it stands in for.
    ivec3 toCell = -aglowAround(thread);
    bool isCorner = all(equal(toCell, clamp(toCell, -1, 0)));
    bool changed = moved || !wasPlaced || inAir != ((before & AGLOW_IN_AIR) != 0u);
    if (changed && hasNeighbour(site, toCell) && hasNeighbour(site, toCell + 1) &&
        (isCorner || (moved && (records[neighbour(site, toCell)] & AGLOW_CELL_REACHES) != 0u))) {
        atomicOr(states[neighbour(site, toCell)].work, moved ? NEEDS_CELL | PROBE_MOVED : NEEDS_CELL);
    }

    if (thread == 0u) {
        bool behind = backFacesFromPlace > DISTANCE_RAYS / 4u;
        uint lost = AGLOW_OFFSET_BITS | AGLOW_IN_AIR | AGLOW_BEHIND | (moved ? AGLOW_CONFIDENCE_BITS : 0u) |
                    (moved || !behind ? AGLOW_BURIED : 0u);
        records[site.probe] =
            (before & ~lost) | entry | AGLOW_PLACED | (inAir ? AGLOW_IN_AIR : 0u) | (behind ? AGLOW_BEHIND : 0u);
        if (aglowGrid.hasByteOffsets == 0u) {
            offsets[site.probe] = offsetTable[entry];
        }
        atomicAnd(states[site.probe].work, ~NEEDS_PLACE);
        if (moved || (before & lost & AGLOW_BURIED) != 0u) {
            states[site.probe].unrest = max(states[site.probe].unrest, 0.5 * FULL_UNREST);
            states[site.probe].updates = 0u;
        }
    }
}
