#version 460
// Classifies the visibility within a cell, the cube between eight probes. This is what keeps light from leaking.
//
//   1. Up to four planes are fitted to the cell's geometry (cell_planes.glsl). They part it into 16 regions: bit i of a
//      region's number says on which side of plane i it lies.
//   2. Rays decide which of the corner probes each region sees.
//   3. Up to four regions that see no corner look for a fallback among the 4 x 4 x 4 probes around the cell.
//   4. A small enclosed space that no corner sees into is a pocket (find_pocket.glsl), and gets a probe of its own.
//
// Flat walls and their corners part a cell exactly, however thin they are. A cell whose geometry the planes do not
// describe is called rough. Its regions also list the corners that they might see, to which the lookup gives a
// small weight.
#include "gpu/pass.glsl"

#include "ddgi/probe_grid.glsl"

// A frame has too few cells to fill a GPU, so it waits for one thread's chain of rays. A wide group keeps that short.
THREADS(PLANE_RAYS, 1);
READS(1, uint jobs[]);
WRITES(2, ProbeState states[]);
WRITES(3, uint records[]);
WRITES(4, AglowCell cells[]);
WRITES(5, AglowCell foundPockets[]); // By job, for pockets.comp. The key is 0 if the cell has none.

#include "ddgi/placement/find_pocket.glsl"

// A set of corners is a byte, with a bit for each.
shared uint visibleCorners[AGLOW_CELL_REGIONS]; // Those that a ray from the region's test point reached.
// Those whose rays hit in the region. The second byte has those whose hits lay on a curve, and so may belong elsewhere.
shared uint cornersFromHits[AGLOW_CELL_REGIONS];
shared uint crossingCorners[AGLOW_CELL_PLANES];  // Those whose rays passed through the plane.
shared int frontFaceBalance[AGLOW_CELL_REGIONS]; // Front faces less back faces, among what blocks the region's rays.
shared uint nearestFallback[AGLOW_CELL_REGIONS]; // A distance, above six bits for aglowAroundCell.
shared uint nonEmptyRegions;
shared uint roughHitCount;

// A plane is endless, but the wall that it stands for may end within the cell.
void recordCrossings(uint ray) {
    vec3 origin = probeInCell(aglowCorner(ray % 8u));
    for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
        float startHeight = signedDistance(planes[i], origin);
        float endHeight = signedDistance(planes[i], rayEnds[ray]);
        if (startHeight * endHeight < 0.0 && abs(endHeight) > AGLOW_ON_PLANE &&
            largest(abs(mix(origin, rayEnds[ray], startHeight / (startHeight - endHeight)))) < CROSSING_BOUND) {
            atomicOr(crossingCorners[i], 1u << ray % 8u);
        }
    }
}

// A hit in the cell proves that its probe sees into the hit's region. It also tests the planes: it is explained if it
// lies in one, or parallel in front of one, as a wall's second face does.
void recordHit(uint ray) {
    vec3 point = hitPoints[ray].xyz;
    vec3 normal = hitNormals[ray];
    if (!isInsideCell(ray)) {
        return;
    }
    AglowSides sides = aglowNoSides();
    bool isExplained = false;
    bool isOnCurve = false; // Just behind the plane that stands for its surface, and so perhaps in the wrong region.
    for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
        aglowAddSide(sides, i, planes[i], point, normal, AGLOW_ON_PLANE);
        float cosine = dot(planes[i].xyz, normal);
        float inFront = cosine * signedDistance(planes[i], point);
        isExplained = isExplained || (abs(cosine) > FLAT_COSINE && inFront > -IN_PLANE);
        isOnCurve = isOnCurve || (abs(cosine) > CURVED_COSINE && inFront < -IN_PLANE && inFront > -CURVED_DEPTH);
    }
    atomicAdd(roughHitCount, uint(!isExplained));
    if (dot(normalize(probeInCell(aglowCorner(ray % 8u)) - point), normal) > GRAZING_COSINE) {
        atomicOr(cornersFromHits[aglowRegion(sides)], (isOnCurve ? 0x100u : 1u) << ray % 8u);
    }
}

void recordLoosePlanes(uint ray) {
    for (uint i = 0u; i < AGLOW_CELL_PLANES && hitPoints[ray].w > 0.0; ++i) {
        atomicOr(looseFlags[i], looseFlagsFor(planes[i], hitPoints[ray].xyz, hitNormals[ray]));
    }
}

// Moves a point into a region by projecting it onto each half-space in turn. It tries each margin in turn, and
// fails if the region is empty. Only a push takes the point to the cell's faces, since a wall may lie in one of them
// without being among the planes, and a ray along that wall would slip past its edge.
bool projectIntoRegion(uint region, inout vec3 point) {
    [[dont_unroll]] for (uint attempt = 0u; attempt < 3u * PROJECTIONS_PER_MARGIN; ++attempt) {
        uint level = attempt / PROJECTIONS_PER_MARGIN;
        float margin = level == 0u ? WIDE_MARGIN : level == 1u ? MIDDLE_MARGIN : NARROW_MARGIN;
        vec3 bound = level == 0u ? 0.5 * CORNER_INSET : vec3(TEST_POINT_BOUND);
        point = clamp(point, -bound, bound);
        float totalPush = 0.0;
        for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
            vec4 plane = (region >> i & 1u) != 0u ? planes[i] : -planes[i];
            float push = i < planeCount ? max(margin - signedDistance(plane, point), 0.0) : 0.0;
            point += plane.xyz * push;
            totalPush += push;
        }
        if (totalPush < PROJECTION_TOLERANCE * margin) {
            return true;
        }
    }
    return false;
}

// Traces a ray to a probe, from a test point in the part of the region that is nearest to it.
bool regionSeesProbe(uint region, vec3 probe, out float probeDistance) {
    vec3 point = probe;
    if (!projectIntoRegion(region, point)) {
        return false;
    }
    atomicOr(nonEmptyRegions, 1u << region);
    probeDistance = distance(point, probe);
    if (probeDistance < 1e-3) {
        return true;
    }
    vec3 direction = (probe - point) / probeDistance;
    Hit hit = traceClosest(worldFromCell(point), direction, probeDistance * lowestProbe.cascade.minSpacing,
                           INDIRECT_RAY | WALL_RAY);
    if (isHit(hit)) {
        atomicAdd(frontFaceBalance[region], interactionAt(worldFromCell(point), direction, hit).backFace ? -1 : 1);
    }
    return !isHit(hit);
}

// A bit for each region that sees no corner. Those that seem to be inside a solid are 16 bits up, and so are served
// last.
uint regionsWithoutCorners() {
    uint inOpen = 0u;
    uint inSolid = 0u;
    [[dont_unroll]] for (uint region = 0u; region < AGLOW_CELL_REGIONS; ++region) {
        uint bit = visibleCorners[region] == 0u ? nonEmptyRegions & 1u << region : 0u;
        inOpen |= frontFaceBalance[region] >= 0 ? bit : 0u;
        inSolid |= frontFaceBalance[region] < 0 ? bit : 0u;
    }
    return inOpen | inSolid << AGLOW_CELL_REGIONS;
}

// In a rough cell, a surface may fall into a region whose test points did not see the right probes. So every corner
// that sees into the cell is possible, unless a plane that stopped all of its rays parts it from the region.
uint possibleCorners(uint region) {
    uint possible = 0u;
    uint visibleAnywhere = 0u;
    [[dont_unroll]] for (uint other = 0u; other < AGLOW_CELL_REGIONS; ++other) {
        visibleAnywhere |= visibleCorners[other] | cornersFromHits[other];
    }
    [[dont_unroll]] for (uint corner = 0u; roughHitCount != 0u && corner < 8u; ++corner) {
        bool isWalledOff = false;
        for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
            bool isAbove = signedDistance(planes[i], probeInCell(aglowCorner(corner))) > 0.0;
            isWalledOff =
                isWalledOff || (isAbove != ((region >> i & 1u) != 0u) && (crossingCorners[i] >> corner & 1u) == 0u);
        }
        possible |= isWalledOff ? 0u : 1u << corner;
    }
    return possible & visibleAnywhere;
}

// The region's 16 bits in AglowCell::regions. In order of preference, they list:
//   1. the sure corners, with the possible ones in the second byte;
//   2. the possible corners alone, at full weight;
//   3. a fallback probe;
//   4. any corner whose rays hit in the region.
uint regionEntry(uint region) {
    uint sure = visibleCorners[region] | (roughHitCount != 0u ? cornersFromHits[region] & 0xFFu : 0u);
    uint possible = possibleCorners(region) | (roughHitCount != 0u ? cornersFromHits[region] >> 8 : 0u);
    if ((sure | possible) != 0u) {
        return sure != 0u ? sure | possible << 8 : possible;
    }
    if (nearestFallback[region] != ~0u) {
        return AGLOW_FALLBACK_PROBE | (nearestFallback[region] & 63u) << 8;
    }
    return (cornersFromHits[region] | cornersFromHits[region] >> 8) & 0xFFu;
}

void clearSharedMemory(uint thread) {
    uint plane = thread % AGLOW_CELL_PLANES;
    uint region = thread % AGLOW_CELL_REGIONS;
    bestHits[plane] = looseFlags[plane] = crossingCorners[plane] = 0u;
    visibleCorners[region] = cornersFromHits[region] = 0u;
    frontFaceBalance[region] = 0;
    nearestFallback[region] = ~0u;
    nonEmptyRegions = roughHitCount = 0u;
    clearPocketSearch(thread);
}

void storeCell(uint thread, bool hasFallback) {
    uint index = lowestProbe.index;
    if (thread < AGLOW_CELL_REGIONS / 2u) {
        cells[index].regions[thread] = regionEntry(2u * thread) | regionEntry(2u * thread + 1u) << 16;
    }
    if (thread == 0u) {
        for (uint i = 0u; i < AGLOW_CELL_PLANES; ++i) {
            cells[index].planes[i] = packPlane(planes[i], looseFlags[i]);
        }
        bool isCut = planeCount != 0u || visibleCorners[0] != 0xFFu;
        records[index] = (records[index] & ~(AGLOW_CELL_CUT | AGLOW_CELL_HAS_POCKET | CELL_HAS_FALLBACK)) |
                         AGLOW_CELL_READY | (isCut ? AGLOW_CELL_CUT : 0u) | (hasFallback ? CELL_HAS_FALLBACK : 0u);
        states[index].flags &= ~(NEEDS_CELL | CELL_PROBE_MOVED);
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    lowestProbe = probeCoords(jobs[frame.listStarts[CELL_JOBS] + gl_WorkGroupID.x]);
    clearSharedMemory(thread);
    tracePlaneRay(thread);
    barrier();

    choosePlanes(thread);
    if (thread < RAYS_FROM_PROBES) {
        recordHit(thread);
        recordCrossings(thread);
    }
    recordLoosePlanes(thread);
    // A thread for each pair of a region and a corner.
    float probeDistance;
    if (thread < 8u << planeCount) {
        if (regionSeesProbe(thread / 8u, probeInCell(aglowCorner(thread % 8u)), probeDistance)) {
            atomicOr(visibleCorners[thread / 8u], 1u << thread % 8u);
        }
    }
    barrier();

    // A thread for each pair of a region that needs a fallback and a probe around the cell.
    uint regionsLeft = regionsWithoutCorners();
    bool hasFallback = regionsLeft != 0u;
    barrier();
    for (uint i = 0u; i < thread / GROUP_SIZE; ++i) {
        regionsLeft &= regionsLeft - 1u;
    }
    ivec3 step = aglowAroundCell(thread % GROUP_SIZE);
    if (regionsLeft != 0u && hasNeighbour(lowestProbe, step)) {
        uint region = uint(findLSB(regionsLeft)) % AGLOW_CELL_REGIONS;
        if (regionSeesProbe(region, probeInCell(step), probeDistance)) {
            atomicMin(nearestFallback[region], uint(probeDistance * 1e3) << 6 | thread % GROUP_SIZE);
        }
    }
    vec3 pocketPosition;
    bool hasPocket = findPocket(thread, pocketPosition);

    storeCell(thread, hasFallback);
    if (thread == 0u) {
        if (hasPocket) {
            foundPockets[gl_WorkGroupID.x] = packPocket(pocketPosition);
        } else {
            foundPockets[gl_WorkGroupID.x].regions[AGLOW_POCKET_KEY_WORD] = 0u;
        }
    }
}
