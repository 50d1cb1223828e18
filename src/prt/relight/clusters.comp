#version 460
// Averages the clusters of one level: L = sum(w_i L_i) / sum(w_i) over each one's members. It also passes a cluster's
// last use down to its members, which raises the priority of the surfels below it.
#include "gpu/pass.glsl"

#include "prt/relight/entries.glsl"
#include "prt/relight/schedule.glsl"

READS(4, Cluster clusters[]);

void main() {
    uint index = gl_GlobalInvocationID.x;
    // With the top level, the last change has reached every cluster. Whatever was relit until now is stale.
    if (index == 0u && relight.level == CLUSTER_LEVELS && activity.lastChangedFrame > activity.lastPropagatedFrame) {
        activity.lastPropagatedFrame = relight.frame;
    }
    if (index >= relight.count || clusters[index].level != relight.level) {
        return;
    }
    Cluster cluster = clusters[index];
    uint lastUsedFrame = patchStates[cluster.slot].lastUsedFrame;
    vec4 sum = vec4(0.0);
    for (uint i = 0u; i < cluster.entryCount; ++i) {
        TransferEntry entry = entries[cluster.firstEntry + i];
        uint slot = slotOf(entry);
        PatchState member = patchStates[slot];
        sum += weightOf(entry) * vec4(member.radiance, 1.0);
        if (lastUsedFrame > member.lastUsedFrame) {
            patchStates[slot].lastUsedFrame = lastUsedFrame;
        }
    }
    patchStates[cluster.slot].radiance = sum.rgb / max(sum.a, 1e-30);
}
