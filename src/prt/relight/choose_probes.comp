#version 460
// Chooses the probes that this frame relights, one for each work group.
#include "gpu/pass.glsl"

#include "prt/relight/schedule.glsl"

WRITES(1, ProbeJob jobs[]);
WRITES(2, ProbeSchedule schedules[]);
READS(3, ProbeRecord probes[]);
READS(4, uint lastUsedFrames[]);

float urgencyOfProbe(uint slot) {
    ProbeSchedule schedule = schedules[slot];
    vec3 position = probes[slot].position;
    bool isNearFocus = false;
    [[unroll]] for (int i = 0; i < relight.foci.length(); ++i) {
        isNearFocus = isNearFocus || distance(position, relight.foci[i].xyz) <= relight.foci[i].w;
    }
    bool mayRun = probes[slot].entryCount != 0u && isNearFocus;
    float priority = isRecent(lastUsedFrames[slot])          ? ON_SCREEN_PROBE_PRIORITY
                     : isRecent(schedule.lastBounceUseFrame) ? BOUNCE_PROBE_PRIORITY
                                                             : 1.0;
    uint lastNearbyChangeFrame = max(lastMarkedFrame(BY_SURFELS, position), lastMarkedFrame(BY_PROBES, position));
    return mayRun ? urgencyOf(slot, schedule.lastRelitFrame, lastNearbyChangeFrame, priority) : 0.0;
}

void main() {
    uint slot = NO_SLOT;
    float urgency = 0.0;
    for (uint i = firstSlotOfThread(); i < relight.count; i += gl_NumWorkGroups.x * GROUP_SIZE) {
        float candidate = urgencyOfProbe(i);
        slot = candidate > urgency ? i : slot;
        urgency = max(urgency, candidate);
    }
    slot = chooseSlot(slot, urgency);
    if (gl_LocalInvocationIndex == 0u) {
        jobs[gl_WorkGroupID.x].slot = slot;
        if (slot != NO_SLOT) {
            jobs[gl_WorkGroupID.x].isOnScreen = uint(isRecent(lastUsedFrames[slot]));
            jobs[gl_WorkGroupID.x].isInsideProp = jobs[gl_WorkGroupID.x].hasEmitterSums = 0u;
            jobs[gl_WorkGroupID.x].wallPlane = vec4(0.0);
            schedules[slot].lastRelitFrame = relight.frame;
            atomicAdd(activity.relitProbes, 1u);
        }
    }
}
