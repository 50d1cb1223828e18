#version 460
// Finds the planes that cut a cell, and which probes each region between them can see.
// This is what keeps light from leaking: flat walls and their corners part a cell exactly, however thin they are.
// Where four planes do not describe the geometry, a region keeps the probes of both sides and distances decide.
#include "gpu/pass.glsl"

#include "ddgi/site.glsl"
#include "scene/surface.glsl"

THREADS(GROUP, 1);
READS(1, uint jobs[]);
WRITES(2, ProbeState states[]);
WRITES(3, uint records[]);
WRITES(4, AglowCell cells[]);

// Points are in cells from the cell's centre.
const uint FINDING_RAYS = 4u * GROUP;
const uint MOST_STAND_INS = (CELL_RAYS - FINDING_RAYS - 8u * AGLOW_CELL_REGIONS) / GROUP;
const float SAME_PLANE = 0.75 * AGLOW_ON_PLANE;

shared vec4 hitPoints[FINDING_RAYS]; // And how much each counts; 0 for none.
shared vec3 hitNormals[FINDING_RAYS];
shared uint bestHit[AGLOW_CELL_PLANES];
shared uint seen[AGLOW_CELL_REGIONS];
shared int frontFaces[AGLOW_CELL_REGIONS]; // Less back faces, among what blocks the region's view.
shared uint nearestStandIn[AGLOW_CELL_REGIONS];
shared uint occupiedRegions;

Site site;
vec4 planes[AGLOW_CELL_PLANES];
uint planeCount = 0u;

vec3 toWorld(vec3 point) {
    return site.home + (point + 0.5) * site.cascade.unit;
}

vec3 probePoint(ivec3 step) {
    uint probe = neighbour(site, step);
    return vec3(step) - 0.5 + aglowProbeOffset(probe, records[probe]);
}

// The probes look at the cell and well past it: a room whose very corner pokes in is still found by its walls.
void findSurface(uint ray) {
    vec3 from = probePoint(aglowCorner(ray % 8u));
    vec3 target = 2.0 * fract(0.5 + float(ray) * vec3(0.8191725, 0.6710436, 0.5497005)) - 1.0;
    vec3 direction = safeNormalize(target - from, vec3(1.0, 0.0, 0.0));
    Hit hit = traceClosest(toWorld(from), direction, 2.5 * site.cascade.unit, INDIRECT_RAY);
    hitPoints[ray] = vec4(0.0);
    hitNormals[ray] = vec3(0.0);
    if (isHit(hit)) {
        vec3 point = from + direction * hit.t / site.cascade.unit;
        vec3 normal = contactAt(toWorld(from), direction, hit).normal;
        bool cutsCell = abs(dot(normal, point)) < 0.5 * dot(abs(normal), vec3(1.0)) + AGLOW_ON_PLANE;
        hitPoints[ray] = vec4(point, !cutsCell ? 0.0 : largest(abs(point)) < 0.6 ? 1.0 : 0.25);
        hitNormals[ray] = normal;
    }
}

vec4 planeOfHit(uint ray) {
    return vec4(hitNormals[ray], -dot(hitNormals[ray], hitPoints[ray].xyz));
}

bool isParallel(vec4 plane, uint ray) {
    return abs(dot(plane.xyz, hitNormals[ray])) > 0.95;
}

bool liesIn(vec4 plane, uint ray) {
    return isParallel(plane, ray) && abs(dot(plane, vec4(hitPoints[ray].xyz, 1.0))) < SAME_PLANE;
}

float supportOf(uint ray) {
    vec4 plane = planeOfHit(ray);
    float support = 0.0;
    for (uint other = 0u; hitPoints[ray].w > 0.0 && other < FINDING_RAYS; ++other) {
        support += liesIn(plane, other) ? hitPoints[other].w : 0.0;
    }
    return sqrt(support);
}

// The best supported first. A wall's second face adds little, so it waits for planes that lie another way.
void choosePlanes(uint thread) {
    vec4 scores;
    for (uint i = 0u; i < 4u; ++i) {
        scores[i] = supportOf(thread + i * GROUP);
    }
    for (uint round = 0u; round < AGLOW_CELL_PLANES; ++round) {
        for (uint i = 0u; i < 4u; ++i) {
            atomicMax(bestHit[round], uint(ceil(scores[i] * 1e3)) << 8 | (thread + i * GROUP));
        }
        barrier();
        bool found = bestHit[round] >> 8 != 0u;
        planes[round] = found ? planeOfHit(bestHit[round] & 0xFFu) : vec4(0.0);
        planeCount += uint(found);
        for (uint i = 0u; i < 4u; ++i) {
            uint ray = thread + i * GROUP;
            scores[i] *= liesIn(planes[round], ray) ? 0.0 : isParallel(planes[round], ray) ? 0.1 : 1.0;
        }
    }
}

// Moves a point into a region, well clear of its planes if there is room, and a little out of the cell if need be.
bool moveIntoRegion(uint region, inout vec3 point) {
    for (uint turn = 0u; turn < 15u; ++turn) {
        float margin = turn < 5u ? 0.12 : turn < 10u ? 0.06 : 0.015;
        float bound = turn < 5u ? 0.5 : 0.7;
        point = clamp(point, -bound, bound);
        float shortfall = 0.0;
        for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
            vec4 plane = (region >> i & 1u) != 0u ? planes[i] : -planes[i];
            float missing = i < planeCount ? max(margin - dot(plane, vec4(point, 1.0)), 0.0) : 0.0;
            point += plane.xyz * missing;
            shortfall += missing;
        }
        if (shortfall < 0.2 * margin) {
            return true;
        }
    }
    return false;
}

// Whether a probe is seen from the part of a region that is nearest to it.
bool regionSees(uint region, vec3 probe, out float away) {
    vec3 point = probe;
    if (!moveIntoRegion(region, point)) {
        return false;
    }
    atomicOr(occupiedRegions, 1u << region);
    away = distance(point, probe);
    if (away < 1e-3) {
        return true;
    }
    vec3 direction = (probe - point) / away;
    Hit hit = traceClosest(toWorld(point), direction, away * site.cascade.unit, INDIRECT_RAY);
    if (isHit(hit)) {
        atomicAdd(frontFaces[region], contactAt(toWorld(point), direction, hit).backFace ? -1 : 1);
    }
    return !isHit(hit);
}

// Regions that see no corner, those in the open first.
uint regionsWithoutProbes() {
    uint open = 0u;
    uint solid = 0u;
    for (uint region = 0u; region < AGLOW_CELL_REGIONS; ++region) {
        uint lacking = seen[region] == 0u ? occupiedRegions & 1u << region : 0u;
        open |= frontFaces[region] >= 0 ? lacking : 0u;
        solid |= frontFaces[region] < 0 ? lacking : 0u;
    }
    return open | solid << AGLOW_CELL_REGIONS;
}

uint entryOf(uint region) {
    if (seen[region] != 0u) {
        return seen[region];
    }
    if (nearestStandIn[region] != ~0u) {
        return AGLOW_STAND_IN | (nearestStandIn[region] & 63u);
    }
    // No surface should lie inside a solid, or nowhere. If one does, the planes are wrong and must not blacken it.
    return (occupiedRegions >> region & 1u) != 0u && frontFaces[region] >= 0 ? 0u : 0xFFu;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    site = siteOf(jobs[frame.listStarts[CELL_JOBS] + gl_WorkGroupID.x]);
    uint own = thread % AGLOW_CELL_REGIONS;
    bestHit[thread % AGLOW_CELL_PLANES] = seen[own] = occupiedRegions = 0u;
    frontFaces[own] = 0;
    nearestStandIn[own] = ~0u;
    [[dont_unroll]] for (uint ray = thread; ray < FINDING_RAYS; ray += GROUP) {
        findSurface(ray);
    }
    barrier();

    choosePlanes(thread);
    float away;
    [[dont_unroll]] for (uint pair = thread; pair < 8u << planeCount; pair += GROUP) {
        if (regionSees(pair / 8u, probePoint(aglowCorner(pair % 8u)), away)) {
            atomicOr(seen[pair / 8u], 1u << pair % 8u);
        }
    }
    barrier();

    uint lacking = regionsWithoutProbes();
    barrier();
    [[dont_unroll]] for (uint i = 0u; i < MOST_STAND_INS && lacking != 0u; ++i, lacking &= lacking - 1u) {
        uint region = uint(findLSB(lacking)) % AGLOW_CELL_REGIONS;
        if (hasNeighbour(site, aglowAround(thread)) && regionSees(region, probePoint(aglowAround(thread)), away)) {
            atomicMin(nearestStandIn[region], uint(away * 1e3) << 6 | thread);
        }
    }
    barrier();

    if (thread < AGLOW_CELL_REGIONS / 2u) {
        cells[site.probe].regions[thread] = entryOf(2u * thread) | entryOf(2u * thread + 1u) << 16;
    }
    if (thread == 0u) {
        for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
            cells[site.probe].planes[i] = uvec2(packSnorm2x16(planes[i].xy), packSnorm2x16(planes[i].zw));
        }
        bool cut = planeCount != 0u || seen[0] != 0xFFu;
        records[site.probe] = (records[site.probe] & ~AGLOW_CELL_CUT) | AGLOW_CELL_READY | (cut ? AGLOW_CELL_CUT : 0u);
        states[site.probe].work &= ~NEEDS_CELL;
    }
}
