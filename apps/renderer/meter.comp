#version 460
// Auto-exposure, first pass. Counts a grid of pixels into two histograms of log luminance, and leaves out black ones.
// The first is of all light. The second is of diffusely reflected light, so it lacks the sky, emitters and glints.
#include "gpu/pass.glsl"

#include "renderer/display.glsl"

READS_IMAGE(0, colors);
READS_IMAGE(1, radiances); // This frame's light that is not diffusely reflected.
WRITES(2, uint histograms[]);

// A sample is divided between the two nearest bins, so that the histogram changes continuously with the picture.
void count(uint histogram, float sampleLuminance) {
    const float SAMPLE_WEIGHT = 256.0;
    float bin = clamp(binOfStops(log2(sampleLuminance)), 0.0, float(HISTOGRAM_BINS - 2u));
    uint upperWeight = uint(round(SAMPLE_WEIGHT * fract(bin)));
    atomicAdd(histograms[histogram * HISTOGRAM_BINS + uint(bin)], uint(SAMPLE_WEIGHT) - upperWeight);
    atomicAdd(histograms[histogram * HISTOGRAM_BINS + uint(bin) + 1u], upperWeight);
}

void main() {
    ivec2 grid = min(display.size, int(METER_GRID));
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(cell, grid))) {
        return;
    }
    ivec2 pixel = (2 * cell + 1) * display.size / (2 * grid);
    float total = luminance(texelFetch(colors, pixel, 0).rgb);
    if (total > 0.0) {
        count(0u, total);
    }

    // An anti-aliased pixel at the edge of a lamp holds light that this frame's jitter may have put into a neighbour.
    float notDiffuse = 0.0;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        ivec2 neighbour = clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), display.size - 1);
        notDiffuse = max(notDiffuse, luminance(texelFetch(radiances, neighbour, 0).rgb));
    }
    if (total > notDiffuse) {
        count(1u, total - notDiffuse);
    }
}
