// A texel's history: two running means of its samples, as they came, without any blur.
//
// The slow one is the estimate. The fast one is noisy but up to date, and serves to correct it (detect.comp).
#ifndef AGLOW_DENOISE_HISTORY_GLSL
#define AGLOW_DENOISE_HISTORY_GLSL

#include "denoise/texels.glsl"
#include "sampling/packed_light.glsl"

struct History {
    vec3 slow;
    float samples;
    vec3 fast;
    // These two are averaged like `slow`.
    float meanSquare; // Of the largest channel.
    float hitDistance;
    bool sawMover; // Whether the latest sample depended on something that is moving.
};

const History NO_HISTORY = History(vec3(0.0), 0.0, vec3(0.0), 0.0, 0.0, false);

// The mean square takes seven bits. It is stored over the squared mean, as 2^(8 x^2) for x from 0 to 1. The rounding is
// unbiased in x^2, or light without noise would gain some.
uvec4 packHistory(History history, uint random) {
    float ratio = max(history.meanSquare / max(squaredSize(history.slow), 1e-37), 1.0);
    float squaredSteps = 127.0 * 127.0 * min(log2(ratio) / 8.0, 1.0);
    float dither = 0.01 + 0.98 * unitFloat(random);
    uvec2 bytes = uvec2(sqrt(squaredSteps + dither * (2.0 * floor(sqrt(squaredSteps)) + 1.0)),
                        255.0 * min(history.hitDistance, 1.0) + dither);
    uvec3 fast = toShortFloats(history.fast);
    return uvec4(packLight(WeightedLight(history.slow, history.samples), random),
                 uvec2(fast.r << 16 | fast.g, fast.b << 16 | uint(history.sawMover) << 15 | bytes.x << 8 | bytes.y));
}

History unpackHistory(uvec4 packed) {
    WeightedLight slow = unpackLight(packed.xy);
    vec2 fractions = vec2(packed.w >> 8 & 127u, packed.w & 255u) / vec2(127.0, 255.0);
    return History(slow.light, slow.weight, fromShortFloats(uvec3(packed.z >> 16, packed.z & 0xFFFFu, packed.w >> 16)),
                   squaredSize(slow.light) * exp2(8.0 * fractions.x * fractions.x), fractions.y,
                   (packed.w & 0x8000u) != 0u);
}

// Sums over the samples that a texel has got in this frame.
struct Samples {
    vec3 light;
    float count;
    float squares;
    float hitDistance;
    bool sawMover;
};

const Samples NO_SAMPLES = Samples(vec3(0.0), 0.0, 0.0, 0.0, false);

// Moves the light, and keeps its variance.
void shift(inout History history, vec3 change) {
    float variance = max(history.meanSquare - squaredSize(history.slow), 0.0);
    history.slow = clamp(history.slow + change, 0.0, 1e30);
    history.fast = clamp(history.fast + change, 0.0, 1e30);
    history.meanSquare = variance + squaredSize(history.slow);
}

void addSamples(inout History history, Samples added) {
    history.samples += added.count;
    float weight = added.count / history.samples;
    history.slow = mix(history.slow, added.light / added.count, weight);
    history.meanSquare = mix(history.meanSquare, added.squares / added.count, weight);
    history.hitDistance = mix(history.hitDistance, added.hitDistance / added.count, weight);
    history.fast = mix(history.fast, added.light / added.count, clamp(added.count / FAST_SAMPLES, weight, 1.0));
    history.sawMover = added.sawMover;
}

#endif
