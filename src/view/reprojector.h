#pragma once

#include "view/screen.h"

#include <optional>

namespace aglow::view {

/// Remembers a camera's last frame, and says how to get there from the present one. view/reprojection.glsl reads that.
class Reprojector {
public:
    /// What an application says of a frame's motion, as ResolveFrame has it.
    struct Frame {
        Camera camera{};
        VkExtent2D size{};
        vec2 jitter{0};
        vec2 motionScale{0}; ///< 0 without motion vectors.
    };

    /// Refuses a scale or a jitter that is out of range. The first frame is its own last one.
    Reprojection advance(const Frame& frame);

private:
    std::optional<Frame> last_;
};

} // namespace aglow::view
