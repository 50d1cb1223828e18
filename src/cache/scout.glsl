// While the viewer moves, one path is its scout. In place of a bounce it traces the viewer's step.
//
// A step through a surface may lead into a space that no path has seen, whose cells were lit from beyond its walls. So
// it counts as a cut: blend.comp ends the paths, and the cells expire.
#ifndef AGLOW_CACHE_SCOUT_GLSL
#define AGLOW_CACHE_SCOUT_GLSL

#include "cache/cells.glsl"

bool isScout(uint path) {
    return path == SCOUT_PATH && cache.stepLength > 0.0;
}

// Where the step starts, facing along it.
CachePoint scoutPoint() {
    uint normal = packDirection(cache.stepDirection);
    return CachePoint(cache.stepOrigin, normal, cache.stepOrigin, normal, cache.stepLength, 0.0, 0u, 0u);
}

// What is moving is no wall, and keeps the cells' lives short anyway.
bool stepCrossesWall(float hitDistance, bool hitMover) {
    return hitDistance <= cache.stepLength && !hitMover;
}

#endif
