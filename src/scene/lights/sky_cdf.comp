#version 460
// Builds the cdf over the cells of an unwrapped cube map, weighted as sky.cpp weights those of an image. It is a prefix
// sum in one group.
#include "gpu/pass.glsl"

#include "sampling/color.glsl"
#include "sampling/sphere.glsl"
#include "scene/records.h"

const uint GROUP = 256;
const uint ROWS = CUBE_COLUMNS / 2;
const uint CELLS_EACH = CUBE_COLUMNS * ROWS / GROUP;

THREADS(GROUP, 1);
READS_IMAGE(0, sky);
WRITES(1, float cdf[]);

shared float sums[GROUP];

float solidAngleOf(uint cell) { // The cells of the whole sphere add up to 1.
    return sin(PI * (float(cell / CUBE_COLUMNS) + 0.5) / float(ROWS)) * (0.5 * PI / float(CUBE_COLUMNS * ROWS));
}

float luminanceOf(uint cell) {
    uvec2 at = uvec2(cell % CUBE_COLUMNS, cell / CUBE_COLUMNS);
    float sum = 0.0;
    for (uint i = 0u; i < CUBE_CELL_TEXELS * CUBE_CELL_TEXELS; ++i) {
        uvec2 texel = at * CUBE_CELL_TEXELS + uvec2(i % CUBE_CELL_TEXELS, i / CUBE_CELL_TEXELS);
        sum += luminance(texelFetch(sky, ivec2(texel), 0).rgb);
    }
    return sum / float(CUBE_CELL_TEXELS * CUBE_CELL_TEXELS);
}

// All threads call it. Returns the sum over the threads before this one, and over all.
vec2 prefixSum(float own) {
    barrier();
    sums[gl_LocalInvocationIndex] = own;
    barrier();
    vec2 sum = vec2(0.0);
    for (uint i = 0u; i < GROUP; ++i) {
        sum = vec2(i == gl_LocalInvocationIndex ? sum.y : sum.x, sum.y + sums[i]);
    }
    return sum;
}

void main() {
    uint firstCell = gl_LocalInvocationIndex * CELLS_EACH;
    float own = 0.0;
    for (uint cell = firstCell; cell < firstCell + CELLS_EACH; ++cell) {
        cdf[cell] = luminanceOf(cell);
        own += cdf[cell] * solidAngleOf(cell);
    }
    float mean = prefixSum(own).y;
    own = 0.0;
    for (uint cell = firstCell; cell < firstCell + CELLS_EACH; ++cell) {
        cdf[cell] = own += max(cdf[cell] - mean, MIN_SKY_WEIGHT * cdf[cell]) * solidAngleOf(cell);
    }
    vec2 sum = prefixSum(own);
    for (uint cell = firstCell; cell < firstCell + CELLS_EACH; ++cell) {
        cdf[cell] = sum.y > 0.0 ? (sum.x + cdf[cell]) / sum.y : 1.0;
    }
}
