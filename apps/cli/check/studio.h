// Renders what `aglow check` compares: the technique, still and in flight, and the reference.
#pragma once

#include "cli/check/comparison.h"
#include "cli/headless_session.h"
#include "cli/progress.h"
#include "common/camera_path.h"

namespace aglow::app {

/// A camera at one instant of the scene's animation.
struct Shot {
    assets::Viewpoint viewpoint;
    double seconds = 0;
};

struct Settling {
    uint32_t frames = 0;
    bool isSettled = false;
};

/// A technique that has run, with the renderer that holds its last frame.
struct Take {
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
/// a time, since a large one takes gigabytes.
///
/// The technique runs at the size of the settings, and its images are then reduced by `reduction()`. The reference is
/// traced at that smaller size. Its pixels are box filters, so the means over blocks are the same.
class Studio {
public:
    Studio(Settings initial, const std::filesystem::path& output);

    /// The settings may differ from the session's in the options of the technique and of the renderer.
    Take renderStill(const Settings& settings, const Shot& shot, bool needsSpecular);

    /// Settles at the path's start, then renders one frame for each step of 1 / fps seconds. It keeps the `frames`,
    /// which must rise from 1 or more.
    Flight fly(const Settings& settings, std::span<const uint32_t> frames, bool needsSpecular);
    Shot shotOnPath(uint32_t frame) const;
    double fps() const { return session_.settings.fps > 0 ? session_.settings.fps : CameraPath::defaultFps; }

    uint32_t reduction() const { return reduction_; }
    const Settings& settings() const { return session_.settings; }
    const std::optional<Bake>& bake() const { return bake_; }
    bool isBakeStale() const { return isBakeStale_; }
    HeadlessSession& session() { return session_; }

    void finish(); ///< Clears the progress bar too.

    std::string subject; ///< What the progress bar calls the view.

private:
    friend class Reference;

    void pose(const Shot& shot);
    Take begin(const Settings& settings, renderer::Gi gi);
    void renderFrame(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, renderer::Aov aov);
    void hold(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, renderer::Aov aov,
              uint32_t frames);
    Settling settle(Take& take, const Shot& shot, std::optional<uint32_t> exactFrames);
    assets::FloatImage download(const Take& take);
    bool hasSpecular() { return session_.lighting().sceneView().materialFeatures().specular; }

    HeadlessSession session_;        // Its own lighting has no technique, and only updates the scene.
    renderer::Lighting emitterList_; // Keeps the list that the reference samples from being built for each view.
    std::optional<Bake> bake_;
    bool isBakeStale_ = false;
    uint32_t reduction_ = 1;
    Progress progress_{1};
};

/// The reference's light for one shot, to which paths can be added.
class Reference {
public:
    Reference(Studio& studio, const Shot& shot, uint32_t pathsPerPixel);

    void doublePaths();

    /// Tone-maps each pair of the technique's image and the reference's with one exposure: first the whole picture,
    /// with the sky and the emitters that the camera sees, then the indirect light.
    std::array<assets::ByteImage, 4> display(const LightImages& ours);

    const LightImages& light() const { return light_; }
    const LightImages& halfway() const { return halfway_; } ///< After half of the paths.
    uint32_t pathsPerPixel() const;                         ///< Of the technique's size.

private:
    using Tracer = std::unique_ptr<renderer::Lighting>;

    Tracer createTracer();
    assets::FloatImage trace(renderer::Lighting& tracer, renderer::Aov aov, uint32_t frames);
    void addFrames(uint32_t frames);

    Studio& studio_;
    Shot shot_;
    // One for each output. They count the same frames, so the outputs have the same paths and differences are exact.
    Tracer direct_, indirect_, specular_;
    uint32_t frames_ = 0;
    LightImages light_, halfway_;
};

} // namespace aglow::app
