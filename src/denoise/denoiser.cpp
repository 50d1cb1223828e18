#include "denoise/denoiser.h"

#include "denoise/shaders.h"

namespace aglow::denoise {
namespace {

uvec2 blockCount(const view::Screen& screen) {
    return ceilDiv(Denoiser::texelCount(screen), uint32_t{BLOCK_SIDE});
}

// The filter's radius, 2^passes texels, is about the same part of any image.
uint32_t filterPassesFor(uvec2 texels, uint32_t maxPasses) {
    const float radius = FILTER_RADIUS * std::sqrt(static_cast<float>(texels.x) * static_cast<float>(texels.y));
    return std::min(static_cast<uint32_t>(std::max<float>(std::round(std::log2(radius)), MIN_FILTER_PASSES)),
                    maxPasses);
}

gpu::SpecConstants specConstantsOf(const Denoiser::Options& options) {
    return gpu::specConstant(SPEC_KNOWN_LIGHT, options.hasKnownLight) |
           gpu::specConstant(SPEC_SPECULAR, options.isSpecular);
}

} // namespace

void Denoiser::listPipelines(gpu::PipelineList& pipelines, const Options& options) {
    gpu::SpecConstants constants = specConstantsOf(options);
    pipelines.add({&shaders::reproject, &shaders::sum_blocks, &shaders::detect, &shaders::correct}, constants);
    for (; constants[SPEC_FILTER_PASS] < options.maxFilterPasses; ++constants[SPEC_FILTER_PASS]) {
        pipelines.add({&shaders::filter}, constants);
    }
}

Denoiser::Denoiser(gpu::Device& device, const Options& options)
    : device_(device), options_(options),
      constants_(device, memoryName("denoise.statistics"), sizeof(DenoiseConstants)),
      histories_{gpu::Buffer(device, memoryName("denoise.history"), 0)}, texels_{gpu::Buffer(
                                                                             device, memoryName("denoise.texels"), 0)} {
    knownLights_.fill(gpu::Buffer(device, memoryName("denoise.texels"), 0));
}

template <typename Item>
void Denoiser::makeRoom(gpu::Buffer& buffer, const char* name, uvec2 count) const {
    buffer.growTo(device_, memoryName(name), sizeof(Item) * count.x * count.y);
}

gpu::Pass Denoiser::pass(gpu::Recorder& recorder, const view::Screen& screen, const gpu::Shader& shader) const {
    gpu::Pass pass = screen.pass(recorder, shader);
    pass.specialise(specConstantsOf(options_)).named(options_.name != nullptr ? options_.name : shader.name);
    return pass;
}

// `launch` is the offset of the same number of threads in Launches.
void Denoiser::run(gpu::Pass& pass, uvec2 threads, size_t launch) const {
    options_.isSpecular ? pass.runIndirect(launches_, launch) : pass.run(threads.x, threads.y);
}

uint32_t Denoiser::stepFor(VkExtent2D size, uint32_t maxTexels) {
    const double pixels = static_cast<double>(size.width) * size.height;
    return static_cast<uint32_t>(std::clamp(std::ceil(std::sqrt(pixels / maxTexels)), 1.0, 4.0));
}

Denoiser::Budget Denoiser::budgetFor(const view::Screen& screen, float rays, float maxRaysPerTexel) {
    const float raysPerQuad = rays / static_cast<float>(quadCount(screen));
    return {static_cast<uint32_t>(std::clamp<float>(raysPerQuad, 1, MAX_RATE)),
            static_cast<uint32_t>(std::clamp<float>(raysPerQuad / 4, 1, maxRaysPerTexel))};
}

uint32_t Denoiser::quadCount(const view::Screen& screen) {
    const uvec2 quads = ceilDiv(texelCount(screen), 2U);
    return quads.x * quads.y;
}

uvec2 Denoiser::texelCount(const view::Screen& screen) {
    return screen.constants.reducedSize;
}

uvec2 Denoiser::tileCount(const view::Screen& screen) {
    return ceilDiv(texelCount(screen), uint32_t{TILE_SIDE});
}

gpu::Buffer& Denoiser::nextKnownLight(const view::Screen& screen) {
    makeRoom<uvec2>(knownLights_[1], "denoise.texels", texelCount(screen));
    std::swap(knownLights_[0], knownLights_[1]);
    return knownLights_[0];
}

void Denoiser::begin(gpu::Recorder& recorder, const view::Screen& screen, const Frame& frame) {
    const Reprojection reprojection = reprojector_.advance(frame.view);
    const int lastStep = std::exchange(lastStep_, 0);
    // Detection finds the changes that stand out from the noise. The history's length bounds the lag of all the others.
    maxFrames_ = std::min(maxFrames_ + HISTORY_PER_FRAME, STILL_HISTORY);
    if (frame.change) {
        maxFrames_ = std::min({maxFrames_, CHANGING_HISTORY, MIN_HISTORY / std::clamp(*frame.change, 1e-3F, 1.0F)});
    }
    maxFrames_ = frame.isCut || lastStep == 0 ? MIN_HISTORY : maxFrames_;
    const float detailFrames = std::min(DETAIL_HISTORY_FACTOR * maxFrames_, STILL_HISTORY);
    recorder.uploadValue(constants_, DenoiseConstants{.reprojection = reprojection,
                                                      .lastStep = lastStep,
                                                      .historyKept = maxFrames_ > 1 ? 1 - 1 / detailFrames : 0,
                                                      .correctionRate = 1 / maxFrames_ - 1 / detailFrames,
                                                      .minRate = frame.minRate});
    const uvec2 texels = texelCount(screen);
    makeRoom<uvec4>(histories_[1], "denoise.history", texels);
    makeRoom<uvec4>(texels_[1], "denoise.texels", texels);
    makeRoom<uint32_t>(rates_, "denoise.statistics", tileCount(screen));
    makeRoom<uint32_t>(lobes_, "denoise.texels", options_.isSpecular ? texels : uvec2(0));
    makeRoom<Launches>(launches_, "denoise.statistics", uvec2(1));
    if (options_.isSpecular) {
        recorder.uploadValue(launches_, Launches{});
    }
    gpu::Pass reproject = pass(recorder, screen, shaders::reproject);
    reproject.reads(constants_, frame.motion, texels_[0], histories_[0])
        .writes(texels_[1], histories_[1], rates_)
        .reads(knownLights_[0], knownLights_[1]);
    screen.bindGloss(reproject).writes(lobes_, launches_).run(texels.x, texels.y);
    std::swap(histories_[0], histories_[1]);
    std::swap(texels_[0], texels_[1]);
}

gpu::Pass& Denoiser::bind(gpu::Pass& pass) {
    return pass.reads(rates_).writes(histories_[0]);
}

void Denoiser::sumBlocks(gpu::Recorder& recorder, const view::Screen& screen) {
    makeRoom<BlockSums>(blocks_, "denoise.statistics", blockCount(screen));
    run(pass(recorder, screen, shaders::sum_blocks).reads(histories_[0]).writes(blocks_), blockCount(screen),
        offsetof(Launches, blocks));
}

void Denoiser::detect(gpu::Recorder& recorder, const view::Screen& screen) {
    makeRoom<Correction>(corrections_, "denoise.statistics", blockCount(screen));
    run(pass(recorder, screen, shaders::detect).reads(constants_, blocks_).writes(corrections_), blockCount(screen),
        offsetof(Launches, blocks));
}

void Denoiser::correct(gpu::Recorder& recorder, const view::Screen& screen) {
    run(pass(recorder, screen, shaders::correct).reads(corrections_).writes(histories_[0], texels_[0]),
        texelCount(screen), offsetof(Launches, texels));
}

void Denoiser::filter(gpu::Recorder& recorder, const view::Screen& screen, uint32_t level) {
    const uvec2 texels = texelCount(screen);
    const uint32_t passes = filterPassesFor(texels, options_.maxFilterPasses);
    if (level >= passes) {
        return;
    }
    makeRoom<uvec4>(texels_[1], "denoise.texels", texels);
    gpu::SpecConstants which{};
    which[SPEC_FILTER_PASS] = level;
    gpu::Pass blur = pass(recorder, screen, shaders::filter);
    blur.specialise(which).reads(texels_[0]).writes(texels_[1]).reads(knownLights_[0], lobes_);
    // Passes may be skipped only in pairs, or the result would be left in the other buffer.
    level < passes % 2 ? blur.run(texels.x, texels.y) : run(blur, texels, offsetof(Launches, texels));
    std::swap(texels_[0], texels_[1]);
}

void Denoiser::end(gpu::Recorder& recorder, const view::Screen& screen, std::span<Denoiser* const> denoisers) {
    for (const auto step : {&Denoiser::sumBlocks, &Denoiser::detect, &Denoiser::correct}) {
        std::ranges::for_each(denoisers, [&](Denoiser* each) { (each->*step)(recorder, screen); });
    }
    for (uint32_t level = 0; level < MAX_FILTER_PASSES; ++level) {
        std::ranges::for_each(denoisers, [&](Denoiser* each) { each->filter(recorder, screen, level); });
    }
    std::ranges::for_each(denoisers, [&](Denoiser* each) { each->lastStep_ = screen.constants.step; });
}

} // namespace aglow::denoise
