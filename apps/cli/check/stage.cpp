#include "cli/check/stage.h"

#include "cli/check/tuning.h"
#include "common/text.h"

namespace aglow::app {
namespace {

using renderer::Aov;
using renderer::Gi;

// It divides the size and a block's side, so that the blocks of both images cover the same pixels.
uint32_t reductionOf(uvec2 size) {
    uint32_t side = tuning::stillBlockSide;
    while (side > 1 && (size % side != uvec2(0) || size.x / side * (size.y / side) < tuning::referencePixels)) {
        side /= 2;
    }
    return side;
}

} // namespace

Stage::Stage(Settings initial, const HeadlessOptions& options)
    : session_(std::move(initial), options), reduction_(reductionOf(settings().size)) {}

void Stage::finish() {
    progress_.clear();
    session_.finish();
}

// A jump in time is a change of the scene, which takes some frames to pass. No technique must see it.
void Stage::pose(const Shot& shot) {
    constexpr uint32_t maxFrames = 256;
    renderer::Lighting& lighting = session_.lighting();
    for (uint32_t frame = 0, quiet = 0; quiet < 2 && frame < maxFrames; ++frame) {
        session_.level().update(settings(), shot.seconds);
        session_.vulkan().frame([&](VkCommandBuffer commands) { lighting.record(commands, shot.viewpoint.eye); });
        quiet = lighting.sceneChanged() || lighting.sceneView().isMeasuringExtent() ? 0 : quiet + 1;
    }
}

void Stage::renderFrame(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, Aov aov) {
    session_.level().update(settings(), shot.seconds);
    session_.vulkan().frame([&](VkCommandBuffer commands) {
        lighting.record(commands, shot.viewpoint.eye);
        renderer.record(commands, {shot.viewpoint, aov});
    });
}

void Stage::hold(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, Aov aov,
                 uint32_t frames) {
    progress_.restart(frames, printable(subject) + (lighting.gi() == Gi::Reference ? ": path" : ": frame"));
    for (uint32_t frame = 1; frame <= frames; ++frame) {
        renderFrame(lighting, renderer, shot, aov);
        progress_.show(frame);
    }
}

assets::FloatImage Stage::download(const renderer::Renderer& renderer) {
    return reduced(renderer.downloadLinearImage(session_.vulkan()), reduction_);
}

uint32_t Stage::pathsPerPixel(uint32_t blockSide) const {
    const double pixels =
        std::max<double>(static_cast<double>(settings().size.x) * settings().size.y, tuning::referencePixels);
    const double fitted = tuning::referencePaths * (tuning::referencePixels / pixels) *
                          std::pow(static_cast<double>(tuning::stillBlockSide) / blockSide, 2);
    return settings().referenceFrames != 0 ? settings().referenceFrames
                                           : std::max(2U, static_cast<uint32_t>(std::ceil(fitted)));
}

Reference::Reference(Stage& stage, const Shot& shot, uint32_t pathsPerPixel, bool needsSpecular)
    : stage_(stage), shot_(shot), tracesSpecular_(needsSpecular && stage.hasSpecular()), direct_(createTracer()),
      indirect_(createTracer()), specular_(createTracer()) {
    const uint32_t frames = pathsPerPixel * stage.reduction() * stage.reduction();
    addFrames(frames / 2);
    addFrames(frames - frames / 2);
}

Reference::PathTracer Reference::createTracer() {
    auto tracer = std::make_unique<renderer::Lighting>(stage_.session().level().scene(), Gi::Reference, DdgiOptions());
    // A frame's number seeds its paths. With the same numbers, `--gi reference` would be compared with itself.
    constexpr uint32_t skippedFrames = 65536;
    while (tracer->frame() < skippedFrames) {
        tracer->recordTechnique(VK_NULL_HANDLE, {});
    }
    return tracer;
}

assets::FloatImage Reference::trace(renderer::Lighting& tracer, Aov aov, uint32_t frames) {
    renderer::Renderer renderer(tracer, stage_.settings().size / stage_.reduction());
    stage_.hold(tracer, renderer, shot_, aov, frames);
    return renderer.downloadLinearImage(stage_.session().vulkan());
}

void Reference::addFrames(uint32_t frames) {
    stage_.pose(shot_);
    halfway_ = light_;
    frames_ += frames;
    const float weight = static_cast<float>(frames) / static_cast<float>(frames_);
    const auto add = [&](assets::FloatImage& mean, renderer::Lighting& tracer, Aov aov) {
        assets::FloatImage added = trace(tracer, aov, frames);
        mean = mean.pixels.empty() ? std::move(added) : weightedSum(std::move(added), mean, weight, 1 - weight);
    };
    add(light_.indirect, *indirect_, Aov::Indirect);
    add(light_.direct, *direct_, Aov::Direct);
    if (tracesSpecular_) {
        add(light_.specular, *specular_, Aov::Specular);
    }
}

void Reference::doublePaths() {
    addFrames(frames_);
}

Comparisons Reference::compareWith(const LightImages& ours, uint32_t blockSide) const {
    const uint32_t side = blockSide / stage_.reduction();
    return compare(ours.reducedBy(side), light_.reducedBy(side), halfway_.reducedBy(side));
}

uint32_t Reference::pathsPerPixel() const {
    return frames_ / (stage_.reduction() * stage_.reduction());
}

std::array<assets::ByteImage, 4> Reference::display(const LightImages& ours) {
    // emission = color - direct - indirect, from the same few paths.
    stage_.pose(shot_);
    const uint32_t frames = std::min(frames_, tuning::emissionFrames);
    const assets::FloatImage reflected =
        weightedSum(trace(*createTracer(), Aov::Direct, frames), trace(*createTracer(), Aov::Indirect, frames));
    const PathTracer tracer = createTracer();
    renderer::Renderer renderer(*tracer, stage_.settings().size / stage_.reduction());
    stage_.hold(*tracer, renderer, shot_, Aov::Color, frames);
    renderer::VulkanDevice& vulkan = stage_.session().vulkan();
    assets::FloatImage emission = renderer.downloadLinearImage(vulkan);
    std::ranges::transform(emission.pixels, reflected.pixels, emission.pixels.begin(), [](float color, float light) {
        constexpr float rounding = 1e-4F;
        return color - light > rounding * color ? color - light : 0;
    });

    const auto tonemap = [&](const assets::FloatImage& reference, const assets::FloatImage& technique) {
        return renderer.tonemapWithSharedExposure(vulkan, {reference, technique}, stage_.settings().exposure,
                                                  stage_.settings().look);
    };
    const auto picture = tonemap(weightedSum(light_.whole(), emission), weightedSum(ours.whole(), emission));
    const auto indirect = tonemap(light_.indirect, ours.indirect);
    return {picture[1], picture[0], indirect[1], indirect[0]};
}

} // namespace aglow::app
