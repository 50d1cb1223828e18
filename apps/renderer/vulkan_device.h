#pragma once

#include <aglow/context.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace aglow::renderer {

struct DeviceInfo {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    std::string name;
    std::string kind;
    std::string driver;
    std::string vulkanVersion;
    uint64_t memoryBytes = 0;
    bool hasRayQuery = false;
    int preference = 0; ///< The device with the highest is chosen. 0 means that its Vulkan is too old.
};

enum class Tracer {
    Auto, ///< Ray queries on a GPU that has them.
    Compute,
    RayQuery,
};

struct VulkanOptions {
    std::string device; ///< An index or a part of a name; empty picks the best.
    Tracer tracer = Tracer::Auto;
    bool timePasses = false;
    /// If set, runs the validation layer with synchronisation checks, and receives its messages.
    std::function<void(const std::string&)> validation;
    std::function<void(std::function<void()>)> runTask; ///< As in ContextOptions.

    // Extensions and features to enable in addition to those that Aglow needs.
    std::vector<const char*> instanceExtensions;
    std::vector<const char*> deviceExtensions;
    const void* deviceFeatures = nullptr; ///< A pNext chain. It is ignored when ray queries are used.
    /// If set, the queue must support graphics, and this must accept its family's index for presenting.
    std::function<bool(VkInstance, VkPhysicalDevice, uint32_t)> presents;
};

/// The semaphores of a frame that is presented. Its transfers wait for `acquired`, and it signals `drawn` when it ends.
struct PresentSemaphores {
    VkSemaphore acquired = VK_NULL_HANDLE;
    VkSemaphore drawn = VK_NULL_HANDLE;
};

/// Owns a VkInstance. If `validation` is set, it receives the validation layer's messages.
class VulkanInstance {
public:
    explicit VulkanInstance(std::function<void(const std::string&)> validation = {},
                            std::vector<const char*> extensions = {});
    VulkanInstance(const VulkanInstance&) = delete;
    VulkanInstance& operator=(const VulkanInstance&) = delete;
    ~VulkanInstance();

    VkInstance handle() const { return instance_; }
    std::vector<DeviceInfo> devices() const;

private:
    std::function<void(const std::string&)> validation_;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

/// Owns what an application provides to Aglow: the device, the queue and the frames in flight. It must outlive
/// everything that is created from it.
class VulkanDevice {
public:
    static constexpr uint32_t framesInFlight = 2;

    explicit VulkanDevice(const VulkanOptions& options = {});
    VulkanDevice(const VulkanDevice&) = delete;
    VulkanDevice& operator=(const VulkanDevice&) = delete;
    ~VulkanDevice();

    Context& context() { return *context_; }
    VkInstance instance() const { return instance_.handle(); }
    VkDevice device() const { return device_; }
    VkQueue queue() const { return queue_; }
    uint32_t queueFamily() const { return queueFamily_; }
    const DeviceInfo& deviceInfo() const { return info_; }
    bool usesRayQuery() const { return usesRayQuery_; }

    /// Begins a frame, lets `record` fill its command buffer, and submits it.
    void frame(const std::function<void(VkCommandBuffer)>& record, const PresentSemaphores& presentation = {});
    void waitUntilIdle();

private:
    struct Frame {
        VkCommandBuffer commands = VK_NULL_HANDLE;
        VkFence finished = VK_NULL_HANDLE;
    };

    void open(const VulkanOptions& options);
    void close();

    VulkanInstance instance_;
    DeviceInfo info_;
    bool usesRayQuery_ = false;
    VkDevice device_ = VK_NULL_HANDLE;
    uint32_t queueFamily_ = 0;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    std::array<Frame, framesInFlight> frames_{};
    uint64_t frameCount_ = 0;
    std::optional<Context> context_;
};

} // namespace aglow::renderer
