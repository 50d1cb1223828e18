#pragma once

#include <aglow/result.h>

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#pragma push_macro("Status")
#undef Status

namespace aglow {

namespace gpu {
class Device;
}

struct MemoryRequest {
    VkMemoryRequirements requirements{};
    VkMemoryPropertyFlags requiredFlags = 0; ///< If they are host-visible, the memory must be mapped.
    VkMemoryPropertyFlags preferredFlags = 0;
    bool isImage = false;  ///< Of optimal tiling: mind bufferImageGranularity.
    std::string_view name; ///< Such as "scene.nodes".
};

struct Allocation {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkDeviceSize offset = 0;
    void* mapped = nullptr; ///< The byte at `offset`.
    void* user = nullptr;
};

/// Device memory from the application's allocator. With ray queries, a buffer's needs
/// VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT.
struct Allocator {
    std::function<VkResult(const MemoryRequest&, Allocation&)> allocate;
    std::function<void(const Allocation&)> free;
};

enum class LogLevel {
    Info,    ///< Why a frame was slow.
    Warning, ///< Why the light is poorer than it could be.
};

/// To trace with ray queries, enable these, and the features rayQuery, accelerationStructure and bufferDeviceAddress.
inline constexpr std::array rayQueryExtensions{"VK_KHR_ray_query", "VK_KHR_acceleration_structure",
                                               "VK_KHR_deferred_host_operations"};

struct ContextOptions {
    VkInstance instance = VK_NULL_HANDLE; ///< Created for Vulkan 1.2 or later.
    VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;                        ///< Created with `enableRequiredFeatures`.
    PFN_vkGetInstanceProcAddr getInstanceProcAddr = nullptr; ///< Aglow links no `vk*` symbol.
    uint32_t framesInFlight = 2;                             ///< 1 to 16.
    /// A pass is compiled by `compile`, or else when it first runs. Several threads use the cache at once, so it must
    /// not be created as externally synchronised.
    VkPipelineCache pipelineCache = VK_NULL_HANDLE;
    bool timePasses = false;  ///< Needs a queue with timestamps.
    bool labelPasses = false; ///< Needs VK_EXT_debug_utils enabled on the instance.
    bool rayQuery = false;    ///< Traces with the driver's acceleration structures. See `rayQueryExtensions`.

    /// Name two or more if Aglow records on one and your shaders read its probes on another.
    std::vector<uint32_t> queueFamilies{};

    Allocator allocator{}; ///< Without one, Aglow sub-allocates from blocks of up to 32 MiB.

    /// Passed to Vulkan. They must outlive the Context, and be thread-safe: pipelines are compiled on several threads.
    const VkAllocationCallbacks* allocationCallbacks = nullptr;

    std::function<void(LogLevel, std::string_view)> log{}; ///< Called on your thread. Errors are returned, not logged.

    /// Your job system. Called on your thread, it must have the task run once, on any thread and at any later time, and
    /// must not throw. No call waits for a task that has not begun, and a task may outlive the Context.
    std::function<void(std::function<void()>)> runTask{};

    /// Windows resets a GPU whose submission takes 2 s. This is called within a `record`, whenever the frame has gained
    /// about a sixth of a second of work for the slowest GPUs. You may then end the command buffer, submit it, wait for
    /// it and begin it again. It must not throw. Only a huge picture, or a huge scene's first frame, needs it.
    std::function<VkResult(VkCommandBuffer)> offerSubmit{};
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
AGLOW_API void enableRequiredFeatures(VkPhysicalDeviceFeatures& features);

/// Aglow's state on the application's device. Destroy the last object made from it while the device is alive and idle.
class AGLOW_API Context {
public:
    static Result<Context> create(const ContextOptions& options);

    /// Call it before each frame's first `record`. The frame `framesInFlight` ago must have finished on the GPU.
    Status beginFrame();

    /// GPU times of the newest finished frame, in order, if `timePasses` is set. Valid until the next `beginFrame`.
    /// Passes that ran together, or under one name in a row, share a time: the first has it, and the others have 0.
    std::span<const PassTime> passTimes() const;

    /// The device memory that is held now. Valid until the next call into Aglow.
    std::span<const MemoryUse> memoryUse() const;

private:
    friend struct detail::Access;
    explicit Context(std::shared_ptr<gpu::Device> device) : impl_(std::move(device)) {}

    std::shared_ptr<gpu::Device> impl_;
};

} // namespace aglow

#pragma pop_macro("Status")
