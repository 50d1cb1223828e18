#version 460
// Resets the probes whose slots have scrolled to another cell.
#include "gpu/pass.glsl"

#include "ddgi/probe_grid.glsl"

THREADS(SCHEDULE_GROUP_SIZE, 1);
WRITES(1, ProbeState states[]);
WRITES(2, uint records[]);

ProbeState newProbe(ivec3 gridCoord, float bouncesPending) {
    return ProbeState(gridCoord, IN_USE | NEEDS_RELOCATION | NEEDS_CELL, History(1.0, bouncesPending), 0u,
                      frame.number - 1u, ChangeDetector(0.0, 0.0, 0.0, 0.0, 0.0, 0u), 0u, frame.number, 0.0, 0u, 0u,
                      0u);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= aglowGrid.firstPocket) {
        return;
    }
    ProbeCoords probe = probeCoords(index);
    CascadeScroll scroll = frame.scrolls[probe.cascadeIndex];
    ivec3 gridCoord = scroll.firstCell + probe.localCoord;
    uint flags = states[index].flags;
    if (flags == 0u || states[index].gridCoord != gridCoord) {
        states[index] = newProbe(gridCoord, scroll.bouncesPending);
        states[index].flags |= (frame.startingCascades >> probe.cascadeIndex & 1u) != 0u ? STARTING : 0u;
        records[index] = 0u;
    } else if ((flags & (NEEDS_RELOCATION | NEEDS_CELL)) == 0u) {
        states[index].waitingSince = frame.number; // In case this frame's changes give it a placement job.
    }
}
