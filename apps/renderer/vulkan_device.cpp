#include "renderer/vulkan_device.h"

#include "assets/files.h"
#include "gpu/check.h"

#include <fmt/format.h>

#include <algorithm>

namespace aglow::renderer {
namespace {

using Listener = std::function<void(const std::string&)>;

template <typename Item, typename Enumerate, typename Owner>
std::vector<Item> listOf(Enumerate enumerate, Owner owner) {
    uint32_t count = 0;
    enumerate(owner, &count, nullptr);
    std::vector<Item> items(count);
    enumerate(owner, &count, items.data());
    return items;
}

VKAPI_ATTR VkBool32 VKAPI_CALL forwardMessage(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                              VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* listener) {
    (*static_cast<Listener*>(listener))(data->pMessage);
    return VK_FALSE;
}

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

// A device that offers these extensions must support their basic features, so the features need no query.
bool hasRayQuery(VkPhysicalDevice device) {
    const auto enumerate = [](VkPhysicalDevice owner, uint32_t* count, VkExtensionProperties* items) {
        vkEnumerateDeviceExtensionProperties(owner, nullptr, count, items);
    };
    const auto offered = listOf<VkExtensionProperties>(enumerate, device);
    return std::ranges::all_of(rayQueryExtensions, [&](std::string_view name) {
        return std::ranges::any_of(offered,
                                   [&](const VkExtensionProperties& one) { return one.extensionName == name; });
    });
}

DeviceInfo describe(VkPhysicalDevice device) {
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 about{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceProperties2(device, &about);
    vkGetPhysicalDeviceMemoryProperties(device, &memory);

    // In the order of VkPhysicalDeviceType.
    constexpr std::array<std::pair<const char*, int>, 5> kinds{
        {{"other", 2}, {"integrated GPU", 4}, {"discrete GPU", 5}, {"virtual GPU", 3}, {"CPU", 1}}};
    const auto [kind, preference] = kinds.at(about.properties.deviceType);
    const uint32_t version = about.properties.apiVersion;
    DeviceInfo info{.handle = device,
                    .name = about.properties.deviceName,
                    .kind = kind,
                    .driver = fmt::format("{} {}", driver.driverName, driver.driverInfo),
                    .vulkanVersion = fmt::format("{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version)),
                    .hasRayQuery = hasRayQuery(device),
                    .preference = version >= VK_API_VERSION_1_2 ? preference : 0};
    for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
        info.memoryBytes += (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0 ? heap.size : 0;
    }
    return info;
}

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

[[noreturn]] void failWithoutDriver() {
    throw std::runtime_error("no Vulkan driver found: install your GPU's, or mesa-vulkan-drivers to run on the CPU");
}

} // namespace

VulkanInstance::VulkanInstance(Listener validation, std::vector<const char*> extensions)
    : validation_(std::move(validation)) {
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "aglow", .apiVersion = VK_API_VERSION_1_2};
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronisation};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    if (validation_) {
        info.pNext = &features;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &layer;
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
    }
    info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        throw std::runtime_error("the Vulkan validation layer is not installed");
    }
    if (result != VK_SUCCESS) {
        failWithoutDriver();
    }

    if (validation_) {
        const VkDebugUtilsMessengerCreateInfoEXT messenger{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity =
                VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType =
                VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            .pfnUserCallback = forwardMessage,
            .pUserData = &validation_};
        const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
        check(create(instance_, &messenger, nullptr, &messenger_), "listen to the validation layer");
    }
}

VulkanInstance::~VulkanInstance() {
    if (messenger_ != VK_NULL_HANDLE) {
        reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
    }
    vkDestroyInstance(instance_, nullptr);
}

std::vector<DeviceInfo> VulkanInstance::devices() const {
    std::vector<DeviceInfo> found;
    std::ranges::transform(listOf<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_), std::back_inserter(found),
                           describe);
    if (found.empty()) {
        failWithoutDriver();
    }
    return found;
}

VulkanDevice::VulkanDevice(const VulkanOptions& options)
    : instance_(options.validation, options.instanceExtensions), info_(chooseDevice(instance_, options)) {
    try {
        open(options);
    } catch (...) {
        close();
        throw;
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
    const RayQueryFeatures rayQuery;
    std::vector<const char*> extensions = options.deviceExtensions;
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
                                        .runTask = options.runTask}));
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

void VulkanDevice::frame(const std::function<void(VkCommandBuffer)>& record, const PresentSemaphores& presentation) {
    const Frame& frame = frames_[frameCount_++ % framesInFlight];
    check(vkWaitForFences(device_, 1, &frame.finished, VK_TRUE, UINT64_MAX), "finish a frame");
    orThrow(context_->beginFrame());

    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkResetCommandBuffer(frame.commands, 0), "begin a frame");
    check(vkBeginCommandBuffer(frame.commands, &begin), "begin a frame");
    record(frame.commands);
    check(vkEndCommandBuffer(frame.commands), "end a frame");

    const uint32_t semaphores = presentation.acquired != VK_NULL_HANDLE ? 1 : 0;
    const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .waitSemaphoreCount = semaphores,
                              .pWaitSemaphores = &presentation.acquired,
                              .pWaitDstStageMask = &waiting,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &frame.commands,
                              .signalSemaphoreCount = semaphores,
                              .pSignalSemaphores = &presentation.drawn};
    check(vkResetFences(device_, 1, &frame.finished), "submit a frame");
    check(vkQueueSubmit(queue_, 1, &submit, frame.finished), "submit a frame");
}

void VulkanDevice::waitUntilIdle() {
    check(vkQueueWaitIdle(queue_), "finish a frame");
}

} // namespace aglow::renderer
