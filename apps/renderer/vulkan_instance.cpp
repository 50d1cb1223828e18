#include "renderer/vulkan_instance.h"

#include "gpu/check.h"

#include <aglow/context.h>

#include <fmt/format.h>

#include <algorithm>

namespace aglow::renderer {
namespace {

using Listener = std::function<void(const std::string&)>;

VKAPI_ATTR VkBool32 VKAPI_CALL forwardMessage(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                              VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* listener) {
    (*static_cast<Listener*>(listener))(data->pMessage);
    return VK_FALSE;
}

bool offers(std::span<const VkExtensionProperties> extensions, std::string_view name) {
    return std::ranges::any_of(extensions, [&](const VkExtensionProperties& one) { return one.extensionName == name; });
}

DeviceInfo describe(VkPhysicalDevice device) {
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 about{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceProperties2(device, &about);
    vkGetPhysicalDeviceMemoryProperties(device, &memory);

    const auto extensions = listOf<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
    const auto isOffered = [&](std::string_view name) { return offers(extensions, name); };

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
                    // A device that offers these extensions must support their basic features.
                    .hasRayQuery = std::ranges::all_of(rayQueryExtensions, isOffered),
                    .isPortabilitySubset = isOffered(portabilitySubsetExtension),
                    .preference = version >= VK_API_VERSION_1_2 ? preference : 0};
    for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
        info.memoryBytes += (heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0 ? heap.size : 0;
    }
    return info;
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
    // The loader hides drivers such as MoltenVK from a program that does not ask for them.
    if (offers(listOf<VkExtensionProperties>(vkEnumerateInstanceExtensionProperties, nullptr),
               VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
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

} // namespace aglow::renderer
