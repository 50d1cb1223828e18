#version 460
// Flags the probes around each box in which geometry has changed. Each group takes a box at a time, and visits only
// the probes close to it, so the cost follows the boxes' volume and not the number of probes.
#include "gpu/pass.glsl"

#include "base/geometry.glsl"
#include "ddgi/probe_grid.glsl"

THREADS(SCHEDULE_GROUP_SIZE, 1);
READS(1, DirtyBox boxes[]);
WRITES(2, ProbeState states[]);
CONSTANTS(uint boxCount);

bool overlaps(DirtyBox box, vec3 otherMin, vec3 otherMax) {
    return all(lessThanEqual(box.min, otherMax)) && all(lessThanEqual(otherMin, box.max));
}

uint flagsFor(DirtyBox box, vec3 gridPosition, vec3 spacing) {
    vec3 upper = gridPosition + PLACEMENT_RADIUS * spacing;
    bool isWithinOneDiagonal = squaredDistanceToBox(gridPosition, box.min, box.max) <= dot(spacing, spacing);
    // A probe's cell lies above it on every axis, and is tested with a border of half a cell.
    return (overlaps(box, gridPosition - PLACEMENT_RADIUS * spacing, upper) ? NEEDS_RELOCATION : 0u) |
           (overlaps(box, gridPosition - 0.5 * spacing, upper) ? NEEDS_CELL : 0u) |
           (box.isInvalidated != 0u && isWithinOneDiagonal ? INVALIDATED : 0u);
}

void markProbesAround(DirtyBox box, AglowCascade cascade) {
    // The cells from `first` up to `end` hold every probe that can get a flag.
    vec3 margin = max(PLACEMENT_RADIUS * cascade.spacing, length(cascade.spacing));
    vec3 size = vec3(cascade.size);
    vec3 first = clamp(floor((box.min - margin - cascade.firstPosition) / cascade.spacing), vec3(0.0), size);
    vec3 end = clamp(ceil((box.max + margin - cascade.firstPosition) / cascade.spacing) + 1.0, first, size);
    uvec3 count = uvec3(end - first);
    for (uint i = gl_LocalInvocationIndex; i < count.x * count.y * count.z; i += SCHEDULE_GROUP_SIZE) {
        ivec3 cell = ivec3(first) + ivec3(i % count.x, i / count.x % count.y, i / (count.x * count.y));
        uint flags = flagsFor(box, cascade.firstPosition + vec3(cell) * cascade.spacing, cascade.spacing);
        if (flags != 0u) {
            atomicOr(states[aglowProbeIndex(cascade, cell)].flags, flags);
        }
    }
}

void main() {
    for (uint i = gl_WorkGroupID.x; i < boxCount; i += gl_NumWorkGroups.x) {
        DirtyBox box = boxes[i];
        for (uint cascadeIndex = 0u; cascadeIndex < aglowGrid.cascadeCount; ++cascadeIndex) {
            AglowCascade cascade = aglowGrid.cascades[cascadeIndex];
            if (box.isInvalidated != 0u || largest(box.max - box.min) > MIN_OCCLUDER_SIZE * cascade.minSpacing) {
                markProbesAround(box, cascade);
            }
        }
    }
}
