#pragma once

#include <aglow/images.h>
#include <aglow/probes.h>
#include <aglow/result.h>
#include <aglow/scene.h>
#include <aglow/types.h>

#include <vulkan/vulkan_core.h>

#include <array>
#include <memory>

#pragma push_macro("Status")
#undef Status

namespace aglow {

namespace reflections {
class ReflectionsImpl;
}

struct ReflectionOptions {
    /// Bounds the time and the memory of glossy surfaces. Their pixels share a ray in squares of 1 to 4 a side, the
    /// least that stay within this: 2 at 1080p. A mirror has a ray in every pixel besides.
    uint32_t rays = 600000;
    /// 0 to 1. A non-metal that is this rough takes the diffuse light in place of rays of its own.
    float maxRoughness = 0.8F;
    /// 1 to 8: the most mirrors that a ray follows, with the pixel's own. The next one shows a blur.
    uint32_t bounces = 3;
};

struct ReflectionFrame {
    Camera camera{};
    VkExtent2D size{};  ///< In pixels.
    ImageView depth{};  ///< Sampled. The depth aspect, or a float image with the same values. The far plane is sky.
    ImageView normal{}; ///< Sampled, optional. See GBuffer. Without it, normals come from depth.
    ImageChannel roughness{}; ///< glTF's, whose square is GGX's alpha. Write 1 where nothing reflects.
    /// Storage, in GENERAL, any float format with RGB. Receives radiance; the sky gets 0. Alpha is for your temporal
    /// filter: 0 where the reflection moves with the surface, and up to 1 where it moves as the sky does.
    ImageView output{};
    float exposure = 1; ///< Multiplies the radiance, to keep bright light within a half-float's range.

    /// Sampled, optional. This frame's output of Resolve, at the same exposure. It lights the rough surfaces, and
    /// whatever a reflection shows of the screen, more exactly than the probes do.
    ImageView irradiance{};
    ImageChannel
        metallic{}; ///< Optional. A metal shows nothing but its reflection, so it gets rays however rough it is.
    ImageView mappedNormal{}; ///< Sampled, optional. As in ResolveFrame.

    // For the history.
    ImageView motion{}; ///< Sampled, optional. In RG, the offset to where a surface was a frame ago, unjittered.
    std::array<float, 2> motionScale{1, 1}; ///< Turns that into pixels, rightward and downward.
    std::array<float, 2> jitter{};          ///< The pixels by which the projection shifts the picture, likewise.
    bool isCut = false;                     ///< Drops the history. A change of `size` does not.

    GBuffer gBuffer{};
};

/// The size of the image that <aglow/shaders/radiance.glsl> reads.
constexpr VkExtent2D radianceMapSize{160, 128};

struct RadianceMapFrame {
    Position centre{};  ///< Usually the camera's. The map serves the points that can be seen from here.
    ImageView output{}; ///< Storage, in GENERAL, of floats with RGBA, and of `radianceMapSize`.
    bool isCut = false; ///< Drops the history.
};

/// Glossy and mirror reflections of the scene, its emitters and its sky. It needs the scene's triangles. The highlights
/// of the sun and of lamps are direct light, and not part of it. Make one for each camera.
class AGLOW_API Reflections {
public:
    static Result<Reflections> create(Scene& scene, const ReflectionOptions& options = {});

    Status setOptions(const ReflectionOptions& options); ///< It keeps its history.

    /// Compiles what both `record` functions need for frames of this size that have these images.
    Status compile(const Probes& probes, const ReflectionFrame& frame);

    /// Writes each pixel's mean radiance over its GGX lobe. Multiply that by your split sum's specular albedo, and add
    /// it to your colour. Call it after the probes' own `record`.
    Status record(VkCommandBuffer commands, const Probes& probes, const ReflectionFrame& frame);

    /// For forward and transparent passes: writes the radiance around a point, blurred for several roughnesses.
    Status recordRadianceMap(VkCommandBuffer commands, const Probes& probes, const RadianceMapFrame& frame);

private:
    explicit Reflections(std::shared_ptr<reflections::ReflectionsImpl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<reflections::ReflectionsImpl> impl_;
};

} // namespace aglow

#pragma pop_macro("Status")
