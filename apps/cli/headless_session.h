#pragma once

#include "cli/town.h"
#include "common/level.h"
#include "common/validation.h"

#include <memory>

namespace aglow::app {

struct HeadlessOptions {
    std::vector<std::filesystem::path> outputs; ///< The files that the command will write. None may be an input.
    std::optional<dvec3> focus;                 ///< Where the probes centre if `--eye` is not given.
    bool timePasses = false;
    bool isQuiet = false; ///< Leaves out the warnings and notices about the scene, which an earlier session has given.
};

void warnOfStaleBake(const Settings& settings);

/// Its errors name the option to change.
renderer::Renderer createRenderer(renderer::Lighting& lighting, const Settings& settings);

/// What every command without a window runs on: a Vulkan device, a level, and the technique that lights it.
class HeadlessSession {
public:
    HeadlessSession(Settings initial, const HeadlessOptions& options);

    /// Applies the `--at` changes that are due, then submits a frame: the lighting's commands, then those of `record`.
    void frame(const std::function<void(VkCommandBuffer)>& record);

    /// Waits for the GPU, and fails if validation has complained.
    void finish();

    Bake bake(); ///< With a progress bar.
    renderer::Renderer createRenderer() { return app::createRenderer(*lighting_, settings); }
    renderer::ViewParams viewParams() const;
    renderer::VulkanDevice& vulkan() { return *vulkan_; }
    renderer::Lighting& lighting() { return *lighting_; }
    Level& level() { return *level_; }
    const assets::Model& model() const { return level_->model(); }
    uint64_t triangleCount() const { return town_ ? town_->triangleCount() : model().triangleCount(); }

    Settings settings;
    uint32_t warmupFrames = 0;              ///< These run first, and count for neither `--at` nor `--fps`.
    uint32_t framesPerPose = 1;             ///< The frames for each animation step of `--fps`.
    double animationSeconds = 0;            ///< The animation's time in the last frame.
    renderer::Milliseconds recordingTime{}; ///< The CPU time that recording the last frame took.
    double streamingMs = 0;                 ///< And that of the town's calls to the Scene before it.

private:
    std::optional<dvec3> focus() const {
        return settings.eye && !(level_ && level_->ownViewpoint) ? settings.eye : focus_;
    }
    void followFlight(uint32_t frame);
    void createLighting(std::optional<Bake> stored);

    std::optional<dvec3> focus_;
    bool isQuiet_;
    Validation validation_;
    std::unique_ptr<renderer::VulkanDevice> vulkan_;
    std::optional<Level> level_;
    std::optional<Town> town_;
    std::optional<renderer::Lighting> lighting_;
};

} // namespace aglow::app
