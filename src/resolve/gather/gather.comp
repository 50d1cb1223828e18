#version 460
// Traces the gather's rays, one for each texel that the denoiser asks for. It estimates
//
//     E = E_next_event + pi L cos / (pi pdf)
#include "gpu/pass.glsl"

#define CACHE_BINDING 2
#define DENOISE_BINDING 5

THREADS(8, 8);

#include "cache/seeds.glsl"
#include "cache/shading.glsl"
#include "denoise/sampling.glsl"
#include "resolve/gather/guiding.glsl"
#include "view/surface.glsl"

// Whether a texel gets several rays. Without their loop the shader needs a quarter fewer registers.
layout(constant_id = SPEC_REPEATS) const bool repeats = false;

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
    SampleRequest request = sampleRequestOf(gl_WorkGroupID.xy, gl_LocalInvocationID.xy);
    uint report = (gridIndex(request.tile, squareCount(TILE_SIDE)) * MAX_RATE + request.turn) * GUIDE_BINS +
                  gl_LocalInvocationIndex;
    guideReports[report] = 0u;
    // Beside a wall, a floor's history may come from its other side. So every texel starts anew, as after a cut.
    if (!request.isWanted && !hasCrossedWall()) {
        return;
    }
    loadGuide(request.tile);
    Pixel pixel = pixelAt(pixelOfTexel(request.texel));
    if (!isInGrid(request.texel, texelCount()) || isSky(pixel)) {
        return;
    }
    Surface surface = surfaceBehind(pixel);
    float minCellSize = pixel.footprint * max(MIN_CELL_IN_IMAGE_HEIGHTS * float(screen.size.y), MIN_CELL_IN_PIXELS);
    float selfHitHeight = SELF_HIT_DISTANCE * positionErrorOf(pixel);
    float distanceScale = HIT_DISTANCE_SCALE * float(screen.size.y) * pixel.footprint;

    uint random = hash(report, screen.frame);
    GuidedRay ray;
    Bounce bounce;
    Samples samples = NO_SAMPLES;
    [[dont_unroll]] for (uint i = 0u; i < (repeats ? screen.repeats : 1u); ++i) {
        vec2 u = samplePoint(request, i);
        ray = sampleGuidedRay(surface.normal, u);
        bounce = sampleBounce(surface, ray.direction, u.y, minCellSize, selfHitHeight, random);
        float hitDistance = ray.weight > 0.0 ? bounce.distance / (bounce.distance + distanceScale) : 1.0;
        addSample(samples, finiteOrBlack(bounce.nextEvent + ray.weight * bounce.irradiance), hitDistance,
                  bounce.hitMover);
    }

    if (hasCrossedWall()) {
        dropHistory(request);
    }
    submitSamples(request, samples, NO_FORECAST);
    guideReports[report] = ray.weight > 0.0 ? guideReport(ray, finiteOrBlack(bounce.irradiance)) : 0u;
    uint seeded = pathSeededBy(request);
    if (seeded < cache.pathCount) {
        cacheSeeds[seeded] = keptPoint(bounce.hit);
    }
}
