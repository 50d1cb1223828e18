#version 460
// Probe relocation (Majercik et al. 2021), with a group for each probe:
//
//   1. Rays from the grid position find the surfaces nearby. Each hit stands for a small disc.
//   2. Every offset of a table is scored against those discs, and the cheapest wins.
//   3. Rays from the new position measure the distance map, and count back faces.
//
// The rays are fixed, so the same geometry always gives the same answer. They pass through props, so that
// people and crates move no probe. Lengths are in probe spacings.
#include "gpu/pass.glsl"

#include "ddgi/probe_grid.glsl"
#include "ddgi/schedule/history.glsl"
#include "scene/materials/surface.glsl"

THREADS(GROUP_SIZE, 1);
READS(1, uint jobs[]);
READS(2, vec4 offsetTable[]);
WRITES(3, ProbeState states[]);
WRITES(4, uint records[]);
WRITES(5, vec4 offsets[]);
WRITES_IMAGE(6, distanceAtlas);

// Costs fall into three classes. An offset that escapes from a solid costs less than CLEAR_BASE_COST, one that is
// clear of all surfaces less than TOUCHING_BASE_COST, and any other more.
const float CLEAR_BASE_COST = 1.0;
const float TOUCHING_BASE_COST = 4.0;

const vec3 NUDGE = vec3(0.0011, 0.0017, -0.0013); // Keeps a ray's origin out of a wall that lies on the grid.
const uint DISTANCE_RAYS = RELOCATION_RAYS - 2u * GROUP_SIZE;

shared vec4 discs[GROUP_SIZE]; // Centre, from the grid position, and radius. The radius is 0 for no hit nearby.
shared vec3 discNormals[GROUP_SIZE];
shared bool hasGapBehind[GROUP_SIZE];       // It is a back face, and another wall lies just beyond it.
shared vec4 distanceSamples[DISTANCE_RAYS]; // Direction, and distance over the cascade's maxDistance.
shared uint backFacesAtGrid, backFacesAtOffset, discCount;
shared uint cheapest; // A cost, above the byte of its offset's index.

struct Clearance {
    float toSurface; // The distance to the nearest disc. It is negative behind one.
    float escaped;   // How far the point lies behind a disc that the probe may cross.
};

// A probe may cross a surface to leave a thin solid, or to enter a gap that might hold no other probe. It never crosses
// a lone sheet, because either side of that may be a room.
Clearance clearanceAt(vec3 point) {
    bool isEnclosed = backFacesAtGrid > uint(ENCLOSED_BACK_FACES * float(GROUP_SIZE));
    Clearance clearance = Clearance(1.0, 0.0);
    for (uint i = 0u; i < notUnrolled(GROUP_SIZE); ++i) {
        if (discs[i].w > 0.0) {
            vec3 fromCentre = point - discs[i].xyz;
            float height = dot(fromCentre, discNormals[i]);
            float pastRim = length(fromCentre - height * discNormals[i]) - discs[i].w;
            clearance.toSurface = min(clearance.toSurface, pastRim > 0.0 ? length(vec2(pastRim, height)) : height);
            clearance.escaped =
                max(clearance.escaped, pastRim <= 0.0 && (isEnclosed || hasGapBehind[i]) ? -height : 0.0);
        }
    }
    return clearance;
}

// A probe beside a surface is pulled toward it, since the light half a cell away is mostly brighter than that on it.
float offsetCost(uint offsetIndex, bool isPulled) {
    float offsetLength = length(offsetTable[offsetIndex].xyz);
    Clearance clearance = clearanceAt(offsetTable[offsetIndex].xyz);
    if (clearance.escaped >= CLEARANCE) {
        return offsetLength;
    }
    if (clearance.toSurface >= CLEARANCE) {
        return CLEAR_BASE_COST + COST_PER_OFFSET * offsetLength + (isPulled ? clearance.toSurface - CLEARANCE : 0.0);
    }
    return TOUCHING_BASE_COST + (CLEARANCE - clearance.toSurface) + 0.01 * offsetLength;
}

// Traces from an offset, and returns the distance to the hit. After a miss the interaction's normal is 0.
float traceNearby(ProbeCoords probe, vec3 offset, vec3 direction, out SurfaceInteraction interaction) {
    vec3 origin = probe.gridPosition + offset * probe.cascade.minSpacing;
    Hit hit = traceClosest(origin, direction, probe.cascade.maxDistance, INDIRECT_RAY | WALL_RAY);
    interaction.backFace = false;
    interaction.normal = vec3(0.0);
    if (isHit(hit)) {
        interaction = interactionAt(origin, direction, hit);
    }
    return hit.t / probe.cascade.minSpacing;
}

void findDisc(ProbeCoords probe, uint thread) {
    vec3 direction = fibonacciDirection(thread, GROUP_SIZE);
    SurfaceInteraction first, second;
    float t = traceNearby(probe, NUDGE, direction, first);
    vec3 point = NUDGE + direction * t;
    bool isNearby = first.normal != vec3(0.0) &&
                    largest(abs(point) * probe.cascade.minSpacing / probe.cascade.spacing) < NEARBY_GEOMETRY;
    discs[thread] = vec4(point, isNearby ? HIT_RADIUS + HIT_RADIUS_PER_DISTANCE * t : 0.0);
    discNormals[thread] = first.normal;

    // Beyond a back face that an offset can reach, look for a facing wall that is less than one spacing away.
    hasGapBehind[thread] = false;
    if (first.backFace && t < MAX_CROSSING_DISTANCE) {
        float gap = traceNearby(probe, point - CLEARANCE * first.normal, -first.normal, second);
        hasGapBehind[thread] = gap > CLEARANCE && gap < MAX_GAP_WIDTH && !second.backFace &&
                               dot(first.normal, second.normal) > GAP_FACING_COSINE;
    }
    atomicAdd(backFacesAtGrid, uint(first.backFace));
    atomicAdd(discCount, uint(isNearby));
}

void chooseOffset(uint thread, uint record) {
    bool isPulled = frame.isClassic == 0u && clearanceAt(vec3(0.0)).toSurface < 1.0;
    for (uint offsetIndex = thread; offsetIndex < notUnrolled(OFFSET_COUNT); offsetIndex += GROUP_SIZE) {
        float cost = offsetCost(offsetIndex, isPulled);
        // The current offset becomes the cheapest of its class, since a probe that moves loses its history.
        bool isKept = (record & PROBE_RELOCATED) != 0u && offsetIndex == (record & AGLOW_OFFSET_BITS) &&
                      cost < TOUCHING_BASE_COST;
        cost = isKept ? (cost < CLEAR_BASE_COST ? 0.0 : CLEAR_BASE_COST - 0.1) : cost + 1e-3;
        atomicMin(cheapest, uint(cost * 1e4) << 8 | offsetIndex);
    }
}

void sampleDistances(ProbeCoords probe, vec3 offset, uint thread) {
    for (uint ray = thread; ray < notUnrolled(DISTANCE_RAYS); ray += GROUP_SIZE) {
        SurfaceInteraction interaction;
        vec3 direction = fibonacciDirection(ray, DISTANCE_RAYS);
        float t = traceNearby(probe, offset + NUDGE, direction, interaction);
        distanceSamples[ray] = vec4(direction, t * probe.cascade.minSpacing / probe.cascade.maxDistance);
        atomicAdd(backFacesAtOffset, uint(interaction.backFace));
    }
}

// Each texel holds the moments (E[t], E[t^2]) over a narrow lobe, for the lookup's Chebyshev test.
void writeDistanceMoments(ProbeCoords probe, uint thread) {
    uint tileSize = uint(imageSize(distanceAtlas).x) / AGLOW_ATLAS_COLUMNS;
    for (uint texel = thread; texel < tileSize * tileSize; texel += GROUP_SIZE) {
        vec3 direction = texelDirection(texel, tileSize, aglowGrid.distanceRadius);
        vec3 sums = vec3(0.0);
        for (uint i = 0u; i < notUnrolled(DISTANCE_RAYS); ++i) {
            float weight = exp2(DISTANCE_SHARPNESS * (dot(direction, distanceSamples[i].xyz) - 1.0));
            sums += weight * vec3(distanceSamples[i].w, distanceSamples[i].w * distanceSamples[i].w, 1.0);
        }
        imageStore(distanceAtlas, atlasTexel(probe.index, texel, tileSize), vec4(sums.xy / sums.z, 0.0, 0.0));
    }
}

// Each thread takes one of the 4 x 4 x 4 cells around the probe. A cell depends on its corners, and also on the other
// probes around it if one of its regions has looked among them for a fallback.
void invalidateCell(ProbeCoords probe, uint thread, bool hasMoved, bool hasNewPosition) {
    ivec3 toCell = -aglowAroundCell(thread);
    bool isCorner = all(equal(toCell, clamp(toCell, -1, 0)));
    if (hasNeighbour(probe, toCell) && hasNeighbour(probe, toCell + 1)) {
        uint cell = neighbourIndex(probe, toCell);
        if (isCorner || (hasNewPosition && (records[cell] & CELL_HAS_FALLBACK) != 0u)) {
            atomicOr(states[cell].flags, hasMoved ? NEEDS_CELL | CELL_PROBE_MOVED : NEEDS_CELL);
        }
    }
}

void storeResult(uint index, uint oldRecord, uint offsetIndex, bool hasMoved) {
    bool seesBackFaces = backFacesAtOffset > uint(MANY_BACK_FACES * float(DISTANCE_RAYS));
    uint cleared = AGLOW_OFFSET_BITS | AGLOW_NO_NEARBY_GEOMETRY | PROBE_SEES_BACK_FACES |
                   (hasMoved ? AGLOW_CONFIDENCE_BITS : 0u) | (hasMoved || !seesBackFaces ? AGLOW_INACTIVE : 0u);
    records[index] = (oldRecord & ~cleared) | offsetIndex | PROBE_RELOCATED |
                     (discCount == 0u ? AGLOW_NO_NEARBY_GEOMETRY : 0u) | (seesBackFaces ? PROBE_SEES_BACK_FACES : 0u);
    if (aglowGrid.hasByteOffsets == 0u) {
        offsets[index] = offsetTable[offsetIndex];
    }
    atomicAnd(states[index].flags, ~NEEDS_RELOCATION);

    bool becameActive = (oldRecord & cleared & AGLOW_INACTIVE) != 0u;
    if (hasMoved || becameActive) {
        restart(states[index].history, max(states[index].history.bouncesPending, BOUNCES_AFTER_RELOCATION));
        states[index].updateCount = 0u;
    }
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    ProbeCoords probe = probeCoords(jobs[frame.listStarts[RELOCATION_JOBS] + gl_WorkGroupID.x]);
    uint oldRecord = records[probe.index];
    backFacesAtGrid = backFacesAtOffset = discCount = 0u;
    cheapest = ~0u;
    barrier();

    findDisc(probe, thread);
    barrier();

    bool isInOpenAir = discCount == 0u;
    if (!isInOpenAir) {
        chooseOffset(thread, oldRecord);
    }
    barrier();

    uint offsetIndex = isInOpenAir ? 0u : cheapest & AGLOW_OFFSET_BITS;
    sampleDistances(probe, offsetTable[offsetIndex].xyz, thread);
    barrier();

    writeDistanceMoments(probe, thread);
    bool isNew = (oldRecord & PROBE_RELOCATED) == 0u;
    bool hasMoved = !isNew && offsetIndex != (oldRecord & AGLOW_OFFSET_BITS);
    if (hasMoved || isNew || isInOpenAir != ((oldRecord & AGLOW_NO_NEARBY_GEOMETRY) != 0u)) {
        invalidateCell(probe, thread, hasMoved, hasMoved || isNew);
    }
    if (thread == 0u) {
        storeResult(probe.index, oldRecord, offsetIndex, hasMoved);
    }
}
