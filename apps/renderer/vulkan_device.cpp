#include "renderer/vulkan_device.h"

#include "assets/files.h"
#include "base/access.h"
#include "gpu/check.h"
#include "gpu/device.h"
#include "renderer/needs.h"

#include <fmt/format.h>

#include <algorithm>

namespace aglow::renderer {
namespace {

// The features that ray queries need, as a pNext chain that begins at `queries`.
struct RayQueryFeatures {
    RayQueryFeatures() = default;
    RayQueryFeatures(const RayQueryFeatures&) = delete;
    RayQueryFeatures& operator=(const RayQueryFeatures&) = delete;
    ~RayQueryFeatures() = default;

    VkPhysicalDeviceBufferDeviceAddressFeatures addresses{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES, nullptr, VK_TRUE};
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR, &addresses, VK_TRUE};
    VkPhysicalDeviceRayQueryFeaturesKHR queries{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR, &structures,
                                                VK_TRUE};
};

DeviceInfo deviceNamed(const std::vector<DeviceInfo>& devices, const std::string& wanted) {
    const bool isIndex = wanted.size() < 3 && wanted.find_first_not_of("0123456789") == std::string::npos;
    std::string names;
    for (size_t i = 0; i < devices.size(); ++i) {
        if (isIndex ? wanted == std::to_string(i)
                    : assets::lowerCase(devices[i].name).find(assets::lowerCase(wanted)) != std::string::npos) {
            return devices[i];
        }
        names += fmt::format("{}{}: {}", i == 0 ? "" : "; ", i, devices[i].name);
    }
    throw std::runtime_error(fmt::format("no device matches \"{}\" among {}", wanted, names));
}

std::optional<uint32_t> findQueueFamily(const VulkanInstance& instance, const DeviceInfo& info,
                                        const VulkanOptions& options) {
    const auto families = listOf<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, info.handle);
    const auto draws = [&](uint32_t index) { return (families[index].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0; };
    // Prefer a family with timestamps, and then one without graphics, like an engine's asynchronous compute queue.
    const auto suitability = [&](uint32_t index) {
        return std::pair(families[index].timestampValidBits != 0, !draws(index));
    };
    std::optional<uint32_t> best;
    for (uint32_t index = 0; index < families.size() && info.preference != 0; ++index) {
        const bool isUsable =
            (families[index].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0 &&
            (!options.presents || (draws(index) && options.presents(instance.handle(), info.handle, index)));
        best = isUsable && (!best || suitability(index) > suitability(*best)) ? index : best;
    }
    return best;
}

DeviceInfo chooseDevice(const VulkanInstance& instance, const VulkanOptions& options) {
    const std::vector<DeviceInfo> devices = instance.devices();
    const auto rankOf = [&](const DeviceInfo& info) {
        return std::tuple(findQueueFamily(instance, info, options).has_value(), info.preference, info.memoryBytes);
    };
    return options.device.empty() ? std::ranges::max(devices, {}, rankOf) : deviceNamed(devices, options.device);
}

} // namespace

VulkanDevice::VulkanDevice(const VulkanOptions& options)
    : instance_(options.validation, options.instanceExtensions), info_(chooseDevice(instance_, options)) {
    try {
        open(options);
    } catch (...) {
        close();
        rethrow();
    }
}

VulkanDevice::~VulkanDevice() {
    close();
}

void VulkanDevice::open(const VulkanOptions& options) {
    const std::optional<uint32_t> family = findQueueFamily(instance_, info_, options);
    if (!family) {
        throw std::runtime_error(
            info_.name + (options.presents ? " cannot draw on this display" : " has no Vulkan 1.2 compute queue"));
    }
    queueFamily_ = *family;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queueFamily_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    VkPhysicalDeviceFeatures features{};
    enableRequiredFeatures(features);
    if (options.tracer == Tracer::RayQuery && !info_.hasRayQuery) {
        throw std::runtime_error(info_.name + " has no ray queries");
    }
    usesRayQuery_ =
        options.tracer == Tracer::Auto ? info_.hasRayQuery && info_.kind != "CPU" : options.tracer == Tracer::RayQuery;
    mayFallBack_ = usesRayQuery_ && options.tracer == Tracer::Auto;
    const RayQueryFeatures rayQuery;
    std::vector<const char*> extensions = options.deviceExtensions;
    if (info_.isPortabilitySubset) {
        extensions.push_back(portabilitySubsetExtension);
    }
    if (usesRayQuery_) {
        extensions.insert(extensions.end(), rayQueryExtensions.begin(), rayQueryExtensions.end());
    }
    const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = usesRayQuery_ ? &rayQuery.queries : options.deviceFeatures,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue,
                                    .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data(),
                                    .pEnabledFeatures = &features};
    check(vkCreateDevice(info_.handle, &device, nullptr, &device_), "open " + info_.name);
    vkGetDeviceQueue(device_, queue.queueFamilyIndex, 0, &queue_);

    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                       .queueFamilyIndex = queue.queueFamilyIndex};
    check(vkCreateCommandPool(device_, &pool, nullptr, &pool_), "create a command pool");
    for (Frame& frame : frames_) {
        const VkCommandBufferAllocateInfo commands{
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
        const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                      .flags = VK_FENCE_CREATE_SIGNALED_BIT};
        check(vkAllocateCommandBuffers(device_, &commands, &frame.commands), "allocate a command buffer");
        check(vkCreateFence(device_, &fence, nullptr, &frame.finished), "create a fence");
    }
    context_ = orThrow(Context::create({.instance = instance_.handle(),
                                        .physicalDevice = info_.handle,
                                        .device = device_,
                                        .getInstanceProcAddr = vkGetInstanceProcAddr,
                                        .framesInFlight = framesInFlight,
                                        .timePasses = options.timePasses,
                                        .labelPasses = static_cast<bool>(options.validation),
                                        .rayQuery = usesRayQuery_,
                                        .runTask = options.runTask,
                                        .offerSubmit = [this](VkCommandBuffer) { return offerSubmit(); }}));
    implOf(*context_)->capabilities.require(rendererNeeds);
}

void VulkanDevice::close() {
    if (device_ == VK_NULL_HANDLE) {
        return;
    }
    vkDeviceWaitIdle(device_);
    context_.reset();
    for (const Frame& frame : frames_) {
        vkDestroyFence(device_, frame.finished, nullptr);
    }
    vkDestroyCommandPool(device_, pool_, nullptr);
    vkDestroyDevice(device_, nullptr);
}

// Of the exception that is being handled. Wrong arguments and Aglow's own limits are the same for both tracers.
void VulkanDevice::rethrow() const {
    try {
        throw;
    } catch (const Failure& failure) {
        const ErrorCode code = failure.code();
        if (mayFallBack_ && (code == ErrorCode::OutOfMemory || code == ErrorCode::DeviceLost ||
                             code == ErrorCode::Unsupported || code == ErrorCode::Internal)) {
            throw RayQueryFailure(failure);
        }
        throw;
    }
}

VkResult VulkanDevice::beginCommands() const {
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    const VkResult result = vkResetCommandBuffer(frames_[slot_].commands, 0);
    return result == VK_SUCCESS ? vkBeginCommandBuffer(frames_[slot_].commands, &begin) : result;
}

VkResult VulkanDevice::submitCommands(VkSemaphore signalled) {
    const Frame& frame = frames_[slot_];
    VkSemaphore awaited = std::exchange(awaited_, VK_NULL_HANDLE);
    const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .waitSemaphoreCount = awaited != VK_NULL_HANDLE ? 1U : 0U,
                              .pWaitSemaphores = &awaited,
                              .pWaitDstStageMask = &waiting,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &frame.commands,
                              .signalSemaphoreCount = signalled != VK_NULL_HANDLE ? 1U : 0U,
                              .pSignalSemaphores = &signalled};
    VkResult result = vkEndCommandBuffer(frame.commands);
    result = result == VK_SUCCESS ? vkResetFences(device_, 1, &frame.finished) : result;
    return result == VK_SUCCESS ? vkQueueSubmit(queue_, 1, &submit, frame.finished) : result;
}

VkResult VulkanDevice::offerSubmit() {
    if (!pacer_.addSlice()) {
        return VK_SUCCESS;
    }
    const auto start = std::chrono::steady_clock::now();
    VkResult result = submitCommands(VK_NULL_HANDLE);
    if (result == VK_SUCCESS) {
        result = vkWaitForFences(device_, 1, &frames_[slot_].finished, VK_TRUE, UINT64_MAX);
    }
    pacer_.finished(std::chrono::steady_clock::now() - start);
    const VkResult begun = beginCommands(); // After a failure too, since a `record` that fails still ends in a barrier.
    return result == VK_SUCCESS ? begun : result;
}

void VulkanDevice::frame(const std::function<void(VkCommandBuffer)>& record,
                         const PresentSemaphores& presentation) try {
    slot_ = (slot_ + 1) % framesInFlight;
    awaited_ = presentation.acquired;
    check(vkWaitForFences(device_, 1, &frames_[slot_].finished, VK_TRUE, UINT64_MAX), "finish a frame");
    orThrow(context_->beginFrame());
    pacer_.beginFrame();
    check(beginCommands(), "begin a frame");
    record(frames_[slot_].commands);
    check(submitCommands(presentation.drawn), "submit a frame");
} catch (...) {
    rethrow();
}

void VulkanDevice::waitUntilIdle() {
    try {
        check(vkQueueWaitIdle(queue_), "finish a frame");
    } catch (...) {
        rethrow();
    }
}

} // namespace aglow::renderer
