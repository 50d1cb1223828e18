// The cache's spatial hash: which cell a point belongs to, and where that cell is stored.
//
// The including shader defines CACHE_BINDING, the first of the bindings that Cache::bindForReading names.
#ifndef AGLOW_CACHE_CELLS_GLSL
#define AGLOW_CACHE_CELLS_GLSL

#include "cache/records.h"
#include "sampling/color.glsl"
#include "sampling/packed_light.glsl"
#include "sampling/sphere.glsl"
#include "scene/materials/surface.glsl"

// clang-format off
PASS_BINDING(CACHE_BINDING) layout(std430) readonly buffer CacheKeys {
    CacheConstants cache; CacheState cacheState; uvec4 cacheBuckets[];
};
PASS_BINDING(CACHE_BINDING + 1) layout(std430) readonly buffer CacheCells { CacheCell cacheCells[]; };
// clang-format on

const CachePoint NO_POINT = CachePoint(vec3(0.0), 0u, vec3(0.0), 0u, 0.0, 0.0, 0u, 0u, vec3(0.0), 0u);

bool isDynamic(uint instance) {
    return sceneHasInstances && (sceneInstances[instance].flags & STATIC_RAY) != 0u;
}

// The cell's size follows the ray's length, as the width of a ray cone does. So it does not depend on where the eye
// is, and what is far from every pixel takes few cells.
CachePoint cachePointAt(Surface surface, vec3 direction, float rayLength, float minCellSize) {
    float wanted = clamp(max(CELL_SIZE_PER_DISTANCE * rayLength, minCellSize), 1e-18, 1e18);
    float size = uintBitsToFloat(floatBitsToUint(sqrt(2.0) * wanted) & 0x7F800000u); // The nearest power of two.
    vec3 vantage = surface.position - direction * min(VANTAGE_DISTANCE * size, 0.5 * rayLength);
    return CachePoint(surface.position, packDirection(surface.normal), vantage, packDirection(surface.faceNormal), size,
                      max(minCellSize, INHERITED_CELL_SIZE * size), uint(rayLength < size),
                      isDynamic(surface.instance) ? surface.instance : NO_INSTANCE, vantage, 0u);
}

bool hasCarrier(CachePoint point) {
    return sceneHasInstances && point.cellSize != 0.0 && point.carrier != NO_INSTANCE;
}

CachePoint transformed(CachePoint point, Affine forward, Affine inverse) {
    point.position = transformPoint(forward, point.position);
    point.vantage = transformPoint(forward, point.vantage);
    point.normal = packDirection(transformNormal(inverse, unpackDirection(point.normal)));
    point.faceNormal = packDirection(transformNormal(inverse, unpackDirection(point.faceNormal)));
    return point;
}

// A point waits a frame for its path, and does so in its carrier's space. Otherwise a room that moves would leave it
// behind, to sample the light outside.
CachePoint keptPoint(CachePoint point) {
    return hasCarrier(point) ? transformed(point, sceneInstances[point.carrier].meshFromWorld,
                                           sceneInstances[point.carrier].worldFromMesh)
                             : point;
}

// Takes a kept point back to the world. It is lost if its carrier has gone.
CachePoint restoredPoint(CachePoint kept) {
    if (kept.cellSize != 0.0 && kept.carrier != NO_INSTANCE) { // The scene may have no instances by now.
        kept = isDynamic(kept.carrier) ? transformed(kept, sceneInstances[kept.carrier].worldFromMesh,
                                                     sceneInstances[kept.carrier].meshFromWorld)
                                       : NO_POINT;
    }
    return kept;
}

Surface surfaceOf(CachePoint point) {
    return whiteSurface(point.position, unpackDirection(point.faceNormal), unpackDirection(point.normal));
}

// Where a cell is, or would be, in the table.
struct CellAddress {
    uint key;
    uint bucket;
    uint slot;    // NO_SLOT if the table does not hold it.
    vec3 vantage; // The point's, in cells from the cell's centre.
};

// One of six: the axis along which the normal is longest, and its sign. The weights keep a wall at 45 degrees from
// lying on the border between two.
uint facingOf(vec3 normal) {
    vec3 size = abs(normal) * vec3(1.0, 1.03, 1.06);
    uint axis = size.x > max(size.y, size.z) ? 0u : size.y > size.z ? 1u : 2u;
    return 2u * axis + uint(normal[axis] < 0.0);
}

uint slotOf(uint key, uint bucket) {
    bvec4 matches = equal(cacheBuckets[bucket], uvec4(key));
    return any(matches) ? BUCKET_SIZE * bucket + (matches.x ? 0u : matches.y ? 1u : matches.z ? 2u : 3u) : NO_SLOT;
}

// The partition that parts a point from the cell's anchor, or 0.
uvec2 crossedPartition(CacheCell cell, vec3 vantage) {
    uvec2 crossed = uvec2(0u);
    [[unroll]] for (uint i = 0u; i < CELL_PARTITIONS; ++i) {
        vec4 plane = vec4(unpackSnorm2x16(cell.partitions[i].x), unpackSnorm2x16(cell.partitions[i].y));
        crossed = crossed == uvec2(0u) && dot(plane, vec4(vantage, 1.0)) > 0.0 ? cell.partitions[i] : crossed;
    }
    return crossed;
}

// A key hashes the cell's coordinates, its size and the way that the surface faces. Rays shorter than the cell have
// keys of their own, since they find the crevices that longer ones miss. Beyond a partition, the key hashes that plane
// too, which makes a small BSP tree within the cell.
CellAddress findCell(CachePoint point) {
    // The grid is shifted off the round coordinates on which walls tend to lie, and repeats after 2^16 cells.
    vec3 origin = mod(cache.origin / point.cellSize, 65536.0);
    vec3 position = point.position;
    uint grid = 0u;
    if (hasCarrier(point)) { // It has a grid of its own, which follows its origin, so that its cells keep their light.
        position -= transformPoint(sceneInstances[point.carrier].worldFromMesh, vec3(0.0));
        origin = vec3(0.0);
        grid = hash(point.carrier + 1u);
    }
    vec3 inCells = position / point.cellSize + fract(origin) + 0.37;
    uvec3 coord = uvec3(ivec3(floor(inCells)) + ivec3(origin)) & 0xFFFFu;
    uint kind =
        floatBitsToUint(point.cellSize) | facingOf(unpackDirection(point.faceNormal)) << 17 | point.isNear << 16;
    uvec2 name = uvec2((coord.x << 16 | coord.y) ^ grid, coord.z | kind);

    CellAddress address;
    address.vantage = fract(inCells) - 0.5 + (point.vantage - point.position) / point.cellSize;
    [[dont_unroll]] for (uint depth = 0u; depth <= MAX_PARTITION_DEPTH; ++depth) {
        name = uvec2(hash(name.x, name.y), hash(name.y, name.x));
        address.key = max(name.x, NO_KEY + 1u);
        address.bucket = name.y & cache.bucketMask;
        address.slot = slotOf(address.key, address.bucket);
        uvec2 crossed =
            address.slot != NO_SLOT ? crossedPartition(cacheCells[address.slot], address.vantage) : uvec2(0u);
        if (crossed == uvec2(0u)) {
            break;
        }
        name += crossed;
    }
    return address;
}

// Whether the viewer has stepped through a wall in this frame.
bool hasCrossedWall() {
    return cacheState.crossingFrame == cache.frame;
}

// The irradiance in a point's cell, direct and indirect. Its weight is 0 if there is no cell that is up to date.
WeightedLight cachedIrradiance(CachePoint point) {
    uint slot = findCell(point).slot;
    uint lifetime = min(cache.lifetime, cache.frame - cacheState.crossingFrame);
    bool isCurrent = slot != NO_SLOT && cache.frame - cacheCells[slot].trainedFrame <= lifetime;
    return isCurrent ? unpackLight(cacheCells[slot].irradiance) : WeightedLight(vec3(0.0), 0.0);
}

#endif
