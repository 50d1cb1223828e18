#include "viewer/screenshot.h"

#include "common/image_output.h"

#include <fmt/format.h>

namespace aglow::app {
namespace {

// Once the probes have settled, this many frames fill the histories of the gather and of TAA twice over.
constexpr uint32_t minDrawnFrames = 64;

// The share of the progress bar that the undrawn frames get. They are many, but each is quick.
constexpr float undrawnShare = 0.25F;

} // namespace

Screenshot::Screenshot(Order order, Scene& scene, const std::optional<Bake>& bake)
    : order_(std::move(order)), splitView_(scene, order_.settings, bake) {
    const Settings& settings = order_.settings;
    const bool showsReference = settings.gi == renderer::Gi::Reference || settings.wipe == renderer::Gi::Reference;
    if (order_.isHurried && !showsReference) {
        undrawnFrames_ = settings.frames - std::min(settings.frames, minDrawnFrames);
    }
}

void Screenshot::renderFrame(renderer::VulkanDevice& vulkan) {
    const Settings& settings = order_.settings;
    if (frames_++ >= undrawnFrames_) {
        splitView_.prepare(vulkan, settings, settings.size);
    }
    vulkan.frame([&](VkCommandBuffer commands) {
        splitView_.record(commands, {order_.viewpoint, settings.aov, settings.exposure, settings.look});
    });
}

float Screenshot::progress() const {
    const auto fraction = [](uint32_t part, uint32_t whole) {
        return static_cast<float>(part) / static_cast<float>(whole);
    };
    if (frames_ < undrawnFrames_) {
        return undrawnShare * fraction(frames_, undrawnFrames_);
    }
    return glm::mix(undrawnFrames_ != 0 ? undrawnShare : 0, 1.0F,
                    fraction(frames_ - undrawnFrames_, order_.settings.frames - undrawnFrames_));
}

std::string Screenshot::write(renderer::VulkanDevice& vulkan) const {
    writeImage(order_.path, vulkan, *splitView_.left(), splitView_.right(), splitView_.columnAt(order_.wipeFraction));
    return fmt::format("saved {}, at {}x{}", order_.path.string(), order_.settings.size.x, order_.settings.size.y);
}

} // namespace aglow::app
