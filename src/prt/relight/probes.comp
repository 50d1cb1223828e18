#version 460
// Sums the patches that a probe sees, with one work group for each probe that was chosen.
#include "gpu/pass.glsl"

#include "prt/relight/entries.glsl"
#include "prt/relight/projection.glsl"

WRITES(0, ProbeJob jobs[]);
READS(4, ProbeRecord probes[]);

void main() {
    uint job = gl_WorkGroupID.x;
    uint thread = gl_LocalInvocationIndex;
    if (jobs[job].slot == NO_SLOT) {
        return;
    }
    ProbeRecord probe = probes[jobs[job].slot];
    Projection projection = projectionOf(probe, jobs[job].slot);
    bool isOnScreen = jobs[job].isOnScreen != 0u;
    Sums sums = noSums();
    for (uint i = thread; i < probe.entryCount; i += GROUP_SIZE) {
        TransferEntry entry = entries[probe.firstEntry + i];
        uint slot = slotOf(entry);
        if (slot != AGLOW_ABSENT) {
            addSample(sums, projection, directionOf(entry), weightOf(entry) * STERADIANS_PER_UNIT,
                      patchStates[slot].radiance * tintOf(probe, i));
            if (isOnScreen) {
                patchStates[slot].lastUsedFrame = relight.frame;
            }
        }
    }
    vec4 total = totalOfRow(sums);
    if (thread < SUM_ROWS) {
        jobs[job].patchSums.rows[thread] = total;
    }
}
