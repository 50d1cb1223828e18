// Renders the technique that `aglow check` judges, still and in flight.
#pragma once

#include "cli/check/comparison.h"
#include "cli/check/held_scene.h"
#include "common/camera_path.h"
#include "common/request.h"

namespace aglow::app {

struct Settling {
    uint32_t frames = 0;
    bool isSettled = false;
};

/// A technique that has run, with the renderer that holds its last frame.
struct TechniqueRun {
    std::unique_ptr<renderer::Lighting> lighting;
    std::unique_ptr<renderer::Renderer> renderer;
    Settling settling;
    LightImages light;
};

struct Flight {
    Settling settling; ///< At the path's start.
    std::vector<LightImages> moments;
};

/// Each rendering starts with new probes and new histories, so none depends on those before it. One renderer exists at
/// a time, since a large one takes gigabytes. The session's own lighting has no technique, and only updates the scene.
class TechniqueRunner : public HeldScene {
public:
    /// `initial` holds the settings of `request`.
    TechniqueRunner(Request request, const Settings& initial, const std::filesystem::path& output);

    /// The settings may differ from the session's in the options of the technique and of the renderer.
    TechniqueRun renderStill(const Settings& settings, const Shot& shot, bool needsSpecular);

    /// Settles at the path's start, then renders one frame for each step of 1 / fps seconds. It keeps the `frames`,
    /// which must rise from 1 or more.
    Flight fly(const Settings& settings, std::span<const uint32_t> frames, bool needsSpecular);
    Shot shotOnPath(uint32_t frame) const;
    double fps() const { return settings().fps > 0 ? settings().fps : CameraPath::defaultFps; }

    const Request& request() const { return request_; }
    const std::optional<Bake>& bake() const { return bake_; }
    bool isBakeStale() const { return isBakeStale_; }

private:
    TechniqueRun begin(const Settings& settings, renderer::Gi gi);
    Settling settle(TechniqueRun& run, const Settings& settings, const Shot& shot, std::optional<uint32_t> exactFrames);

    Request request_;
    renderer::Lighting emitterList_; // Keeps the list that the reference samples from being built for each view.
    std::optional<Bake> bake_;
    bool isBakeStale_ = false;
};

} // namespace aglow::app
