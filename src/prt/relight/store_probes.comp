#version 460
// Turns each job's sums into its probe's irradiance. It runs last, so that the passes before it see only the previous
// frame's light.
#include "gpu/pass.glsl"

#include "prt/relight/projection.glsl"
#include "prt/relight/schedule.glsl"

WRITES(1, AglowBakedProbe bakedProbes[]);
WRITES(2, ProbeSchedule schedules[]);
READS(3, ProbeJob jobs[]);
READS(4, ProbeRecord probes[]);

void main() {
    uint job = gl_GlobalInvocationID.x;
    uint slot = job < relight.count ? jobs[job].slot : NO_SLOT;
    if (slot == NO_SLOT) {
        return;
    }
    Sums irradiance = irradianceOf(jobs[job].patchSums);
    if (jobs[job].hasEmitterSums != 0u) {
        Sums emitted = irradianceOf(jobs[job].emitterSums);
        [[unroll]] for (uint row = 0u; row < SUM_ROWS; ++row) {
            irradiance.rows[row] += emitted.rows[row];
        }
    }

    ProbeRecord probe = probes[slot];
    AglowBakedProbe relit = bakedProbes[slot];
    packIrradiance(irradiance, surfaceNormalOf(probe), relit);
    relit.position = probe.position;
    relit.isLit = 1u;
    // A probe in open air keeps its weight from behind. Otherwise the light on a moving object would step as it passed.
    relit.backFacingWeight = probe.isInOpenAir != 0u ? 1.0 : BACK_FACING_PROBE_WEIGHT;
    relit.reach = probe.reach;
    relit.wallPlane = uvec2(packSnorm2x16(jobs[job].wallPlane.xy), packSnorm2x16(jobs[job].wallPlane.zw));
    relit.distanceMap = probe.distanceMap;

    noteChange(bakedProbes[slot].mean, relit.mean);
    if (relight.marksChanges != 0u && isWorthMarking(schedules[slot].markedMean, relit.mean)) {
        schedules[slot].markedMean = relit.mean;
        markCellsAround(BY_PROBES, relit.position);
    }
    bakedProbes[slot] = relit;
}
