// Holds a scene at one instant, for `aglow check` and `aglow bench --error`.
#pragma once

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
class HeldScene {
public:
    HeldScene(Settings initial, const HeadlessOptions& options);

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

} // namespace aglow::app
