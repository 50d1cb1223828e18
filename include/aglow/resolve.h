#pragma once

#include <aglow/images.h>
#include <aglow/probes.h>
#include <aglow/result.h>
#include <aglow/scene.h>
#include <aglow/types.h>

#include <vulkan/vulkan_core.h>

#include <memory>

namespace aglow {

struct ResolveFrame {
    Camera camera{};
    VkExtent2D size{};  ///< In pixels, from the top left corner of each image.
    ImageView depth{};  ///< Sampled. The depth aspect, or a float image with the same values. The far plane is sky.
    ImageView normal{}; ///< Sampled, optional. Signed world-space normals in RGB; without it they come from depth.
    ImageView output{}; ///< Storage, in GENERAL, any float format with RGB. Receives irradiance; the sky gets 0.
    float exposure = 1; ///< Multiplies the output, to keep bright light within a half-float's range.
};

/// Turns a depth image into an image of indirect irradiance. Multiply that by albedo / pi, and add it to your colour.
/// Make one for each camera.
class Resolve {
public:
    static Result<Resolve> create(Scene& scene);

    Resolve(Resolve&&) = default;
    Resolve& operator=(Resolve&&) = default;

    /// After the probes' own `record`.
    Status record(VkCommandBuffer commands, const Probes& probes, const ResolveFrame& frame);

private:
    explicit Resolve(std::shared_ptr<scene::World> world) : world_(std::move(world)) {}

    std::shared_ptr<scene::World> world_;
};

} // namespace aglow
