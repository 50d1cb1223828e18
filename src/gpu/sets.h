// The descriptor sets that every pass may use, and its limits, for both C++ and GLSL.
#ifndef AGLOW_GPU_SETS_H
#define AGLOW_GPU_SETS_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(gpu)

const uint PASS_SET = 0;
const uint SCENE_SET = 1;
const uint PROBES_SET = 2;

// Specialisation constants from this one on belong to a pass, those before it to the shared sets.
const uint FIRST_PASS_SPEC_ID = 4;

const uint MAX_GROUPS = 65535; // Along one axis of a dispatch, on any device.

AGLOW_SHARED_END

#endif
