#version 460
// Traces the gather's rays, one for each texel that the denoiser asks for, and the paths that train the cache. The
// first rows of groups are the paths, which take longer. Both estimate
//
//     E = E_next_event + pi L cos / (pi pdf)
#include "gpu/pass.glsl"

#define CACHE_BINDING 2
#define DENOISE_BINDING 6

THREADS(8, 8);

#include "cache/train.glsl"
#include "denoise/sampling.glsl"
#include "resolve/gather/guiding.glsl"

// The surface behind a pixel, with its ray origin clear of the depth's error.
Surface surfaceOf(Pixel pixel) {
    vec3 face = faceNormalOf(pixel);
    vec3 normal = hasNormalImage() ? gBufferNormal(pixel) : face;
    return Surface(offsetRayOrigin(pixel, face), face, normal, vec3(1.0), vec3(0.0), 0u, false);
}

// The path that a sample's hit may start. Each frame deals the paths out to other samples.
uint pathSeededBy(SampleRequest request) {
    ivec2 quads = squareCount(2);
    uint sampleCount = uint(quads.x * quads.y);
    uint index = gridIndex(request.quad, quads) + request.turn * sampleCount;
    uint stride = max(sampleCount / cache.pathCount, 1u);
    uint path = index / stride;
    return index % stride == hash(screen.frame, path) % stride ? path : ~0u;
}

void main() {
    uint pathRows = gl_NumWorkGroups.y - uint(squareCount(TILE_SIDE).y);
    bool isPath = gl_WorkGroupID.y < pathRows;
    uint thread =
        (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * PATH_GROUP_SIZE + gl_LocalInvocationIndex;
    uint report = thread - pathRows * gl_NumWorkGroups.x * PATH_GROUP_SIZE;

    // Both kinds of thread go through one call of sampleBounce, so that the tracer is inlined no more often than it
    // must.
    CachePoint point;
    SampleRequest request;
    Surface surface;
    float minCellSize;
    float selfHitHeight = 0.0;
    float distanceScale = 1.0;
    if (isPath) {
        if (!loadPath(thread, point)) {
            return;
        }
        surface = surfaceOf(point);
        minCellSize = point.minCellSize;
    } else {
        request = sampleRequestOf(gl_WorkGroupID.xy - uvec2(0u, pathRows), gl_LocalInvocationID.xy);
        guideReports[report] = 0u;
        if (!request.isWanted) {
            return;
        }
        loadGuide(request.tile);
        Pixel pixel = pixelAt(pixelOfTexel(request.texel));
        if (!isInGrid(request.texel, texelCount()) || isSky(pixel)) {
            return;
        }
        surface = surfaceOf(pixel);
        minCellSize = pixel.footprint * max(MIN_CELL_IN_IMAGE_HEIGHTS * float(screen.size.y), MIN_CELL_IN_PIXELS);
        selfHitHeight = SELF_HIT_DISTANCE * positionErrorOf(pixel);
        distanceScale = HIT_DISTANCE_SCALE * float(screen.size.y) * pixel.footprint;
    }

    uint random = hash(thread, screen.frame);
    GuidedRay ray;
    Bounce bounce;
    Samples samples = NO_SAMPLES;
    [[dont_unroll]] for (uint i = 0u; i < (isPath ? 1u : screen.repeats); ++i) {
        vec2 u = isPath ? vec2(nextRandom(random)) : samplePoint(request, i);
        ray = isPath ? GuidedRay(pathDirection(thread, surface), 0u, 1.0) : sampleGuidedRay(surface.normal, u);
        bounce = sampleBounce(surface, ray.direction, u.y, minCellSize, selfHitHeight, random);
        float hitDistance = ray.weight > 0.0 ? bounce.distance / (bounce.distance + distanceScale) : 1.0;
        addSample(samples, finiteOrBlack(bounce.nextEvent + ray.weight * bounce.irradiance), hitDistance,
                  bounce.hitMover);
    }

    if (isPath) {
        advancePath(thread, point, bounce, random);
        return;
    }
    submitSamples(request, samples, NO_FORECAST);
    guideReports[report] = ray.weight > 0.0 ? guideReport(ray, finiteOrBlack(bounce.irradiance)) : 0u;
    uint seeded = pathSeededBy(request);
    if (seeded < cache.pathCount) {
        cachePaths[seeded].seed = bounce.hit;
    }
}
