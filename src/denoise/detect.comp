#version 460
// Finds around each block how the light has changed.
//
// While nothing changes, the difference d between the fast and the slow history has a mean of 0 on every surface. So it
// can be summed across edges, and its sum over a window gives a z-score:
//
//     z = |sum(d)| / sqrt(sum(variance of d)), where |.| is the largest channel, so a change of colour alone counts
//
// Most changes are smooth, and a window has many samples to measure them by. They are applied as a gain,
//
//     slow *= 1 + rate sum(d) / sum(slow)
//
// which keeps the detail that the history has gathered. Only a change that stands out within one block, such as a
// contact shadow, replaces the history. No sample is ever clamped, so no energy is lost.
#include "gpu/pass.glsl"

#include "denoise/history.glsl"

const int SHARED_SIDE = BLOCK_GROUP_SIDE + 2 * WIDE_WINDOW_RADIUS;

THREADS(BLOCK_GROUP_SIDE, BLOCK_GROUP_SIDE);
READS(2, DenoiseConstants denoise);
READS(3, BlockSums blocks[]);
WRITES(4, Correction corrections[]);

// The group's blocks with a border, and their sums along the rows of the wide windows.
shared BlockSums sharedBlocks[SHARED_SIDE][SHARED_SIDE];
shared BlockSums rowSums[SHARED_SIDE][BLOCK_GROUP_SIDE];

const BlockSums NO_SUMS = BlockSums(vec3(0.0), 0.0, vec3(0.0), 0.0);

void add(inout BlockSums sums, BlockSums other, float weight) {
    sums = BlockSums(sums.difference + weight * other.difference, sums.variance + weight * weight * other.variance,
                     sums.light + weight * other.light, sums.movers + weight * other.movers);
}

float tent(int offset, int radius) {
    return 1.0 - float(abs(offset)) / float(radius + 1);
}

// From 0 to 1: how surely the light has changed by more than `gain` accounts for.
float certainty(BlockSums sums, vec3 gain, float threshold) {
    float z = largest(abs(sums.difference - gain * sums.light)) * inversesqrt(max(sums.variance, 1e-37));
    return clamp((z - threshold) / Z_SCORE_RANGE, 0.0, 1.0);
}

// The relative change that would take the slow history to the fast one. A channel that was black has none.
vec3 gainOf(BlockSums sums) {
    return min(sums.difference / max(sums.light, 1e-37), 1e3) * vec3(greaterThan(sums.light, vec3(0.0)));
}

void main() {
    ivec2 count = squareCount(BLOCK_SIDE);
    for (int i = int(gl_LocalInvocationIndex); i < SHARED_SIDE * SHARED_SIDE;
         i += BLOCK_GROUP_SIDE * BLOCK_GROUP_SIDE) {
        ivec2 block =
            BLOCK_GROUP_SIDE * ivec2(gl_WorkGroupID.xy) + ivec2(i % SHARED_SIDE, i / SHARED_SIDE) - WIDE_WINDOW_RADIUS;
        BlockSums sums = NO_SUMS;
        if (isInGrid(block, count)) {
            sums = blocks[gridIndex(block, count)];
        }
        sharedBlocks[i / SHARED_SIDE][i % SHARED_SIDE] = sums;
    }
    barrier();

    ivec2 thread = ivec2(gl_LocalInvocationID.xy);
    ivec2 centre = thread + WIDE_WINDOW_RADIUS;
    for (int row = thread.y; row < SHARED_SIDE; row += BLOCK_GROUP_SIDE) {
        BlockSums sums = NO_SUMS;
        for (int x = -WIDE_WINDOW_RADIUS; x <= WIDE_WINDOW_RADIUS; ++x) {
            add(sums, sharedBlocks[row][centre.x + x], tent(x, WIDE_WINDOW_RADIUS));
        }
        rowSums[row][thread.x] = sums;
    }
    barrier();

    BlockSums wide = NO_SUMS;
    for (int y = -WIDE_WINDOW_RADIUS; y <= WIDE_WINDOW_RADIUS; ++y) {
        add(wide, rowSums[centre.y + y][thread.x], tent(y, WIDE_WINDOW_RADIUS));
    }
    BlockSums near = NO_SUMS;
    for (int i = 0; i < 9; ++i) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        add(near, sharedBlocks[centre.y + step.y][centre.x + step.x], tent(step.x, 1) * tent(step.y, 1));
    }

    // From coarse to fine, each window explains what it can of the difference that is left.
    vec3 gain = max(denoise.correctionRate, certainty(wide, vec3(0.0), Z_SCORE_THRESHOLD)) * gainOf(wide);
    const float nearTexels = float(4 * BLOCK_SIDE * BLOCK_SIDE); // The tent's weights add up to four blocks.
    float threshold =
        mix(Z_SCORE_THRESHOLD, Z_SCORE_NEAR_MOVERS, min(near.movers / (nearTexels * MOVER_FRACTION), 1.0));
    gain = mix(gain, gainOf(near), NEAR_GAIN_RATE * certainty(near, gain, threshold));
    float replaced = certainty(sharedBlocks[centre.y][centre.x], gain, threshold + Z_SCORE_MARGIN_TO_REPLACE);
    if (isInGrid(ivec2(gl_GlobalInvocationID.xy), count)) {
        corrections[gridIndex(ivec2(gl_GlobalInvocationID.xy), count)] = Correction(gain, replaced);
    }
}
