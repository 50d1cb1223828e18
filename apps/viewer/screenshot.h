#pragma once

#include "viewer/split_view.h"

namespace aglow::app {

/// A picture that is being rendered as `aglow render` would render it: with a technique of its own, which starts afresh
/// and runs for `--frames`. So it depends neither on what the viewer showed before, nor on its quality or resolution.
class Screenshot {
public:
    struct Order {
        std::filesystem::path path;
        Settings settings; ///< Its `size` is the picture's.
        assets::Viewpoint viewpoint;
        float wipeFraction = 0;
        bool isHurried = false; ///< For a slow device: the early frames only let the probes settle, and draw nothing.
    };

    Screenshot(Order order, Scene& scene, const std::optional<Bake>& bake);

    void renderFrame(renderer::VulkanDevice& vulkan);
    bool isFinished() const { return frames_ == order_.settings.frames; }
    float progress() const;

    /// Writes the file, and returns a notice for the user.
    std::string write(renderer::VulkanDevice& vulkan) const;

    const SplitView& splitView() const { return splitView_; }

private:
    Order order_;
    SplitView splitView_;
    uint32_t undrawnFrames_ = 0;
    uint32_t frames_ = 0;
};

} // namespace aglow::app
