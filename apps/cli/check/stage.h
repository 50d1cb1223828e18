// Holds a scene at one instant, and traces the reference there. `aglow check` and `aglow bench --error` share it.
#pragma once

#include "cli/check/comparison.h"
#include "cli/headless_session.h"
#include "cli/progress.h"

namespace aglow::app {

/// A camera at one instant of the scene's animation.
struct Shot {
    assets::Viewpoint viewpoint;
    double seconds = 0;
};

/// A session whose scene can be held still for any number of renderers.
///
/// The technique runs at the size of the settings, and its images are then reduced by `reduction()`. The reference is
/// traced at that smaller size. Its pixels are box filters, so the means over blocks are the same.
class Stage {
public:
    Stage(Settings initial, const HeadlessOptions& options);

    void pose(const Shot& shot); ///< Takes the scene to the shot's instant, and waits until it rests there.
    void renderFrame(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, renderer::Aov aov);
    void hold(renderer::Lighting& lighting, renderer::Renderer& renderer, const Shot& shot, renderer::Aov aov,
              uint32_t frames);
    assets::FloatImage download(const renderer::Renderer& renderer); ///< Reduced to the reference's size.

    /// The reference's paths for each pixel: `--reference-frames`, or else as many for a block of any side.
    uint32_t pathsPerPixel(uint32_t blockSide) const;

    bool hasSpecular() { return session_.lighting().sceneView().materialFeatures().specular; }
    uint32_t reduction() const { return reduction_; }
    const Settings& settings() const { return session_.settings; }
    HeadlessSession& session() { return session_; }
    Progress& progress() { return progress_; }

    void finish(); ///< Clears the progress bar too.

    std::string subject; ///< What the progress bar calls the view.

private:
    HeadlessSession session_;
    uint32_t reduction_ = 1;
    Progress progress_{1};
};

/// The reference's light for one shot, to which paths can be added.
class Reference {
public:
    Reference(Stage& stage, const Shot& shot, uint32_t pathsPerPixel, bool needsSpecular);

    void doublePaths();

    /// Tone-maps each pair of the technique's image and the reference's with one exposure: first the whole picture,
    /// with the sky and the emitters that the camera sees, then the indirect light.
    std::array<assets::ByteImage, 4> display(const LightImages& ours);

    /// `ours` has the reference's size, and `blockSide` counts pixels of the technique's.
    Comparisons compareWith(const LightImages& ours, uint32_t blockSide) const;

    const LightImages& light() const { return light_; }
    uint32_t pathsPerPixel() const; ///< Of the technique's size.

private:
    using PathTracer = std::unique_ptr<renderer::Lighting>;

    PathTracer createTracer();
    assets::FloatImage trace(renderer::Lighting& tracer, renderer::Aov aov, uint32_t frames);
    void addFrames(uint32_t frames);

    Stage& stage_;
    Shot shot_;
    bool tracesSpecular_;
    // One for each output. They count the same frames, so the outputs have the same paths and differences are exact.
    PathTracer direct_, indirect_, specular_;
    uint32_t frames_ = 0;
    LightImages light_;
    LightImages halfway_; // After half of the paths.
};

} // namespace aglow::app
