// What the surface cache keeps on the GPU.
#ifndef AGLOW_CACHE_RECORDS_H
#define AGLOW_CACHE_RECORDS_H

#include "cache/tuning.h"

AGLOW_SHARED_BEGIN(cache)

// Specialisation constants.
const uint SPEC_NEXT_EVENT = 4;

const uint PATH_GROUP_SIZE = 64;
const uint BUCKET_SIZE = 4; // The slots of the hash table in which a key may lie. One uvec4 holds their keys.
const uint NO_KEY = 0;
const uint NO_SLOT = 0xFFFFFFFFU;
const uint CELL_PARTITIONS = 2;

// What a lookup reads of a cell.
struct CacheCell {
    uvec2 irradiance; // Packed, with the number of samples as its weight.
    uint trainedFrame;
    float age; // In updates. It is negative while bounces are pending.
    // Planes of the walls that cut the cell, as four signed 16-bit numbers about its centre, or 0. A point on the
    // positive side of one belongs to another cell.
    uvec2 partitions[CELL_PARTITIONS];
};

// What only training needs of a cell.
struct CellTraining {
    float anchorX, anchorY, anchorZ; // The vantage point of its first sample, in cells from its centre.
    uint leader;                     // In this frame: the highest of the bids of the paths that want the slot.
    uint peak;                       // In this frame: the bits of the largest channel of any of their samples.
};

// A point at which a ray has hit a surface. The buffers hold it as `keptPoint` makes it.
struct CachePoint {
    vec3 position;
    uint normal;
    vec3 vantage; // A little way back along the ray, and so clearly on one side of every wall.
    uint faceNormal;
    float cellSize;    // A power of two, or 0 for no point.
    float minCellSize; // For the next point on its path.
    uint isNear;       // The ray was shorter than the cell is wide.
    uint carrier;      // The dynamic instance that it lies on, or NO_INSTANCE.
    vec3 firstVantage; // Where the vantage point was in the world when the ray hit.
    uint unused;
};

// What a path wants of a slot, from the weakest claim to the strongest. A bid has it above the path's index.
const uint CREATES_CELL = 1;
const uint UPDATES_CELL = 2;
const uint PARTITIONS_CELL = 3;
const uint BID_SHIFT = 30;

// One path's sample of a cell, in this frame.
struct CacheSample {
    vec3 irradiance;
    uint slot;     // NO_SLOT if there is no sample.
    vec4 geometry; // The anchor for a new cell, or the plane of a new partition.
    uvec4 sum;     // For the slot's leader: all of its samples in fixed point, and their number.
    uint key;
    uint bid;
    uint endsPath; // Not 0 if the path has no point, or must not go on from it.
    uint unused;
};

// One path's bounce, in this frame.
struct PathStep {
    CachePoint next; // No point if the path ends.
    vec3 irradiance; // The indirect part of its sample.
    uint unused;
};

struct CacheConstants {
    vec3 origin; // The scene's, in the world. Cells stay where they are when it moves, if a float holds it exactly.
    uint frame;
    uint pathCount;
    uint bucketMask;
    float maxAge;
    uint lifetime; // A cell that has had no sample for more frames than this is out of date.
};

// Where the viewer was in the last frame, and where it is now.
struct ViewerStep {
    vec3 from;
    uint unused;
    vec3 to;
};

// What the GPU keeps from frame to frame, apart from cells and paths.
struct CacheState {
    uvec3 unused;
    uint crossingFrame; // The last in which the viewer stepped through a wall, or 0. No cell outlives that.
};

AGLOW_SHARED_END

#endif
