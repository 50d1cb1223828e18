// The first step of training: each path samples the irradiance at its present point, and bids for that point's cell.
//
//     E = E_direct + E_indirect, where E_indirect reads the cache one bounce further on
//
// A path advances by one bounce in each frame, so no thread traces a long chain of rays. When it ends, it starts again
// from a hit of the cache's reader. Cells therefore get samples in proportion to how often they are read.
#ifndef AGLOW_CACHE_TRAIN_GLSL
#define AGLOW_CACHE_TRAIN_GLSL

#include "cache/shading.glsl"

// clang-format off
PASS_BINDING(CACHE_BINDING + 3) layout(std430) buffer CacheTraining { CellTraining cacheTraining[]; };
// clang-format on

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

// Many paths may want one slot. The highest bid wins whatever the order of the threads, which keeps frames repeatable.
void bidForCell(uint path, CachePoint point, vec3 irradiance) {
    CellAddress address = findCell(point);
    bool exists = address.slot != NO_SLOT;
    vec4 wall = exists ? findPartition(point, address) : vec4(0.0);
    uint claim = !exists ? CREATES_CELL : wall != vec4(0.0) ? PARTITIONS_CELL : UPDATES_CELL;
    uint slot = exists ? address.slot : leastRecentlyUsedSlot(address);
    if (claim == PARTITIONS_CELL && cacheCells[slot].partitions[CELL_PARTITIONS - 1u] != uvec2(0u) &&
        unitFloat(hash(path, cache.frame, 1u)) >= REPARTITION_PROBABILITY) {
        slot = NO_SLOT;
    }
    uint bid = claim << BID_SHIFT | path;
    cachePaths[path].latest = CacheSample(irradiance, slot, exists ? wall : vec4(address.vantage, 0.0), uvec4(0u),
                                          address.key, bid, uvec2(0u));
    if (slot != NO_SLOT) {
        atomicMax(cacheTraining[slot].leader, bid);
        atomicMax(cacheTraining[slot].peak, claim != PARTITIONS_CELL ? floatBitsToUint(largest(irradiance)) : 0u);
    }
}

Surface surfaceOf(CachePoint point) {
    return Surface(point.position, unpackDirection(point.faceNormal), unpackDirection(point.normal), vec3(1.0),
                   vec3(0.0), 0u, false);
}

// Returns false if there is no such path, or if it waits for a seed.
bool loadPath(uint path, out CachePoint point) {
    if (path >= cache.pathCount) {
        return false;
    }
    point = cachePaths[path].point;
    cachePaths[path].latest.slot = NO_SLOT;
    return point.cellSize != 0.0;
}

vec3 pathDirection(uint path, Surface surface) {
    return cosineDirection(surface.normal, r2Point(path, hash(cache.frame)));
}

// Takes the bounce that was sampled from the path's point.
void advancePath(uint path, CachePoint point, Bounce bounce, inout uint random) {
    bool survives = !bounce.wasCached || nextRandom(random) < PATH_SURVIVAL;
    cachePaths[path].point = survives ? bounce.hit : NO_POINT;
    vec3 direct = sampleBouncedDirectLight(surfaceOf(point), random);
    bidForCell(path, point, finiteOrBlack(direct + bounceStrength() * (bounce.nextEvent + bounce.irradiance)));
}

#endif
