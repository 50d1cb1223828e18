// What every DDGI pass starts with: the frame's constants, and where a probe lies in its cascade and in the atlases.
#ifndef AGLOW_DDGI_PROBE_GRID_GLSL
#define AGLOW_DDGI_PROBE_GRID_GLSL

#include "ddgi/records.h"
#include "sampling/color.glsl"
#include "sampling/sphere.glsl"

UNIFORMS(0, FrameConstants frame);

layout(constant_id = SPEC_SAMPLING) const uint sampling = GUIDED;
layout(constant_id = SPEC_RAYS_PER_PROBE) const uint raysPerProbe = GROUP_SIZE;

const float SKY_DISTANCE = 1e30;

// Returns `count`, a multiple of GROUP_SIZE, by way of a uniform. A driver cannot unroll a loop with such a bound, and
// unrolling one loop over rays takes it half a second.
uint notUnrolled(uint count) {
    return count / GROUP_SIZE * frame.groupSize;
}

struct ProbeCoords {
    uint index;
    uint cascadeIndex;
    AglowCascade cascade;
    ivec3 localCoord;  // In spacings, counted from the cascade's lowest probe.
    vec3 gridPosition; // Without the offset that relocation adds.
};

// The inverse of aglowProbeIndex.
ProbeCoords gridProbeCoords(uint index) {
    uint which = 0u;
    while (which + 1u < aglowGrid.cascadeCount && index >= aglowGrid.cascades[which + 1u].firstIndex) {
        ++which;
    }
    AglowCascade cascade = aglowGrid.cascades[which];
    uint slot = index - cascade.firstIndex;
    uvec3 size = uvec3(cascade.size);
    ivec3 coord = ivec3(slot % size.x, slot / size.x % size.y, slot / (size.x * size.y)) - cascade.wrap;
    coord += cascade.size * ivec3(lessThan(coord, ivec3(0)));
    return ProbeCoords(index, which, cascade, coord, cascade.firstPosition + vec3(coord) * cascade.spacing);
}

// Whether the index is that of a slot in the pockets' pool which no pocket has.
bool isFreeSlot(uint index) {
    return index >= aglowGrid.firstPocket && aglowCells[index].regions[AGLOW_POCKET_KEY_WORD] == 0u;
}

// The sky probe and each pocket's probe form a cascade of one, so they have neither a neighbour nor a cell. A pocket's
// has the level and the spacing of its cell, and the sky probe those of the last cascade.
ProbeCoords probeCoords(uint index) {
    bool isPocket = index >= aglowGrid.firstPocket;
    ProbeCoords probe = gridProbeCoords(isPocket ? max(aglowCells[index].regions[AGLOW_POCKET_KEY_WORD], 1u) - 1u
                                                 : min(index, aglowGrid.skyProbe - 1u));
    if (index < aglowGrid.skyProbe) {
        return probe;
    }
    vec3 position = aglowGrid.innerMax + SKY_PROBE_DISTANCE * largest(aglowGrid.innerMax - aglowGrid.innerMin);
    for (uint axis = 0u; isPocket && axis < 3u; ++axis) {
        float inCell = uintBitsToFloat(aglowCells[index].regions[AGLOW_POCKET_POSITION_WORD + axis]);
        position[axis] = probe.gridPosition[axis] + (inCell + 0.5) * probe.cascade.minSpacing;
    }
    probe.cascade.firstIndex = index;
    probe.cascade.size = ivec3(1);
    probe.cascade.wrap = ivec3(0);
    return ProbeCoords(index, probe.cascadeIndex, probe.cascade, ivec3(0), position);
}

// `step` is in cells, within the probe's own cascade.
bool hasNeighbour(ProbeCoords probe, ivec3 step) {
    return all(lessThan(uvec3(probe.localCoord + step), uvec3(probe.cascade.size)));
}

uint neighbourIndex(ProbeCoords probe, ivec3 step) {
    return aglowProbeIndex(probe.cascade, probe.localCoord + step);
}

// The step through one of a cube's six faces.
ivec3 faceStep(uint face) {
    return ivec3(equal(uvec3(face >> 1u), uvec3(0u, 1u, 2u))) * ((face & 1u) == 0u ? 1 : -1);
}

// Where a neighbour's rays start: at its grid position plus its offset.
vec3 neighbourPosition(ProbeCoords probe, ivec3 step) {
    uint index = neighbourIndex(probe, step);
    return probe.gridPosition + vec3(step) * probe.cascade.spacing +
           aglowProbeOffset(index, aglowRecords[index]) * probe.cascade.minSpacing;
}

vec3 probePosition(ProbeCoords probe) {
    return neighbourPosition(probe, ivec3(0));
}

// Where a texel of a probe's tile lies in the atlas. Texels are counted row by row.
ivec2 atlasTexel(uint probeIndex, uint texel, uint tileSize) {
    return ivec2(uvec2(probeIndex % AGLOW_ATLAS_COLUMNS, probeIndex / AGLOW_ATLAS_COLUMNS) * tileSize +
                 uvec2(texel % tileSize, texel / tileSize));
}

// The direction of that texel in an octahedral map whose half width is `radius` tiles. A texel of the border gets the
// direction of its twin across the map's edge, so no pass has to copy borders.
vec3 texelDirection(uint texel, uint tileSize, float radius) {
    vec2 p = (vec2(texel % tileSize, texel / tileSize) + 0.5 - 0.5 * float(tileSize)) / (radius * float(tileSize));
    p = abs(p.x) > 1.0 ? vec2(2.0 * sign(p.x) - p.x, -p.y) : p;
    p = abs(p.y) > 1.0 ? vec2(-p.x, 2.0 * sign(p.y) - p.y) : p;
    return aglowOctahedralDirection(p);
}

#endif
