#pragma once

#include <aglow/probes.h>
#include <aglow/result.h>
#include <aglow/scene.h>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>

#pragma push_macro("Status")
#undef Status

namespace aglow {

namespace rays {
class RayTracerImpl;
}

/// Rays and their results, in storage buffers of yours. <aglow/shaders/rays.glsl> declares the records.
struct RayBatch {
    VkBuffer rays = VK_NULL_HANDLE; ///< An AglowTracedRay each.
    VkBuffer results = VK_NULL_HANDLE;
    uint32_t count = 0;                             ///< Up to 2,097,152.
    VkDeviceSize raysOffset = 0, resultsOffset = 0; ///< In bytes: multiples of 256.
};

/// Traces rays of your own through a scene. Record it after the scene.
class AGLOW_API RayTracer {
public:
    static Result<RayTracer> create(Scene& scene);

    /// Compiles what `recordHits` needs, and with `probes` what `recordRadiance` does too.
    Status compile(const Probes* probes = nullptr);

    /// Writes an AglowHit for each ray: the first surface that it meets, however transparent.
    Status recordHits(VkCommandBuffer commands, const RayBatch& batch);

    /// Writes an AglowShadedRay for each ray: the radiance that comes back along it, as it would to a diffuse bounce.
    /// Direct light and transparency are sampled, so average several. Call it after the probes' own `record`.
    Status recordRadiance(VkCommandBuffer commands, const Probes& probes, const RayBatch& batch);

private:
    explicit RayTracer(std::shared_ptr<rays::RayTracerImpl> impl) : impl_(std::move(impl)) {}

    std::shared_ptr<rays::RayTracerImpl> impl_;
};

} // namespace aglow

#pragma pop_macro("Status")
