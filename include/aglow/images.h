// The application's images, as the techniques take them.
#pragma once

#include <aglow/types.h>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <optional>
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

/// How an image holds unit vectors.
enum class NormalEncoding {
    Signed,   ///< XYZ in RGB.
    Unsigned, ///< The same times 0.5, plus 0.5.
    /// In RG, from -1 to 1: XY / (|X| + |Y| + |Z|), folded over the diagonals where Z is negative.
    Octahedral,
    UnsignedOctahedral, ///< The same times 0.5, plus 0.5.
};

/// How your images differ from what the techniques expect by default.
struct GBuffer {
    /// The top left pixel of the picture in every image of the frame, the outputs included. The camera's projection
    /// covers `size` pixels from here, and no other pixel is read or written.
    VkOffset2D offset{};

    // Of `normal` and of `mappedNormal`.
    NormalEncoding normalEncoding = NormalEncoding::Signed;
    bool normalsAreInViewSpace = false;

    /// How far a surface that you draw may lie behind the scene's, as a level of detail or a proxy makes it. Such a
    /// pixel is lit as the scene's surface is. Without a value it is a fiftieth of the mean distance between walls:
    /// about 5 cm in a room, and at most an eighth of the pixel's distance. 0 says that you draw the scene's own
    /// triangles, and spares two passes.
    std::optional<float> slack{};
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
