// For the pass that reads the cache: it offers some of its hits to the paths, one for each. A path that has ended
// starts again there, so cells get samples in proportion to how often they are read.
#ifndef AGLOW_CACHE_SEEDS_GLSL
#define AGLOW_CACHE_SEEDS_GLSL

#include "cache/cells.glsl"

// clang-format off
PASS_BINDING(CACHE_BINDING + 2) layout(std430) buffer CacheSeeds { CachePoint cacheSeeds[]; };
    // clang-format on

#endif
