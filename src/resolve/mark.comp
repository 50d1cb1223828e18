#version 460
// Records which PRT probes are on screen, so that they are relit first. Each frame samples different pixels.
#include "gpu/pass.glsl"

#include "resolve/pixels.glsl"

WRITES(2, uint lastUsedFrames[]);

void main() {
    ivec2 coord = int(MARK_STEP) * THREAD_COORD + ivec2(r2Point(screen.frame, 0u) * float(MARK_STEP));
    if (!isOnScreen(coord) || isSky(pixelAt(coord))) {
        return;
    }
    AglowLeafPoint found = aglowLeafPointOf(queryOf(pixelAt(coord), shadingNormalOf(pixelAt(coord))), true);
    for (uint candidates = aglowCandidatesOf(found); candidates != 0u; candidates &= candidates - 1u) {
        uint slot = aglowSlotOf(aglowProbeOf(found, uint(findLSB(candidates))));
        if (slot != AGLOW_ABSENT) {
            lastUsedFrames[slot] = screen.frame;
        }
    }
}
