#pragma once

#include <aglow/result.h>

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace aglow {

namespace gpu {
class Device;
}

struct ContextOptions {
    VkInstance instance = VK_NULL_HANDLE; ///< Created for Vulkan 1.2 or later.
    VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;                        ///< Created with `enableRequiredFeatures`.
    PFN_vkGetInstanceProcAddr getInstanceProcAddr = nullptr; ///< Aglow links no `vk*` symbol.
    uint32_t framesInFlight = 2;                             ///< 1 to 16.
    VkPipelineCache pipelineCache = VK_NULL_HANDLE;          ///< A pass is compiled when it is first recorded.
    bool timePasses = false;                                 ///< Needs a queue with timestamps.
    bool labelPasses = false;                                ///< Needs VK_EXT_debug_utils enabled on the instance.
};

struct PassTime {
    std::string_view name; ///< Such as "ddgi.trace". A pass that ran twice is listed twice.
    double milliseconds = 0;
};

struct MemoryUse {
    std::string_view name; ///< Such as "scene.nodes".
    uint64_t bytes = 0;
};

/// Switches on what Aglow needs among the features that you pass to vkCreateDevice. It needs no extension.
void enableRequiredFeatures(VkPhysicalDeviceFeatures& features);

/// Aglow's hold on the host's device. Destroy the last object made from it while the device is alive and idle.
class Context {
public:
    static Result<Context> create(const ContextOptions& options);

    /// Call it before each frame's first `record`. It is your word that the frame `framesInFlight` ago has finished.
    Status beginFrame();

    /// GPU times of the newest finished frame, in order, if `timePasses` is set. Valid until the next `beginFrame`.
    std::span<const PassTime> passTimes() const;

    /// The device memory that is held now. Valid until the next call into Aglow.
    std::span<const MemoryUse> memoryUse() const;

    /// For Aglow's own use.
    const std::shared_ptr<gpu::Device>& internal() const { return device_; }

private:
    explicit Context(std::shared_ptr<gpu::Device> device) : device_(std::move(device)) {}

    std::shared_ptr<gpu::Device> device_;
};

} // namespace aglow
