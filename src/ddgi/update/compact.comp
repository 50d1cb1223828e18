#version 460
// Stream compaction, for DdgiOptions::packRays. It shades the misses, and lists the hits: those that need shadow rays
// from the front of the list, and the rest from its back. The threads of a group of shade.comp then do the same work.
#extension GL_KHR_shader_subgroup_ballot : require
#include "gpu/pass.glsl"

#include "ddgi/update/hits.glsl"

THREADS(GROUP_SIZE, 1);
READS(1, RayBundle bundles[]);
READS(2, Ray rays[]);
READS(3, Hit hits[]);
WRITES(4, RayResult results[]);
WRITES(5, Packing packing; uint packedRays[]);

// Returns an index in `row` for each thread that wants one, with one atomic addition for each subgroup.
uint reserve(uint row, bool wanted) {
    uvec4 ballot = subgroupBallot(wanted);
    uint count = subgroupBallotBitCount(ballot);
    uint first = 0u;
    if (subgroupElect() && count != 0u) {
        first = atomicAdd(packing.counts[row], count);
        if ((first + GROUP_SIZE - 1u) / GROUP_SIZE != (first + count + GROUP_SIZE - 1u) / GROUP_SIZE) {
            atomicMax(packing.launch.groups.x, (first + count + GROUP_SIZE - 1u) / GROUP_SIZE);
        }
    }
    return subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(ballot);
}

void main() {
    uint ray = gl_GlobalInvocationID.x;
    Hit hit = hits[ray];
    bool direct = getsDirectLight(hit, bundles[ray / raysPerProbe], ray);
    uint fromFront = reserve(0u, isHit(hit) && direct);
    uint fromBack = reserve(1u, isHit(hit) && !direct);
    if (isHit(hit)) {
        packedRays[direct ? fromFront : packing.launch.count - 1u - fromBack] = ray;
    } else {
        results[ray] = shadeMiss(rays[ray], pathHitOf(hit, results[ray]));
    }
}
