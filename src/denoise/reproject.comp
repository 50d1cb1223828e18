#version 460
// Carries each texel's history over from the last frame, and decides how many samples each tile gets: more where the
// history is short or noisy.
#include "gpu/pass.glsl"

#define GLOSS_BINDING 11

#include "denoise/history.glsl"
#include "denoise/known_light.glsl"
#include "denoise/lobes.glsl"
#include "view/gloss.glsl"
#include "view/reprojection.glsl"

THREADS(TILE_SIDE, TILE_SIDE);
READS(2, DenoiseConstants denoise); // As a uniform buffer it would make lavapipe 22 compile anew in each frame.
READS_IMAGE(3, motions);
READS(4, uvec4 lastTexels[]);
READS(5, uvec4 lastHistories[]);
WRITES(6, uvec4 texels[]);
WRITES(7, uvec4 histories[]);
WRITES(8, uint rates[]);
READS(9, uvec2 knownLights[]);
READS(10, uvec2 lastKnownLights[]);
WRITES(14, uint lobes[]);
WRITES(15, Launches launches);

layout(constant_id = SPEC_KNOWN_LIGHT) const bool hasKnownLight = false;
layout(constant_id = SPEC_SPECULAR) const bool isSpecular = false;

shared uint surfaceCount, movingCount, wideLobeCount;
shared uint totalNeed; // In 256ths.

// The surface whose history is wanted.
struct Query {
    Pixel pixel;
    vec3 normal;
    float planeTolerance;
    bool isOnMovingObject;
    KnownLight known;
};

struct HistorySum {
    History sum;
    float weight;
};

ivec2 lastTexelCount() {
    return (denoise.reprojection.lastSize + denoise.lastStep - 1) / denoise.lastStep;
}

vec3 lastOffsetOf(ivec2 lastTexel, float depth) {
    return lastOffsetAt(pixelOfTexel(lastTexel, denoise.lastStep, denoise.reprojection.lastSize), depth,
                        denoise.reprojection);
}

// The disocclusion test: from 0 to 1, how surely a texel of the last frame showed the query's surface. An object that
// moves may be fixed to the camera, so it also matches where it has kept its depth.
float matchWeight(Query query, ivec2 lastTexel) {
    Texel last = unpackTexel(lastTexels[gridIndex(lastTexel, lastTexelCount())]);
    float height = abs(dot(lastOffsetOf(lastTexel, last.depth) - query.pixel.offset, query.normal));
    if (query.isOnMovingObject) {
        height = min(height, abs(last.depth - query.pixel.depth) * length(query.pixel.perDepth));
    }
    return last.normal != vec3(0.0) ? bilateralWeight(dot(query.normal, last.normal), height / query.planeTolerance)
                                    : 0.0;
}

// Taking a newly known part out of a history leaves all of that part's error behind. So the larger it was, the less the
// history is worth.
void relabel(inout History history, KnownLight known, KnownLight lastKnown) {
    vec3 offset = restOffset(known, lastKnown);
    if (largest(-offset) > 0.0) {
        float left = max(1.0 - largest(-offset) / max(largest(history.slow), 1e-37), 0.0);
        history.samples = min(history.samples, RELABELLED_SAMPLES * left * left * left * left + 0.01);
    }
    shift(history, offset);
}

// Each texel's light counts by its number of samples.
void addMatchingHistory(inout HistorySum total, Query query, ivec2 lastTexel, float weight) {
    weight *= weight > 0.0 && isInGrid(lastTexel, lastTexelCount()) ? matchWeight(query, lastTexel) : 0.0;
    if (weight > 0.0) {
        History last = unpackHistory(lastHistories[gridIndex(lastTexel, lastTexelCount())]);
        if (hasKnownLight) {
            relabel(last, query.known, unpackKnownLight(lastKnownLights[gridIndex(lastTexel, lastTexelCount())]));
        }
        float samples = weight * last.samples;
        total.sum.samples += samples;
        total.sum.slow += samples * last.slow;
        total.sum.fast += samples * last.fast;
        total.sum.meanSquare += samples * last.meanSquare;
        total.sum.hitDistance += samples * last.hitDistance;
        total.sum.sawMover = weight > 0.5 * total.weight ? last.sawMover : total.sum.sawMover;
        total.weight += weight;
    }
}

// Where a texel lies in the last frame's grid, if its pixel was `toLast` away.
vec2 lastTexelOf(ivec2 texel, vec2 toLast) {
    vec2 lastPixel = (float(screen.step) * (vec2(texel) + 0.5) + toLast) * denoise.reprojection.lastScale;
    return round(256.0 * (lastPixel / float(denoise.lastStep) - 0.5)) / 256.0;
}

ivec2 nearestLastTexel(ivec2 texel, vec2 toLast) {
    return clamp(ivec2(round(lastTexelOf(texel, toLast))), ivec2(0), lastTexelCount() - 1);
}

// Moves `toLast` from the surface to its reflection's image, where the same surface showed that in the last frame.
// Returns the most samples that the history may keep.
float followImage(Query query, ivec2 texel, inout vec2 toLast) {
    Pixel pixel = query.pixel;
    float turn = length(imageMotionOf(pixel, 1.0, denoise.reprojection)) * pixelAngleOf(pixel);
    if (turn == 0.0) {
        return STILL_HISTORY;
    }
    Lobe lobe = lobeOf(pixel, query.normal);
    float parallax =
        unpackHistory(lastHistories[gridIndex(nearestLastTexel(texel, toLast), lastTexelCount())]).hitDistance;
    // Bumps that are steeper than the lobe is wide pin the reflection to the surface.
    float bumps = distance(lobe.normal, query.normal) / lobe.alpha;
    float followed = curvedParallax(pixel, parallax, bendPerPixel(pixel)) / (1.0 + bumps * bumps);
    vec2 toImage = toLast + imageMotionOf(pixel, followed, denoise.reprojection);
    bool isFound = matchWeight(query, nearestLastTexel(texel, toImage)) > 0.5;
    toLast = isFound ? toImage : toLast;
    float allowedTurn = mix(UNFOLLOWED_TURN, FOLLOWED_TURN, isFound ? followed / max(parallax, 1e-3) : 0.0);
    return max(allowedTurn * lobe.alpha / turn, MIN_SPECULAR_SAMPLES);
}

History reprojectHistory(ivec2 texel, Pixel pixel, vec3 normal) {
    Motion motion = motionOf(pixel, texelFetch(motions, inImage(pixel.coord), 0).xy, denoise.reprojection);
    atomicAdd(movingCount, uint(motion.toLast != vec2(0.0)));

    // An object that moves across the view may be coming nearer as fast.
    float texelWidth = float(screen.step) * pixel.footprint;
    bool isOnMovingObject = motion.ofObject > MIN_OBJECT_MOTION;
    float slack = isOnMovingObject ? (MOVING_OBJECT_SLACK + 2.0 * motion.ofObject) * pixel.footprint : 0.0;
    KnownLight known = hasKnownLight ? unpackKnownLight(knownLights[gridIndex(texel, texelCount())]) : NO_KNOWN_LIGHT;
    Query query = Query(pixel, normal, texelWidth + slack, isOnMovingObject, known);

    float maxSamples = isOnMovingObject ? MOVING_OBJECT_SAMPLES : STILL_HISTORY;
    if (isSpecular && !isOnMovingObject) {
        maxSamples = min(maxSamples, followImage(query, texel, motion.toLast));
    }

    vec2 lastTexel = lastTexelOf(texel, motion.toLast);
    HistorySum total = HistorySum(NO_HISTORY, 0.0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec2 bilinear = mix(1.0 - fract(lastTexel), fract(lastTexel), vec2(i & 1, i >> 1));
        addMatchingHistory(total, query, ivec2(floor(lastTexel)) + ivec2(i & 1, i >> 1), bilinear.x * bilinear.y);
    }
    // With jitter, a texel on an edge shows each surface in turn. A neighbour has the history of either.
    ivec2 nearest = ivec2(round(lastTexel));
    if (total.weight < MIN_BILINEAR_MATCH) {
        [[dont_unroll]] for (int i = 0; i < 9; ++i) {
            addMatchingHistory(total, query, nearest + ivec2(i % 3, i / 3) - 1, 0.25);
        }
    }
    if (isSpecular && total.sum.sawMover) {
        maxSamples = min(maxSamples, MOVER_SAMPLES_PER_ROUGHNESS * roughnessAt(pixel.coord));
    }
    // Each bilinear lookup blurs the history, by a variance of 1/6 of a square texel on average.
    float allowedBlur = MAX_REPROJECTION_BLUR * float(texelCount().y);
    float panningFrames = max(6.0 * allowedBlur * allowedBlur, 1.0);
    float kept = min(denoise.historyKept, motion.toLast != vec2(0.0) ? 1.0 - 1.0 / panningFrames : 1.0);
    if (total.weight < MIN_HISTORY_MATCH || total.sum.samples == 0.0) {
        return NO_HISTORY;
    }
    float scale = 1.0 / total.sum.samples;
    return History(scale * total.sum.slow, min(kept * total.sum.samples / total.weight, maxSamples),
                   scale * total.sum.fast, scale * total.sum.meanSquare, scale * total.sum.hitDistance,
                   total.sum.sawMover);
}

// From 0 to 1: how strongly a texel asks for more samples. A wide lobe leaves its noise to the spatial filter.
float needOf(History history, bool heedsNoise) {
    float variance = history.meanSquare / max(squaredSize(history.slow), 1e-37) / max(history.samples, 1.0);
    return max(1.0 - history.samples / WANTED_SAMPLES,
               float(heedsNoise) * NOISY_NEED * clamp(variance / NOISY_VARIANCE - 1.0, 0.0, 1.0));
}

void main() {
    surfaceCount = movingCount = wideLobeCount = totalNeed = 0u;
    barrier();

    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (isInGrid(texel, texelCount())) {
        Pixel pixel = pixelAt(pixelOfTexel(texel));
        Texel surface = Texel(vec3(0.0), NO_LIGHT, 0.0, pixel.depth, vec3(0.0));
        History history = NO_HISTORY;
        uint index = gridIndex(texel, texelCount());
        if (isSpecular ? isGlossy(pixel) : !isSky(pixel)) {
            vec3 normal = shadingNormalOf(pixel);
            bool isWide = false;
            if (isSpecular) {
                Lobe lobe = lobeOf(pixel, normal);
                lobes[index] = packLobe(lobe);
                isWide = lobe.alpha > WIDE_LOBE_ALPHA;
                atomicAdd(wideLobeCount, uint(isWide));
            }
            surface.normal = normal;
            history = denoise.historyKept > 0.0 ? reprojectHistory(texel, pixel, normal) : NO_HISTORY;
            atomicAdd(surfaceCount, 1u);
            atomicAdd(totalNeed, uint(256.0 * needOf(history, !isWide)));
        }
        texels[index] = packTexel(surface);
        histories[index] = packHistory(history, hash(index, screen.frame));
    }
    barrier();

    if (gl_LocalInvocationIndex == 0u) {
        float need = float(totalNeed) / (256.0 * FULL_RATE_FRACTION * float(max(surfaceCount, 1u)));
        uint rate = uint(mix(float(denoise.minRate), float(MAX_RATE), min(need, 1.0)) + 0.5);
        // Each texel of a quad has had its turn after MAX_RATE frames, and tiles take turns in a chequered pattern.
        bool rests = isSpecular && rate == 1u && float(wideLobeCount) > WIDE_LOBE_FRACTION * float(surfaceCount) &&
                     (gl_WorkGroupID.x + gl_WorkGroupID.y + screen.frame / MAX_RATE) % 2u == 0u;
        rate = rests ? 0u : rate;
        rates[gridIndex(ivec2(gl_WorkGroupID.xy), squareCount(TILE_SIDE))] =
            surfaceCount != 0u ? rate | (2u * movingCount < surfaceCount ? TILE_IS_STILL : 0u) : 0u;
        if (isSpecular && surfaceCount != 0u) { // All groups that get here write the same.
            launches = Launches(uvec4(squareCount(TILE_SIDE) * ivec2(MAX_RATE, 1), 1u, 0u),
                                uvec4(squareCount(BLOCK_SIDE * BLOCK_GROUP_SIDE), 1u, 0u),
                                uvec4(squareCount(TEXEL_GROUP_WIDTH).x, squareCount(TEXEL_GROUP_HEIGHT).y, 1u, 0u));
        }
    }
}
