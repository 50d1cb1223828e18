#pragma once

#include "base/failure.h"
#include "renderer/submission_pacer.h"
#include "renderer/vulkan_instance.h"

#include <aglow/context.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace aglow::renderer {

enum class Tracer {
    Auto, ///< Ray queries on a GPU that has them.
    Compute,
    RayQuery,
};

/// A failure of the device while it traced with ray queries that Tracer::Auto chose. Tracer::Compute may still work.
class RayQueryFailure : public Failure {
public:
    explicit RayQueryFailure(const Failure& cause) : Failure(cause) {}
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

    /// Begins a frame, lets `record` fill its command buffer, and submits it. A frame of much work is submitted in
    /// parts.
    void frame(const std::function<void(VkCommandBuffer)>& record, const PresentSemaphores& presentation = {});
    void waitUntilIdle();

    void forgoFallback() { mayFallBack_ = false; } ///< No later failure is a RayQueryFailure.

private:
    struct Frame {
        VkCommandBuffer commands = VK_NULL_HANDLE;
        VkFence finished = VK_NULL_HANDLE;
    };

    void open(const VulkanOptions& options);
    void close();
    [[noreturn]] void rethrow() const;
    VkResult beginCommands() const;
    VkResult submitCommands(VkSemaphore signalled);
    VkResult offerSubmit();

    VulkanInstance instance_;
    DeviceInfo info_;
    bool usesRayQuery_ = false;
    bool mayFallBack_ = false;
    VkDevice device_ = VK_NULL_HANDLE;
    uint32_t queueFamily_ = 0;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    std::array<Frame, framesInFlight> frames_{};
    uint32_t slot_ = 0;
    VkSemaphore awaited_ = VK_NULL_HANDLE; // By the frame's first submission.
    SubmissionPacer pacer_;
    std::optional<Context> context_;
};

} // namespace aglow::renderer
