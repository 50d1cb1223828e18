// For the pass that makes the samples: which texels to sample in this frame, with which random numbers, and where the
// results go. It has MAX_RATE groups of 8 x 8 threads side by side for each tile, and a thread for each quad.
//
// The including shader defines DENOISE_BINDING, the first of the bindings that Denoiser::bind names.
#ifndef AGLOW_DENOISE_SAMPLING_GLSL
#define AGLOW_DENOISE_SAMPLING_GLSL

#include "denoise/history.glsl"

// clang-format off
PASS_BINDING(DENOISE_BINDING) layout(std430) readonly buffer DenoiseRates { uint denoiseRates[]; };
PASS_BINDING(DENOISE_BINDING + 1) layout(std430) buffer DenoiseHistories { uvec4 denoiseHistories[]; };
// clang-format on

struct SampleRequest {
    ivec2 tile;
    ivec2 quad;
    ivec2 texel;   // It may lie beyond the grid.
    uint turn;     // Counts the quad's samples in this frame, from 0.
    bool isWanted; // The same for the whole group.
    bool isStill;
};

// The texels of a quad take turns, first across one diagonal and then across the other.
SampleRequest sampleRequestOf(uvec2 group, uvec2 thread) {
    ivec2 tile = ivec2(group.x / MAX_RATE, group.y);
    uint turn = group.x % MAX_RATE;
    uint corner = (turn + screen.frame) % 4u;
    ivec2 quad = TILE_SIDE / 2 * tile + ivec2(thread);
    ivec2 texel = 2 * quad + ivec2(corner & 1u, (corner ^ corner >> 1) & 1u);
    uint rate = denoiseRates[gridIndex(tile, squareCount(TILE_SIDE))];
    return SampleRequest(tile, quad, texel, turn, turn < rate % TILE_IS_STILL, rate >= TILE_IS_STILL);
}

// A point of the unit square, from one lattice over space and time:
//
//     u = fract(x a + y b + turn c + frame d)
//
// Any patch of quads, over any run of frames, then covers the square evenly, and so the filter's error falls faster
// than that of independent samples. The four steps come from a numerical search for the least error under tent filters
// of 1 to 8 quads and histories of 1 to 16 frames, for an integrand with edges, whose power falls as the frequency
// cubed.
//
// A surface that slides over the lattice could meet the same points again and again, so in motion each frame gets a
// random shift. `repeat` counts the samples of a caller that makes several for one request.
vec2 samplePoint(SampleRequest request, uint repeat) {
    const uvec4 FIRST = uvec4(2950483078u, 1877342550u, 1379684689u, 2988708287u);
    const uvec4 SECOND = uvec4(2227554183u, 892291800u, 3458234112u, 3372120018u);
    uvec4 index =
        uvec4(request.quad, request.turn + MAX_RATE * repeat, request.isStill ? screen.frame : hash(screen.frame));
    uvec4 first = FIRST * index;
    uvec4 second = SECOND * index;
    return vec2(unitFloat(first.x + first.y + first.z + first.w), unitFloat(second.x + second.y + second.z + second.w));
}

// `light` must be finite, and not negative. `hitDistance`, mapped to 0 to 1, tells the spatial filter where not to
// blur.
void addSample(inout Samples samples, vec3 light, float hitDistance, bool sawMover) {
    samples = Samples(samples.light + light, samples.count + 1.0, samples.squares + squaredSize(light),
                      samples.hitDistance + hitDistance, samples.sawMover || sawMover);
}

// What the caller can tell of how a texel's light has changed since the last frame, apart from its samples.
struct Forecast {
    vec3 change;
    float doubt;     // How far off that may be.
    vec3 otherLight; // That the texel gets besides, and beside which a lag would show less.
};

const Forecast NO_FORECAST = Forecast(vec3(0.0), 0.0, vec3(0.0));

uvec4 updatedHistory(uvec4 packed, uint index, Samples samples, Forecast forecast) {
    History history = unpackHistory(packed);
    if (forecast.doubt > 0.0) { // A history of n samples lags by n frames, and so may be off by n times the doubt.
        shift(history, forecast.change);
        float leastLight = max(largest(history.slow + forecast.otherLight) - 2.0 * forecast.doubt, 0.0);
        history.samples = min(history.samples, TOLERATED_LAG * leastLight / forecast.doubt);
        // The fast history is too old as well, if the slow one is now shorter.
        history.fast = history.samples < FAST_SAMPLES ? history.slow : history.fast;
    }
    addSamples(history, samples);
    return packHistory(history, hash(index, screen.frame, 1u));
}

void dropHistory(SampleRequest request) {
    denoiseHistories[gridIndex(request.texel, texelCount())] = packHistory(NO_HISTORY, 0u);
}

void submitSamples(SampleRequest request, Samples samples, Forecast forecast) {
    uint index = gridIndex(request.texel, texelCount());
    denoiseHistories[index] = updatedHistory(denoiseHistories[index], index, samples, forecast);
}

#endif
