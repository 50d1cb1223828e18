// The kernel is a weighted sum of blurs, each twice as wide as the one before, which come from a pyramid. The levels
// have fixed numbers of rows, so the kernel is the same fraction of the picture's height at any resolution.
//
// Spencer et al. 1995, "Physically-Based Glare Effects for Digital Images": a tail that falls as a power of the angle.
// Jimenez 2014, "Next Generation Post Processing in Call of Duty: Advanced Warfare": a pyramid with no threshold.
#include "renderer/bloom.h"

#include "renderer/frame_images.h"
#include "renderer/shaders.h"
#include "renderer/tuning.h"

#include <algorithm>
#include <cmath>

namespace aglow::renderer {
namespace {

constexpr uint32_t coarsestBloomRows = 2;

// The share of the kernel's energy in the level of so many rows.
float bloomShareOf(uint32_t rows) {
    const auto weightOf = [](uint32_t count) { return std::pow(BLOOM_FALLOFF, -std::log2(static_cast<float>(count))); };
    float sum = 0;
    for (uint32_t count = BLOOM_ROWS; count >= coarsestBloomRows; count /= 2) {
        sum += weightOf(count);
    }
    return weightOf(rows) / sum;
}

std::vector<gpu::Image> createBloomLevels(gpu::Device& device, uvec2 size) {
    std::vector<gpu::Image> levels;
    for (uint32_t rows = BLOOM_ROWS; rows >= coarsestBloomRows; rows /= 2) {
        if (rows <= size.y) {
            const uint32_t columns = std::max((rows * size.x + size.y / 2) / size.y, 1U);
            levels.emplace_back(device, "renderer.bloom",
                                gpu::ImageShape{VK_FORMAT_R32G32B32A32_SFLOAT, columns, rows});
        }
    }
    return levels;
}

} // namespace

float Bloom::record(gpu::Recorder& recorder, const gpu::Image& colors, float fraction) {
    const uvec2 size = sizeOf(colors);
    if (fraction <= 0 || size.y < 2 * coarsestBloomRows) {
        *this = {};
        return 0;
    }
    if (size != size_) {
        levels_ = createBloomLevels(recorder.device(), size);
        size_ = size;
    }

    const gpu::Image* finer = &colors;
    float spread = 0;
    for (gpu::Image& level : levels_) {
        recorder.pass(shaders::bloom_down).reads(*finer).writes(level).run(level.shape().width, level.shape().height);
        spread += fraction * bloomShareOf(level.shape().height);
        finer = &level;
    }
    // Only the coarsest level has not been weighed by the time that it is read.
    float coarserWeight = fraction * bloomShareOf(coarsestBloomRows);
    for (size_t i = levels_.size() - 1; i-- > 0;) {
        const gpu::ImageShape& shape = levels_[i].shape();
        const vec2 weights(fraction * bloomShareOf(shape.height), coarserWeight);
        recorder.pass(shaders::bloom_up)
            .reads(levels_[i + 1])
            .writes(levels_[i])
            .constants(weights)
            .run(shape.width, shape.height);
        coarserWeight = 1;
    }
    return std::min(spread, 1.0F);
}

} // namespace aglow::renderer
