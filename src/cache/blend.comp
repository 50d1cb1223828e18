#version 460
// The last step of training: each slot's leader writes its cell. It is the only pass that changes the table. With k new
// samples, and n old ones at an age of a updates:
//
//     n' = n a / (a + FORGETTING_RAMP)        E = (n' E + sum(samples)) / (n' + k)
//
// Each path also moves on here: to its next point, or to its seed if it has ended.
#include "gpu/pass.glsl"

#include "cache/sums.glsl"
#include "sampling/packed_light.glsl"

THREADS(PATH_GROUP_SIZE, 1);
WRITES(0, CacheConstants header; CacheState state; uint keys[]);
WRITES(1, CacheCell cells[]);
WRITES(2, CellTraining training[]);
WRITES(3, CachePoint points[]);
WRITES(4, CachePoint seeds[]);
READS(5, CacheSample samples[]);
READS(6, PathStep steps[]);

// The newest partition comes last, so that the others keep the points that they have sent elsewhere.
void addPartition(inout CacheCell cell, vec4 plane, uint random) {
    plane /= max(abs(plane.w), 1.0);
    uint index = cell.partitions[0] == uvec2(0u) ? 0u : cell.partitions[1] == uvec2(0u) ? 1u : random % CELL_PARTITIONS;
    cell.partitions[index] = uvec2(packSnorm2x16(plane.xy), packSnorm2x16(plane.zw));
}

void blendSamples(inout CacheCell cell, vec3 sum, float count, uint random) {
    uint elapsed = cache.frame - cell.trainedFrame;
    bool hasExpired = elapsed > cache.lifetime || cell.trainedFrame <= state.crossingFrame;
    // A cell that is seldom sampled keeps fewer updates, or it would lag far behind the others.
    float age =
        hasExpired ? -PENDING_BOUNCES_WHEN_NEW : min(cell.age, max(cache.maxAge, 0.0) * inversesqrt(float(elapsed)));
    WeightedLight old = unpackLight(cell.irradiance);
    float kept = old.weight * max(age, 0.0) / (max(age, 0.0) + FORGETTING_RAMP);
    vec3 mean = mix(old.light, sum / count, count / (kept + count));
    cell.irradiance = packLight(WeightedLight(mean, kept + count), random);
    cell.age = age + 1.0;
    cell.trainedFrame = cache.frame;
}

void writeCell(CacheSample own, uint random) {
    CacheCell cell = cells[own.slot];
    uint claim = own.bid >> BID_SHIFT;
    if (claim == CREATES_CELL) {
        keys[own.slot] = own.key;
        cell = CacheCell(uvec2(0u), cache.frame - 1u, -PENDING_BOUNCES_WHEN_NEW, uvec2[](uvec2(0u), uvec2(0u)));
        training[own.slot].anchorX = own.geometry.x;
        training[own.slot].anchorY = own.geometry.y;
        training[own.slot].anchorZ = own.geometry.z;
    } else if (claim == PARTITIONS_CELL) {
        addPartition(cell, own.geometry, random);
    }
    if (own.sum.a != 0u) {
        blendSamples(cell, fromFixedPoint(own.sum.rgb, training[own.slot].peak), float(own.sum.a), random);
    }
    cells[own.slot] = cell;
    training[own.slot].peak = training[own.slot].leader = 0u;
}

void main() {
    uint path = gl_GlobalInvocationID.x;
    if (path >= cache.pathCount) {
        return;
    }
    CacheSample own = samples[path];
    if (own.slot != NO_SLOT && training[own.slot].leader == own.bid) {
        writeCell(own, hash(path, cache.frame, 2u));
    }
    if (own.endsPath == 0u && steps[path].next.cellSize != 0.0) {
        points[path] = steps[path].next;
    } else {
        points[path] = seeds[path];
        seeds[path].cellSize = 0.0;
    }
}
