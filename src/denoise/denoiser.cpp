#include "denoise/denoiser.h"

#include "denoise/shaders.h"

namespace aglow::denoise {
namespace {

uvec2 squaresOver(uvec2 size, int side) {
    return (size + uvec2(side - 1)) / uvec2(side);
}

// The contents are lost if it has to grow.
template <typename Item>
void makeRoom(gpu::Recorder& recorder, gpu::Buffer& buffer, const char* name, uvec2 count) {
    if (const size_t bytes = sizeof(Item) * count.x * count.y; buffer.size() < bytes) {
        buffer = gpu::Buffer(recorder.device(), name, bytes);
    }
}

// The filter's radius, 2^passes texels, is about the same part of any image.
uint32_t filterPassesFor(uvec2 texels) {
    const float radius = FILTER_RADIUS * std::sqrt(static_cast<float>(texels.x) * static_cast<float>(texels.y));
    return static_cast<uint32_t>(
        std::clamp<float>(std::round(std::log2(radius)), MIN_FILTER_PASSES, MAX_FILTER_PASSES));
}

} // namespace

Denoiser::Denoiser(gpu::Recorder& recorder, const scene::SceneView& scene)
    : maxFrames_(MIN_HISTORY), changeCursor_(scene.changes().newest()),
      constants_(recorder.device(), "denoise.statistics", sizeof(DenoiseConstants)),
      histories_{gpu::Buffer(recorder.device(), "denoise.history", 0)}, texels_{gpu::Buffer(recorder.device(),
                                                                                            "denoise.texels", 0)} {}

uvec2 Denoiser::texelCount(const view::Screen& screen) {
    return screen.constants.reducedSize;
}

uvec2 Denoiser::tileCount(const view::Screen& screen) {
    return squaresOver(texelCount(screen), TILE_SIDE);
}

// Detection finds the changes that stand out from the noise. The change log bounds the lag of all the others.
void Denoiser::followChanges(const scene::SceneView& scene) {
    maxFrames_ = std::min(maxFrames_ + HISTORY_PER_FRAME, STILL_HISTORY);
    scene.changes().forEachSince(changeCursor_, [&](const scene::Change& change) {
        if (scene::affectsIndirectLight(change)) {
            const float fraction = scene::distantLightDelta(change).fraction(CHANGE_PER_RADIAN);
            maxFrames_ = std::min({maxFrames_, CHANGING_HISTORY, MIN_HISTORY / std::clamp(fraction, 1e-3F, 1.0F)});
        }
    });
    changeCursor_ = scene.changes().newest();
}

void Denoiser::begin(gpu::Recorder& recorder, const scene::SceneView& scene, const view::Screen& screen,
                     const Frame& frame) {
    const Reprojection reprojection = reprojector_.advance(frame.view);
    const int lastStep = std::exchange(lastStep_, 0);
    followChanges(scene);
    maxFrames_ = frame.isCut || lastStep == 0 ? MIN_HISTORY : maxFrames_;
    const float detailFrames = std::min(DETAIL_HISTORY_FACTOR * maxFrames_, STILL_HISTORY);
    recorder.uploadValue(constants_, DenoiseConstants{.reprojection = reprojection,
                                                      .lastStep = lastStep,
                                                      .historyKept = maxFrames_ > 1 ? 1 - 1 / detailFrames : 0,
                                                      .correctionRate = 1 / maxFrames_ - 1 / detailFrames,
                                                      .minRate = frame.minRate});
    const uvec2 texels = texelCount(screen);
    makeRoom<uvec4>(recorder, histories_[1], "denoise.history", texels);
    makeRoom<uvec4>(recorder, texels_[1], "denoise.texels", texels);
    makeRoom<uint32_t>(recorder, rates_, "denoise.statistics", tileCount(screen));
    screen.pass(recorder, shaders::reproject)
        .reads(constants_, frame.motion, texels_[0], histories_[0])
        .writes(texels_[1], histories_[1], rates_)
        .run(texels.x, texels.y);
    std::swap(histories_[0], histories_[1]);
    std::swap(texels_[0], texels_[1]);
}

gpu::Pass& Denoiser::bind(gpu::Pass& pass) {
    return pass.reads(rates_).writes(histories_[0]);
}

void Denoiser::end(gpu::Recorder& recorder, const view::Screen& screen) {
    const uvec2 texels = texelCount(screen);
    const uvec2 blocks = squaresOver(texels, BLOCK_SIDE);
    makeRoom<uvec4>(recorder, texels_[1], "denoise.texels", texels);
    makeRoom<BlockSums>(recorder, blocks_, "denoise.statistics", blocks);
    makeRoom<Correction>(recorder, corrections_, "denoise.statistics", blocks);
    screen.pass(recorder, shaders::sum_blocks).reads(histories_[0]).writes(blocks_).run(blocks.x, blocks.y);
    screen.pass(recorder, shaders::detect).reads(constants_, blocks_).writes(corrections_).run(blocks.x, blocks.y);
    screen.pass(recorder, shaders::correct)
        .reads(corrections_)
        .writes(histories_[0], texels_[0])
        .run(texels.x, texels.y);
    for (uint32_t pass = 0; pass < filterPassesFor(texels); ++pass) {
        gpu::SpecConstants which{};
        which[SPEC_FILTER_PASS] = pass;
        screen.pass(recorder, shaders::filter)
            .specialise(which)
            .reads(texels_[0])
            .writes(texels_[1])
            .run(texels.x, texels.y);
        std::swap(texels_[0], texels_[1]);
    }
    lastStep_ = screen.constants.step;
}

} // namespace aglow::denoise
