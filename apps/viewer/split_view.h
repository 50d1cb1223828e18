#pragma once

#include "common/settings.h"

namespace aglow::app {

/// Renders a scene with one technique, or with two on either side of a split line (`--wipe`).
class SplitView {
public:
    SplitView(Scene& scene, const Settings& settings, const std::optional<Bake>& bake);

    /// Shows the techniques that the settings name. One that was shown earlier keeps its probes' light. Until there is
    /// a bake, PRT shows no indirect light.
    void choose(const Settings& settings, const std::optional<Bake>& bake);
    void dropRenderers();

    /// Creates or resizes the renderers. Call it outside a frame, because it may submit work and wait.
    void prepare(renderer::VulkanDevice& vulkan, const Settings& settings, uvec2 size);
    /// Before the first `prepare`, this only updates the probes.
    void record(VkCommandBuffer commands, const renderer::ViewParams& viewParams);

    // Each is null until it has rendered a frame. `right` is also null if the view is not split.
    const renderer::Renderer* left() const { return shown_.front()->image(); }
    const renderer::Renderer* right() const { return shown_.size() > 1 ? shown_.back()->image() : nullptr; }

    uint32_t columnAt(float fraction) const; ///< Of the width of `left`, which must not be null.

    /// Empty unless DDGI is shown.
    std::optional<DdgiStatistics> ddgiStatistics() const;

private:
    struct Pane {
        template <typename... Arguments>
        explicit Pane(Arguments&&... arguments) : lighting(arguments...) {}

        const renderer::Renderer* image() const { return renderer && renderer->hasImage() ? &*renderer : nullptr; }

        renderer::Lighting lighting;
        std::optional<renderer::Renderer> renderer;
    };

    Pane& paneFor(renderer::Gi gi, const Settings& settings, const std::optional<Bake>& bake);

    Scene& scene_;
    std::map<renderer::Gi, Pane> panes_;
    std::vector<Pane*> shown_;
    std::optional<float> leftExposure_;
};

} // namespace aglow::app
