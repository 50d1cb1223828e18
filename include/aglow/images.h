// The application's images, as the techniques take them.
#pragma once

#include <aglow/types.h>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <span>

namespace aglow {

/// One of the application's single-sample images, and the layout that it is in when the commands run.
struct ImageView {
    VkImageView view = VK_NULL_HANDLE;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

/// One channel of a sampled image, wherever a G-buffer keeps it.
struct ImageChannel {
    ImageView image{};
    uint32_t channel = 0; ///< 0 to 3, for R to A.
};

struct ShadowCascade {
    Camera camera{}; ///< Orthographic, along the sun's light. Depth may run either way.
    VkRect2D viewport{};
    uint32_t layer = 0;
};

/// The sun's shadow map, as the application has rendered it. It needs no depth bias.
struct ShadowMap {
    ImageView depth{};                         ///< Sampled, through a 2D array view of one layer or more.
    std::span<const ShadowCascade> cascades{}; ///< 1 to 10, finest first. A point outside them all is lit.
};

} // namespace aglow
