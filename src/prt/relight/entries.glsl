// The transfer entries, for the passes that sum them.
#ifndef AGLOW_PRT_RELIGHT_ENTRIES_GLSL
#define AGLOW_PRT_RELIGHT_ENTRIES_GLSL

#include "prt/relight/relight.glsl"

WRITES(1, PatchState patchStates[]);
READS(2, uint patchPages[]);
READS(3, TransferEntry entries[]);

// The slot of the entry's patch, or AGLOW_ABSENT if the patch's block is not loaded.
uint slotOf(TransferEntry entry) {
    uint page = patchPages[entry.patchNumber / AGLOW_PAGE_SIZE];
    return page != AGLOW_ABSENT ? page + entry.patchNumber % AGLOW_PAGE_SIZE : AGLOW_ABSENT;
}

// The colour of the glass through which a probe sees the entry with this index in its row.
vec3 tintOf(ProbeRecord probe, uint index) {
    return index < probe.tintCount
               ? unpackEntryTint(entries[probe.firstEntry + probe.entryCount + index].directionAndWeight)
               : vec3(1.0);
}

#endif
