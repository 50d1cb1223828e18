#version 460
// Stores the probes that were relit. It is a pass of its own, so that probes.comp sees only the previous frame's light.
#include "gpu/pass.glsl"

#include "prt/relight/schedule.glsl"

WRITES(1, AglowBakedProbe bakedProbes[]);
WRITES(2, ProbeSchedule schedules[]);
READS(3, ProbeJob jobs[]);

void main() {
    uint slot = gl_GlobalInvocationID.x < relight.count ? jobs[gl_GlobalInvocationID.x].slot : NO_SLOT;
    if (slot == NO_SLOT) {
        return;
    }
    AglowBakedProbe relit = jobs[gl_GlobalInvocationID.x].result;
    noteChange(bakedProbes[slot].mean, relit.mean);
    if (isWorthMarking(schedules[slot].markedMean, relit.mean)) {
        schedules[slot].markedMean = relit.mean;
        markCellsAround(BY_PROBES, relit.position);
    }
    bakedProbes[slot] = relit;
}
