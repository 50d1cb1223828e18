#version 460
// Sums what detect.comp needs over each block of texels.
#include "gpu/pass.glsl"

#include "denoise/history.glsl"

THREADS(BLOCK_GROUP_SIDE, BLOCK_GROUP_SIDE);
READS(2, uvec4 histories[]);
WRITES(3, BlockSums blocks[]);

void main() {
    ivec2 block = ivec2(gl_GlobalInvocationID.xy);
    if (!isInGrid(block, squareCount(BLOCK_SIDE))) {
        return;
    }
    BlockSums sums = BlockSums(vec3(0.0), 0.0, vec3(0.0), 0.0);
    float count = 1e-6;
    float squares = 0.0;
    float expected = 0.0;
    [[unroll]] for (int i = 0; i < BLOCK_SIDE * BLOCK_SIDE; ++i) {
        ivec2 texel = BLOCK_SIDE * block + ivec2(i % BLOCK_SIDE, i / BLOCK_SIDE);
        History history = unpackHistory(histories[gridIndex(min(texel, texelCount() - 1), texelCount())]);
        if (history.samples > 0.0 && isInGrid(texel, texelCount())) {
            // A running mean with the weight 1 / k has the variance of 2 k - 1 samples.
            float varianceRatio = max(1.0 / (2.0 * FAST_SAMPLES - 1.0) - 1.0 / history.samples, 0.0);
            expected += varianceRatio * max(history.meanSquare - squaredSize(history.slow), 0.0);
            squares += squaredSize(history.fast - history.slow);
            sums.difference += history.fast - history.slow;
            sums.light += history.slow;
            sums.movers += float(history.sawMover);
            count += 1.0;
        }
    }
    float measured = squares - count * squaredSize(sums.difference / count);
    // The floor is the rounding error of the fast history.
    sums.variance = max(max(measured, expected), 1e-4 * squaredSize(sums.light));
    blocks[gridIndex(block, squareCount(BLOCK_SIDE))] = sums;
}
