#version 460
// Applies what detect.comp has found to the slow history, and hands that to the spatial filter.
#include "gpu/pass.glsl"

#include "denoise/history.glsl"

THREADS(TEXEL_GROUP_WIDTH, TEXEL_GROUP_HEIGHT);
READS(2, Correction corrections[]);
WRITES(3, uvec4 histories[]);
WRITES(4, uvec4 texels[]);

// Bilinear, between the blocks' centres.
Correction correctionAt(ivec2 texel) {
    ivec2 count = squareCount(BLOCK_SIDE);
    vec2 inBlocks = (vec2(texel) + 0.5) / float(BLOCK_SIDE) - 0.5;
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 block = clamp(ivec2(floor(inBlocks)) + ivec2(i & 1, i >> 1), ivec2(0), count - 1);
        vec2 bilinear = mix(1.0 - fract(inBlocks), fract(inBlocks), vec2(i & 1, i >> 1));
        Correction correction = corrections[gridIndex(block, count)];
        sum += bilinear.x * bilinear.y * vec4(correction.gain, correction.replaced);
    }
    return Correction(sum.rgb, sum.a);
}

void correct(inout History history, Correction correction) {
    // A history that is no older than the fast one has nothing to catch up with.
    float lag = clamp(history.samples / FAST_SAMPLES - 1.0, 0.0, 1.0);
    float spread = history.meanSquare / max(squaredSize(history.slow), 1e-37);
    vec3 scaled = min(history.slow * max(1.0 + lag * correction.gain, 0.0), 1e30);
    // The gain was measured on other texels. It must not take this one further from its own samples than they allow.
    vec3 leeway = max(abs(history.slow - history.fast),
                      MAX_GAIN_DEVIATIONS * sqrt(max(history.meanSquare - squaredSize(history.slow), 0.0)));
    scaled = clamp(scaled, history.fast - leeway, history.fast + leeway);
    float replaced = lag * correction.replaced;
    history.slow = mix(scaled, history.fast, replaced);
    history.meanSquare = mix(spread * squaredSize(scaled), squaredSize(history.fast), replaced);
    // A large gain shows that the light is no longer the same, and so the detail is in doubt too.
    float doubt = DOUBT_PER_GAIN * squaredSize(lag * correction.gain);
    float inverseSamples = mix(1.0 / history.samples + doubt, 1.0 / FAST_SAMPLES, replaced * replaced);
    history.samples = min(history.samples, max(1.0 / inverseSamples, FAST_SAMPLES));
}

// Of the slow history's mean. A few samples understate their own variance, and often miss the rare bright one. So one
// alone counts as uncertain as it is bright, and the result is widened by a factor that falls to 1, as Student's t
// does. After many samples it is narrowed, since the noise is then too faint to be worth any blur.
float deviationOf(History history) {
    float squared = squaredSize(history.slow);
    float variance = max(history.meanSquare - squared, 0.0) + squared / history.samples;
    return sqrt(variance / history.samples) * (1.0 + FEW_SAMPLES / history.samples) *
           sqrt(min(MANY_SAMPLES / history.samples, 1.0));
}

void main() {
    ivec2 coord = ivec2(gl_GlobalInvocationID.xy);
    if (!isInGrid(coord, texelCount())) {
        return;
    }
    uint index = gridIndex(coord, texelCount());
    History history = unpackHistory(histories[index]);
    if (history.samples > 0.0) {
        correct(history, correctionAt(coord));
        histories[index] = packHistory(history, hash(index, screen.frame, 2u));
        Texel texel = unpackTexel(texels[index]);
        texels[index] =
            packTexel(Texel(history.slow, deviationOf(history), history.hitDistance, texel.depth, texel.normal));
    }
}
