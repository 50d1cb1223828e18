#include "cli/check/held_scene.h"

#include "cli/check/comparison.h"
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

HeldScene::HeldScene(Settings initial, const HeadlessOptions& options)
    : session_(std::move(initial), options), reduction_(reductionOf(settings().size)) {}

void HeldScene::finish() {
    progress_.clear();
    session_.finish();
}

// A jump in time is a change of the scene, which takes some frames to pass. No technique must see it.
void HeldScene::pose(const Shot& shot) {
    constexpr uint32_t maxFrames = 256;
    renderer::Lighting& lighting = session_.lighting();
    for (uint32_t frame = 0, quiet = 0; quiet < 2 && frame < maxFrames; ++frame) {
        session_.level().update(settings(), shot.seconds);
        session_.vulkan().frame([&](VkCommandBuffer commands) { lighting.record(commands, shot.viewpoint.eye); });
        quiet = lighting.sceneChanged() || lighting.sceneView().isMeasuringExtent() ? 0 : quiet + 1;
    }
}

void HeldScene::renderFrame(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, Aov aov) {
    session_.level().update(settings(), shot.seconds);
    session_.vulkan().frame([&](VkCommandBuffer commands) {
        lighting.record(commands, shot.viewpoint.eye);
        renderer.record(commands, {shot.viewpoint, aov});
    });
}

void HeldScene::hold(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, Aov aov,
                     uint32_t frames) {
    progress_.restart(frames, printable(subject) + (lighting.gi() == Gi::Reference ? ": path" : ": frame"));
    for (uint32_t frame = 1; frame <= frames; ++frame) {
        renderFrame(lighting, renderer, shot, aov);
        progress_.show(frame);
    }
}

assets::FloatImage HeldScene::download(const renderer::Renderer& renderer) {
    return reduced(renderer.downloadLinearImage(session_.vulkan()), reduction_);
}

uint32_t HeldScene::pathsPerPixel(uint32_t blockSide) const {
    const double pixels =
        std::max<double>(static_cast<double>(settings().size.x) * settings().size.y, tuning::referencePixels);
    const double fitted = tuning::referencePaths * (tuning::referencePixels / pixels) *
                          std::pow(static_cast<double>(tuning::stillBlockSide) / blockSide, 2);
    return settings().referenceFrames != 0 ? settings().referenceFrames
                                           : std::max(2U, static_cast<uint32_t>(std::ceil(fitted)));
}

} // namespace aglow::app
