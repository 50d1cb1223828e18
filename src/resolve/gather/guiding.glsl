// Path guiding for the gather: more rays go where the rays around them have lately found light.
//
// Each tile of the screen keeps the mean square of the radiance in 8 x 8 bins of equal area on the sphere. A ray
// follows either the cosine or, with the probability f, the product of the cosine and the root of that map, which is
// the pdf with the least variance. Its own pdf is that of the mixture (one-sample MIS with the balance heuristic):
//
//     pdf = (1 - f) cos / pi + f P(bin) 64 / (4 pi)
//
// The estimate is unbiased whatever the map holds. So the map needs no reprojection, and may be a few frames old.
#ifndef AGLOW_RESOLVE_GATHER_GUIDING_GLSL
#define AGLOW_RESOLVE_GATHER_GUIDING_GLSL

#include "denoise/texels.glsl"
#include "resolve/records.h"
#include "sampling/sphere.glsl"

READS(7, vec2 guideSums[]);     // For each bin of each tile: the sum of squared radiance, and the number of rays.
WRITES(8, uint guideReports[]); // For each thread of each tile; see guideReport.

shared vec4 guideBins[GUIDE_BINS]; // The direction of each one's centre, and its root mean square radiance.

// All threads of the group call it, one for each bin. The tiles around count too, since one has few rays.
void loadGuide(ivec2 tile) {
    uint bin = gl_LocalInvocationIndex;
    vec2 sums = vec2(0.0);
    [[unroll]] for (int i = 0; i < 9; ++i) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        ivec2 other = clamp(tile + step, ivec2(0), squareCount(TILE_SIDE) - 1);
        sums += guideSums[gridIndex(other, squareCount(TILE_SIDE)) * GUIDE_BINS + bin] /
                float(1 << abs(step.x) + abs(step.y));
    }
    vec2 uv = (vec2(bin % GUIDE_SIDE, bin / GUIDE_SIDE) + 0.5) / float(GUIDE_SIDE);
    guideBins[bin] = vec4(equalAreaDirection(uv), sqrt(sums.x / max(sums.y, 1e-3)));
    barrier();
}

uint guideBinOf(vec3 direction) {
    uvec2 bin = min(uvec2(equalAreaUv(direction) * float(GUIDE_SIDE)), GUIDE_SIDE - 1u);
    return bin.y * GUIDE_SIDE + bin.x;
}

// A bin whose centre is just below the horizon still lies partly above it.
float binWeight(uint bin, vec3 normal) {
    return guideBins[bin].w * max(dot(guideBins[bin].xyz, normal) + GUIDE_HORIZON_MARGIN, 0.0);
}

// Picks one of eight in proportion to its weight, and returns its index plus the place of `u` within it. That keeps
// stratified points stratified.
float warp(float u, float weights[GUIDE_SIDE], float total) {
    float rest = u * total;
    float place = 0.0;
    [[unroll]] for (uint i = 0u; i < GUIDE_SIDE; ++i) {
        place = weights[i] > 0.0 && rest >= 0.0 ? float(i) + min(rest / weights[i], 0.999) : place;
        rest -= weights[i];
    }
    return place;
}

struct GuidedRay {
    vec3 direction;
    uint bin;
    float weight; // cos / pi over the pdf.
};

GuidedRay sampleGuidedRay(vec3 normal, vec2 u) {
    float weights[GUIDE_SIDE];
    float total = 0.0;
    vec3 moments = vec3(0.0); // The sums of cos, cos L and cos L^2.
    [[unroll]] for (uint row = 0u; row < GUIDE_SIDE; ++row) {
        weights[row] = 0.0;
        [[dont_unroll]] for (uint bin = row * GUIDE_SIDE; bin < (row + 1u) * GUIDE_SIDE; ++bin) {
            float radiance = guideBins[bin].w;
            weights[row] += binWeight(bin, normal);
            moments += max(dot(guideBins[bin].xyz, normal), 0.0) * vec3(1.0, radiance, radiance * radiance);
        }
        total += weights[row];
    }
    // The factor by which perfect guiding would cut the second moment. Under even light the cosine alone is exact.
    float gain = moments.y > 1e-17 ? moments.x * moments.z / (moments.y * moments.y) : 1.0;
    float fraction = MAX_GUIDED_FRACTION * clamp((gain - MIN_GUIDING_GAIN) / GUIDING_GAIN_RANGE, 0.0, 1.0);

    GuidedRay ray;
    if (u.x < fraction) {
        float y = warp(u.x / fraction, weights, total);
        float rowTotal = 0.0;
        [[unroll]] for (uint column = 0u; column < GUIDE_SIDE; ++column) {
            weights[column] = binWeight(uint(y) * GUIDE_SIDE + column, normal);
            rowTotal += weights[column];
        }
        float x = warp(u.y, weights, rowTotal);
        ray.direction = equalAreaDirection(vec2(x, y) / float(GUIDE_SIDE));
        ray.bin = uint(y) * GUIDE_SIDE + uint(x);
    } else {
        ray.direction = cosineDirection(normal, vec2(min((u.x - fraction) / (1.0 - fraction), ONE_MINUS_EPSILON), u.y));
        ray.bin = guideBinOf(ray.direction);
    }
    float cosinePdf = max(dot(ray.direction, normal), 0.0) / PI;
    float guidePdf = binWeight(ray.bin, normal) / max(total, 1e-37) * float(GUIDE_BINS) / (4.0 * PI);
    ray.weight = cosinePdf > 0.0 ? cosinePdf / mix(cosinePdf, guidePdf, fraction) : 0.0;
    return ray;
}

// What learn.comp reads of a ray: the radiance's upper bits, a bit that says that there was a ray, and the bin.
uint guideReport(GuidedRay ray, vec3 radiance) {
    return floatBitsToUint(min(largest(radiance), 1e16)) & ~0xFFu | GUIDE_BINS | ray.bin;
}

#endif
