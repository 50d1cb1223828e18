#version 460
// Samples the direct light at each path's point, and finds out what the path wants of that point's cell: to create it,
// to update it, or to part it along a wall.
#include "gpu/pass.glsl"

#define CACHE_BINDING 0

#include "cache/cells.glsl"
#include "scene/lights/next_event.glsl"

THREADS(PATH_GROUP_SIZE, 1);
READS(2, CachePoint points[]);
READS(3, CellTraining cacheTraining[]);
WRITES(4, CacheSample samples[]);

// The slot of a bucket whose cell has gone longest without a sample, or NO_SLOT if all are in constant use. Keys begin
// their search at different slots, so that several can enter an empty bucket in one frame.
uint leastRecentlyUsedSlot(CellAddress address) {
    uint oldest = NO_SLOT;
    uint longestIdle = 1u;
    [[unroll]] for (uint i = 0u; i < BUCKET_SIZE; ++i) {
        uint slot = BUCKET_SIZE * address.bucket + (address.key + i) % BUCKET_SIZE;
        uint idle = cacheCells[slot].trainedFrame == 0u ? ~0u : cache.frame - cacheCells[slot].trainedFrame;
        oldest = idle > longestIdle ? slot : oldest;
        longestIdle = max(longestIdle, idle);
    }
    return oldest;
}

// Traces a ray from a point to its cell's anchor. If a wall stands between them, this returns the wall's plane, in
// cells and with the anchor on its negative side, and otherwise 0. What is moving is no wall, since its plane would be
// wrong at once.
//
// In a cell without a partition the ray goes on past the anchor. It then finds a wall before anyone reads the cell from
// the other side.
vec4 findPartition(CachePoint point, CellAddress address) {
    CellTraining cell = cacheTraining[address.slot];
    vec3 toAnchor = vec3(cell.anchorX, cell.anchorY, cell.anchorZ) - address.vantage;
    vec3 direction = toAnchor * point.cellSize;
    Hit hit = Hit(1.0, NO_TRIANGLE, NO_INSTANCE);
    if (toAnchor != vec3(0.0)) {
        bool looksBeyond = cacheCells[address.slot].partitions[0] == uvec2(0u);
        hit = traceClosest(point.vantage, direction, looksBeyond ? 1.0 + inversesqrt(dot(toAnchor, toAnchor)) : 1.0,
                           INDIRECT_RAY);
    }
    if (!isHit(hit) || isMover(hit)) {
        return vec4(0.0);
    }
    vec3 normal = interactionAt(point.vantage, direction, hit).normal;
    vec3 inCell = address.vantage + hit.t * toAnchor;
    vec4 plane = vec4(normal, -dot(normal, inCell));
    bool cutsCell = abs(plane.w) < 0.5 * dot(abs(normal), vec3(1.0)) &&
                    abs(dot(normal, unpackDirection(point.faceNormal))) < MAX_WALL_COSINE;
    return hit.t <= 1.0 ? plane : cutsCell ? -plane : vec4(0.0);
}

// A sliding door may take a point out of its room. The path would then bring in the light of the other side.
bool wasCarriedThroughWall(CachePoint point) {
    return hasCarrier(point) &&
           traceAny(point.firstVantage, point.position - point.firstVantage, 1.0, INDIRECT_RAY | STATIC_RAY);
}

void main() {
    uint path = gl_GlobalInvocationID.x;
    if (path >= cache.pathCount) {
        return;
    }
    CachePoint point = restoredPoint(points[path]);
    if (point.cellSize == 0.0 || wasCarriedThroughWall(point)) { // It waits for a seed.
        samples[path].slot = NO_SLOT;
        samples[path].endsPath = 1u;
        return;
    }
    uint random = hash(path, cache.frame, 4u);
    vec3 direct = sampleBouncedDirectLight(surfaceOf(point), random);

    CellAddress address = findCell(point);
    bool exists = address.slot != NO_SLOT;
    vec4 wall = exists ? findPartition(point, address) : vec4(0.0);
    uint claim = !exists ? CREATES_CELL : wall != vec4(0.0) ? PARTITIONS_CELL : UPDATES_CELL;
    uint slot = exists ? address.slot : leastRecentlyUsedSlot(address);
    if (claim == PARTITIONS_CELL && cacheCells[slot].partitions[CELL_PARTITIONS - 1u] != uvec2(0u) &&
        nextRandom(random) >= REPARTITION_PROBABILITY) {
        slot = NO_SLOT;
    }
    samples[path] = CacheSample(direct, slot, exists ? wall : vec4(address.vantage, 0.0), uvec4(0u), address.key,
                                claim << BID_SHIFT | path, 0u, 0u);
}
