#version 460
// Completes each path's sample, E = E_direct + E_indirect, and bids with it for a slot of the table. Many paths may
// want one slot. The highest bid wins whatever the order of the threads, which keeps frames repeatable.
#include "gpu/pass.glsl"

#include "cache/sums.glsl"
#include "sampling/color.glsl"

THREADS(PATH_GROUP_SIZE, 1);
READS(0, PathStep steps[]);
WRITES(1, CacheSample samples[]);
WRITES(2, CellTraining training[]);

void main() {
    uint path = gl_GlobalInvocationID.x;
    uint slot = path < cache.pathCount ? samples[path].slot : NO_SLOT;
    if (slot == NO_SLOT) {
        return;
    }
    vec3 irradiance = finiteOrBlack(samples[path].irradiance + steps[path].irradiance);
    samples[path].irradiance = irradiance;
    uint bid = samples[path].bid;
    atomicMax(training[slot].leader, bid);
    atomicMax(training[slot].peak, bid >> BID_SHIFT != PARTITIONS_CELL ? floatBitsToUint(largest(irradiance)) : 0u);
}
