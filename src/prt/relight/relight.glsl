// Declarations that the relighting passes share.
#ifndef AGLOW_PRT_RELIGHT_RELIGHT_GLSL
#define AGLOW_PRT_RELIGHT_RELIGHT_GLSL

#include "probes/lookup.glsl"
#include "prt/data/patches.glsl"
#include "prt/relight/records.h"
#include "prt/relight/tuning.h"
#include "sampling/color.glsl"

THREADS(GROUP_SIZE, 1);
CONSTANTS(RelightConstants relight);

const uint NO_SLOT = ~0u;

#endif
