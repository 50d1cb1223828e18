// What a shipping game adds to lighting.h: a job system, pipelines that are compiled ahead, chunks that come and go,
// an origin that follows the camera, a change of quality in mid-flight, and light that is saved and loaded.
#pragma once

#include "lighting.h"

/// Makes a street of copies of the level's yard, and flies down it to the level's own camera. The level is left with
/// the blocks that are loaded there.
void flyDownStreet(Gpu& gpu, Level& level, Targets& targets);
