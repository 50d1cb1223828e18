#version 460
// Sums each cell's samples, in the record of the path that leads it.
//
// A sum of floats would depend on the order of the threads, so this one is in fixed point. Its unit follows the cell's
// largest sample, which suits light of any strength.
#include "gpu/pass.glsl"

#include "cache/sums.glsl"

THREADS(PATH_GROUP_SIZE, 1);
READS(0, CellTraining training[]);
WRITES(1, CacheSample samples[]);

void main() {
    uint path = gl_GlobalInvocationID.x;
    uint slot = path < cache.pathCount ? samples[path].slot : NO_SLOT;
    if (slot == NO_SLOT) {
        return;
    }
    uint leader = training[slot].leader & ~(~0u << BID_SHIFT);
    // A sample is dropped if another cell has won the slot, or if it lies beyond a wall.
    if (samples[leader].key == samples[path].key && samples[path].bid >> BID_SHIFT != PARTITIONS_CELL) {
        uvec3 units = toFixedPoint(samples[path].irradiance, training[slot].peak, unitFloat(hash(path, cache.frame)));
        atomicAdd(samples[leader].sum.r, units.r);
        atomicAdd(samples[leader].sum.g, units.g);
        atomicAdd(samples[leader].sum.b, units.b);
        atomicAdd(samples[leader].sum.a, 1u);
    }
}
