#version 460
// The second step of training: sums each cell's samples, in the record of the path that leads it.
//
// A sum of floats would depend on the order of the threads, so this one is in fixed point. Its unit follows the cell's
// largest sample, which suits light of any strength.
#include "gpu/pass.glsl"

#include "cache/sums.glsl"

THREADS(PATH_GROUP_SIZE, 1);
READS(0, CellTraining training[]);
WRITES(1, CachePath paths[]);

void main() {
    uint path = gl_GlobalInvocationID.x;
    uint slot = path < cache.pathCount ? paths[path].latest.slot : NO_SLOT;
    if (slot == NO_SLOT) {
        return;
    }
    uint leader = training[slot].leader & ~(~0u << BID_SHIFT);
    // A sample is dropped if another cell has won the slot, or if it lies beyond a wall.
    if (paths[leader].latest.key == paths[path].latest.key && paths[path].latest.bid >> BID_SHIFT != PARTITIONS_CELL) {
        uvec3 units =
            toFixedPoint(paths[path].latest.irradiance, training[slot].peak, unitFloat(hash(path, cache.frame)));
        atomicAdd(paths[leader].latest.sum.r, units.r);
        atomicAdd(paths[leader].latest.sum.g, units.g);
        atomicAdd(paths[leader].latest.sum.b, units.b);
        atomicAdd(paths[leader].latest.sum.a, 1u);
    }
}
