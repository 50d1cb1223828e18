#include "cli/check/reference_light.h"

#include "cli/check/tuning.h"

namespace aglow::app {

using renderer::Aov;
using renderer::Gi;

ReferenceLight::ReferenceLight(HeldScene& held, const Shot& shot, uint32_t pathsPerPixel, bool needsSpecular)
    : held_(held), shot_(shot), tracesSpecular_(needsSpecular && held.hasSpecular()), direct_(createTracer()),
      indirect_(createTracer()), specular_(createTracer()) {
    const uint32_t frames = pathsPerPixel * held.reduction() * held.reduction();
    addFrames(frames / 2);
    addFrames(frames - frames / 2);
}

ReferenceLight::PathTracer ReferenceLight::createTracer() {
    auto tracer = std::make_unique<renderer::Lighting>(held_.session().level().scene(), Gi::Reference, DdgiOptions());
    // A frame's number seeds its paths. With the same numbers, `--gi reference` would be compared with itself.
    constexpr uint32_t skippedFrames = 65536;
    while (tracer->frame() < skippedFrames) {
        tracer->recordTechnique(VK_NULL_HANDLE, {});
    }
    return tracer;
}

assets::FloatImage ReferenceLight::trace(renderer::Lighting& tracer, Aov aov, uint32_t frames) {
    renderer::Renderer renderer(tracer, held_.settings().size / held_.reduction());
    held_.hold(tracer, renderer, shot_, aov, frames);
    return renderer.downloadLinearImage(held_.session().vulkan());
}

void ReferenceLight::addFrames(uint32_t frames) {
    held_.pose(shot_);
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

void ReferenceLight::doublePaths() {
    addFrames(frames_);
}

Comparisons ReferenceLight::compareWith(const LightImages& ours, uint32_t blockSide) const {
    const uint32_t side = blockSide / held_.reduction();
    return compare(ours.reducedBy(side), light_.reducedBy(side), halfway_.reducedBy(side));
}

uint32_t ReferenceLight::pathsPerPixel() const {
    return frames_ / (held_.reduction() * held_.reduction());
}

std::array<assets::ByteImage, 4> ReferenceLight::display(const LightImages& ours) {
    // emission = color - direct - indirect, from the same few paths.
    held_.pose(shot_);
    const uint32_t frames = std::min(frames_, tuning::emissionFrames);
    const assets::FloatImage reflected =
        weightedSum(trace(*createTracer(), Aov::Direct, frames), trace(*createTracer(), Aov::Indirect, frames));
    const PathTracer tracer = createTracer();
    renderer::Renderer renderer(*tracer, held_.settings().size / held_.reduction());
    held_.hold(*tracer, renderer, shot_, Aov::Color, frames);
    renderer::VulkanDevice& vulkan = held_.session().vulkan();
    assets::FloatImage emission = renderer.downloadLinearImage(vulkan);
    std::ranges::transform(emission.pixels, reflected.pixels, emission.pixels.begin(), [](float color, float light) {
        constexpr float rounding = 1e-4F;
        return color - light > rounding * color ? color - light : 0;
    });

    const auto tonemap = [&](const assets::FloatImage& reference, const assets::FloatImage& technique) {
        return renderer.tonemapWithSharedExposure(vulkan, {reference, technique}, held_.settings().exposure,
                                                  held_.settings().look);
    };
    const auto picture = tonemap(weightedSum(light_.whole(), emission), weightedSum(ours.whole(), emission));
    const auto indirect = tonemap(light_.indirect, ours.indirect);
    return {picture[1], picture[0], indirect[1], indirect[0]};
}

} // namespace aglow::app
