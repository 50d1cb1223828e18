#version 460
// Samples the indirect light at each path's point, by a ray that reads the cache one bounce further on. Its hit is the
// path's next point. So a path advances by one bounce in each frame, and no thread traces a long chain of rays.
#include "gpu/pass.glsl"

#define CACHE_BINDING 0

#include "cache/shading.glsl"

THREADS(PATH_GROUP_SIZE, 1);
READS(2, CachePoint points[]);
WRITES(3, PathStep steps[]);

void main() {
    uint path = gl_GlobalInvocationID.x;
    if (path >= cache.pathCount) {
        return;
    }
    CachePoint point = restoredPoint(points[path]);
    if (point.cellSize == 0.0) { // It waits for a seed.
        return;
    }
    uint random = hash(path, cache.frame, 3u);
    Surface surface = surfaceOf(point);
    vec3 direction = cosineDirection(surface.normal, r2Point(path, hash(cache.frame)));
    Bounce bounce = sampleBounce(surface, direction, nextRandom(random), point.minCellSize, 0.0, random);
    bool survives = !bounce.wasCached || nextRandom(random) < PATH_SURVIVAL;
    steps[path] = PathStep(survives ? keptPoint(bounce.hit) : NO_POINT,
                           bounceStrength() * (bounce.nextEvent + bounce.irradiance), 0u);
}
