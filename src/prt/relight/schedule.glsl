// The scheduler, which keeps the passes within their budget and away from light that does not change.
//
// The budget is the number of work groups, N. Group g owns the slots g, g + N, g + 2N and so on, and relights the most
// urgent of them. So no list is built or sorted, and the choice does not depend on the order in which groups run.
//
// While something local keeps changing, such as a fan, most light is unaffected, but no bound says which. So the passes
// measure it. A slot whose light has changed marks the cells around it, and slots in marked cells are relit as usual.
// The others only get a spot check now and then. A change that reaches a new place thus spreads from cell to cell, or
// from the first spot check that meets it.
#ifndef AGLOW_PRT_RELIGHT_SCHEDULE_GLSL
#define AGLOW_PRT_RELIGHT_SCHEDULE_GLSL

#include "prt/relight/relight.glsl"

// The tables hold the last frame in which each cell was marked. Surfels and probes have one each, so that no pass reads
// what it writes.
PASS_BINDING(0) layout(std430) buffer Activity {
    RelightActivity activity;
    uint markedFrames[2u * CHANGE_CELLS];
};

const uint BY_SURFELS = 0u;
const uint BY_PROBES = CHANGE_CELLS;

shared uint maxUrgency;
shared uint chosenSlot;

bool isRecent(uint frame) {
    return frame != 0u && relight.frame - frame < RECENT_USE_FRAMES;
}

// `shift` is in cells.
uint changeCellOf(vec3 position, vec3 shift) {
    uvec3 cell = uvec3(ivec3(floor(position / (CHANGE_CELL_SPACINGS * aglowGrid.bake.spacing) + shift)));
    return hash(cell.x, cell.y, cell.z) % CHANGE_CELLS;
}

uint lastMarkedFrame(uint table, vec3 position) {
    return relight.spotChecks != 0u ? markedFrames[table + changeCellOf(position, vec3(0.0))] : 0u;
}

// urgency = frames since the slot was relit * priority, so even a slot of low priority gets its turn. It is 0 if
// neither the scene nor any light has changed since then, or if the slot waits for its spot check.
float urgencyOf(uint slot, uint lastRelitFrame, uint lastNearbyChangeFrame, float priority) {
    uint phase = hash(slot) % SPOT_CHECK_FRAMES;
    bool waits = relight.spotChecks != 0u && relight.frame - lastNearbyChangeFrame >= QUIET_FRAMES &&
                 (relight.frame + phase) / SPOT_CHECK_FRAMES == (lastRelitFrame + phase) / SPOT_CHECK_FRAMES;
    return !waits && lastRelitFrame <= max(relight.lastSceneChangeFrame, activity.lastPropagatedFrame)
               ? float(relight.frame - lastRelitFrame) * priority
               : 0.0;
}

// The group's threads divide its slots among them. A thread's next one is gl_NumWorkGroups.x * GROUP_SIZE further on.
uint firstSlotOfThread() {
    return gl_WorkGroupID.x + gl_NumWorkGroups.x * gl_LocalInvocationIndex;
}

// Reduces each thread's most urgent slot to the group's, or to NO_SLOT. Non-negative floats order as their bits do.
uint chooseSlot(uint slot, float urgency) {
    maxUrgency = 0u;
    chosenSlot = NO_SLOT;
    barrier();
    atomicMax(maxUrgency, floatBitsToUint(urgency));
    barrier();
    if (urgency > 0.0 && floatBitsToUint(urgency) == maxUrgency) {
        atomicMin(chosenSlot, slot);
    }
    barrier();
    return chosenSlot;
}

// Keeps the passes running if a value has changed by more than the tolerance.
void noteChange(vec3 before, vec3 after) {
    if (largest(abs(after - before)) > max(relight.tolerance * largest(after), 1e-20)) {
        activity.lastChangedFrame = relight.frame;
    }
}

// `marked` is the light that the slot had when it last marked its cells. The small steps of a fade thus add up, while
// those of a faint flicker cancel.
bool isWorthMarking(vec3 marked, vec3 light) {
    return largest(abs(light - marked)) > max(MIN_MARKED_CHANGE * largest(light), 1e-20);
}

// Marks the eight cells that are nearest to a position.
void markCellsAround(uint table, vec3 position) {
    for (uint corner = 0u; corner < 8u; ++corner) {
        markedFrames[table + changeCellOf(position, vec3(aglowCorner(corner)) - 0.5)] = relight.frame;
    }
}

#endif
