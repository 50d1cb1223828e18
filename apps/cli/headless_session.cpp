#include "cli/headless_session.h"

#include "assets/files.h"
#include "cli/progress.h"
#include "cli/subdivision.h"
#include "common/bakes.h"
#include "common/outputs.h"
#include "renderer/baking.h"

#include <future>

namespace aglow::app {

HeadlessSession::HeadlessSession(Settings initial, const HeadlessOptions& options)
    : settings(std::move(initial)), focus_(options.focus), isQuiet_(options.isQuiet) {
    std::ranges::for_each(skyFilesOf(settings), assets::requireReadable);
    // Starting the driver takes about as long as loading a scene, so the two run in parallel.
    const renderer::VulkanOptions vulkanOptions = validation_.vulkanOptions(settings, options.timePasses);
    auto opening =
        std::async(std::launch::async, [&] { return std::make_unique<renderer::VulkanDevice>(vulkanOptions); });
    std::optional<Bake> stored = settings.gi == renderer::Gi::Prt && !settings.baked.empty()
                                     ? std::optional(readBake(settings.baked))
                                     : std::nullopt;
    const bool streams = settings.streams && settings.scene.empty();
    assets::Model model = streams ? assets::Model() : assets::loadModel(settings.scene, settings.load);
    requireSafeToWrite(options.outputs, settings, model);
    if (!isQuiet_) {
        std::ranges::for_each(model.warnings, warn);
        std::ranges::for_each(model.notices, tell);
    }
    subdivideTriangles(model, settings.pieces);
    vulkan_ = opening.get();
    if (streams) {
        followFlight(0);
    }
    level_.emplace(vulkan_->context(), std::move(model), settings, focus(), streams ? Town::reservedTriangles : 0);
    if (streams) {
        town_.emplace(level_->scene());
        orThrow(level_->scene().compile());
    }
    level_->readSky(settings);
    if (!isQuiet_) {
        std::ranges::for_each(level_->objects().warningsAbout(settings.edits), warn);
    }
    createLighting(std::move(stored));
}

void HeadlessSession::followFlight(uint32_t frame) {
    settings.eye = Town::viewpointAt(frame).eye;
    settings.target = Town::viewpointAt(frame).target;
}

void HeadlessSession::createLighting(std::optional<Bake> stored) {
    if (settings.gi != renderer::Gi::Prt) {
        lighting_.emplace(level_->scene(), settings.gi, settings.ddgiOptions());
        return;
    }
    if (stored && !isQuiet_ && !stored->index.isOf(level_->scene())) {
        warnOfStaleBake(settings);
    }
    lighting_.emplace(level_->scene(), stored ? *std::move(stored) : bake(), settings.prt);
}

Bake HeadlessSession::bake() {
    Progress progress(100, "baking: step");
    return renderer::bake(*vulkan_, level_->scene(), settings.bake,
                          [&](float fraction) { progress.show(std::max(1U, static_cast<uint32_t>(100 * fraction))); });
}

void warnOfStaleBake(const Settings& settings) {
    warn(settings.baked + " was baked from other geometry than " + settings.scene + "'s: bake it again");
}

renderer::Renderer createRenderer(renderer::Lighting& lighting, const Settings& settings) {
    try {
        return {lighting, settings.size, settings.renderer};
    } catch (const Failure& failure) {
        throw std::runtime_error(std::string("--size is too large: ") + failure.what());
    }
}

renderer::ViewParams HeadlessSession::viewParams() const {
    return {level_->viewpoint(settings), settings.aov, settings.exposure, settings.look};
}

void HeadlessSession::frame(const std::function<void(VkCommandBuffer)>& record) {
    const uint32_t counted = std::max(lighting_->frame(), warmupFrames) - warmupFrames;
    for (auto [change, end] = settings.changes.equal_range(counted); change != end; ++change) {
        change->second(settings);
    }
    if (town_) {
        followFlight(lighting_->frame());
        streamingMs = town_->fly(lighting_->frame());
    }
    const uint32_t poses = counted / framesPerPose;
    animationSeconds = settings.time + (settings.fps > 0 ? poses / double{settings.fps} : 0);
    level_->update(settings, animationSeconds);
    if (const std::string notice = lighting_->frame() == 0 ? level_->daylightNotice(settings) : "";
        !notice.empty() && !isQuiet_) {
        tell(notice);
    }
    if (Prt* prt = lighting_->prt()) {
        orThrow(prt->setOptions(settings.prt));
    }
    vulkan_->frame([&](VkCommandBuffer commands) {
        const auto start = std::chrono::steady_clock::now();
        lighting_->record(commands, focus() ? *focus() : viewParams().viewpoint.eye);
        record(commands);
        recordingTime = std::chrono::steady_clock::now() - start;
    });
}

void HeadlessSession::finish() {
    vulkan_->waitUntilIdle();
    validation_.requireNoMessages();
}

} // namespace aglow::app
