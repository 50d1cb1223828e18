// The Vulkan instance, and the devices that it finds.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <string>
#include <vector>

namespace aglow::renderer {

/// Vulkan's headers declare it only among their provisional extensions.
constexpr const char* portabilitySubsetExtension = "VK_KHR_portability_subset";

struct DeviceInfo {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    std::string name;
    std::string kind;
    std::string driver;
    std::string vulkanVersion;
    uint64_t memoryBytes = 0;
    bool hasRayQuery = false;
    bool isPortabilitySubset = false; ///< It is layered over another API, as MoltenVK is over Metal.
    int preference = 0;               ///< The device with the highest is chosen. 0 means that its Vulkan is too old.
};

/// Calls one of Vulkan's enumerating functions twice: for the count, and for the items.
template <typename Item, typename Enumerate, typename... Arguments>
std::vector<Item> listOf(Enumerate enumerate, Arguments... arguments) {
    uint32_t count = 0;
    enumerate(arguments..., &count, nullptr);
    std::vector<Item> items(count);
    enumerate(arguments..., &count, items.data());
    return items;
}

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

} // namespace aglow::renderer
