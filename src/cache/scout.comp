#version 460
// Traces the viewer's step since the last frame. A step through a wall may lead into a space that no path has seen,
// whose cells were lit from beyond its walls. So it counts as a cut: the paths end, and the cells expire.
//
// It is one group. Every thread traces the same ray, and then ends its share of the paths.
#include "gpu/pass.glsl"

#include "cache/records.h"
#include "scene/accel/trace.glsl"

THREADS(PATH_GROUP_SIZE, 1);
CONSTANTS(ViewerStep viewerStep);
WRITES(0, CacheConstants cache; CacheState state);
WRITES(1, CachePoint points[]);
WRITES(2, CachePoint seeds[]);

// Foliage is no wall. Nor is what moves, which keeps the cells' lives short anyway.
bool stepCrossesWall() {
    float travelled = 0.0;
    bool isWall = false;
    [[dont_unroll]] for (uint skipped = 0u; skipped <= MAX_SKIPPED_SURFACES && travelled < 1.0 && !isWall; ++skipped) {
        Hit hit = traceClosest(mix(viewerStep.from, viewerStep.to, travelled), viewerStep.to - viewerStep.from,
                               1.0 - travelled, INDIRECT_RAY);
        isWall = isHit(hit) && !isMover(hit) && (sceneInstances[instanceOf(hit)].flags & ALPHA_MASKED) == 0u;
        travelled += hit.t + STEP_PAST_SURFACE;
    }
    return isWall;
}

void main() {
    if (stepCrossesWall()) {
        state.crossingFrame = cache.frame; // All threads write the same.
        for (uint path = gl_LocalInvocationIndex; path < cache.pathCount; path += PATH_GROUP_SIZE) {
            points[path].cellSize = seeds[path].cellSize = 0.0;
        }
    }
}
