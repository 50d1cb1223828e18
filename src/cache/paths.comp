#version 460
// Advances the paths in a launch of their own, for a reader that does not trace them along with its rays.
#include "gpu/pass.glsl"

#define CACHE_BINDING 0

#include "cache/train.glsl"

THREADS(PATH_GROUP_SIZE, 1);

void main() {
    uint path = gl_GlobalInvocationID.x;
    CachePoint point;
    if (loadPath(path, point)) {
        uint random = hash(path, cache.frame, 3u);
        Surface surface = surfaceOf(point);
        Bounce bounce =
            sampleBounce(surface, pathDirection(path, surface), nextRandom(random), point.minCellSize, 0.0, random);
        advancePath(path, point, bounce, random);
    }
}
