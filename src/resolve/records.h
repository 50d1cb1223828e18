#ifndef AGLOW_RESOLVE_RECORDS_H
#define AGLOW_RESOLVE_RECORDS_H

#include "resolve/tuning.h"

AGLOW_SHARED_BEGIN(resolve)

// Specialisation constants.
const uint SPEC_ADDS = 4;
const uint SPEC_EXACT = 5;
const uint SPEC_MARKS_FALLBACKS = 6;
const uint SPEC_OCCLUSION = 7;
const uint SPEC_RELIEF = 8;
const uint SPEC_SRGB_ALBEDO = 9;
const uint SPEC_REPEATS = 10;

const uint GUIDE_SIDE = 8;
const uint GUIDE_BINS = GUIDE_SIDE * GUIDE_SIDE; // As many as the gather has threads in a group.

// The light of one pixel in four, at half resolution.
struct ScreenSample {
    vec3 light;
    uint normal; // 0 for the sky.
    vec3 offset; // From the eye.
    uint unused;
};

AGLOW_SHARED_END

#endif
