#include "gpu/capabilities.h"

#include "base/failure.h"

#include <algorithm>
#include <vector>

namespace aglow::gpu {
namespace {

// A driver may round a buffer's size up, and the result must still fit into one allocation.
constexpr VkDeviceSize maxBufferPadding = 65536;

} // namespace

Capabilities::Capabilities(const Functions& vk, VkPhysicalDevice device) : vk_(vk), device_(device) {
    VkPhysicalDeviceMaintenance3Properties sizes{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceSubgroupProperties subgroups{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                                 .pNext = &sizes};
    VkPhysicalDeviceProperties2 about{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    vk.GetPhysicalDeviceProperties2(device, &about);
    vk.GetPhysicalDeviceMemoryProperties(device, &memory);
    name_ = about.properties.deviceName;
    apiVersion_ = about.properties.apiVersion;
    limits = about.properties.limits;
    maxAllocationBytes = sizes.maxMemoryAllocationSize;
    maxBufferBytes = maxAllocationBytes - maxBufferPadding;
    limits.maxStorageBufferRange =
        static_cast<uint32_t>(std::min<VkDeviceSize>(limits.maxStorageBufferRange, maxBufferBytes));
    sharesMemoryWithHost = about.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    hasSubgroupBallot = (subgroups.supportedOperations & VK_SUBGROUP_FEATURE_BALLOT_BIT) != 0;

    uint32_t count = 0;
    vk.GetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vk.GetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    hasTimestamps = std::ranges::any_of(families, [](const VkQueueFamilyProperties& family) {
        return (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0 && family.timestampValidBits != 0;
    });
}

void Capabilities::require(bool has, const std::string& what) const {
    if (!has) {
        throw Failure(ErrorCode::Unsupported, name_ + " lacks " + what);
    }
}

void Capabilities::requireFeatures() const {
    VkPhysicalDeviceFeatures features{};
    vk_.GetPhysicalDeviceFeatures(device_, &features);
    require(apiVersion_ >= VK_API_VERSION_1_2, "Vulkan 1.2");
    require(features.shaderStorageImageWriteWithoutFormat == VK_TRUE, "shaderStorageImageWriteWithoutFormat");
    require(features.shaderStorageImageExtendedFormats == VK_TRUE, "shaderStorageImageExtendedFormats");
}

void Capabilities::require(const Needs& needs) const {
    const auto atLeast = [&](const char* name, uint32_t has, uint32_t needed) {
        require(has >= needed,
                std::string("a ") + name + " of " + std::to_string(needed) + ": it has " + std::to_string(has));
    };
#define AGLOW_AT_LEAST(limit, needed) atLeast(#limit, limits.limit, needs.needed)
    AGLOW_AT_LEAST(maxPerStageDescriptorStorageBuffers, storageBuffers);
    AGLOW_AT_LEAST(maxDescriptorSetStorageBuffers, storageBuffers);
    AGLOW_AT_LEAST(maxPerStageDescriptorStorageImages, storageImages);
    AGLOW_AT_LEAST(maxPerStageDescriptorSampledImages, sampledImages);
    AGLOW_AT_LEAST(maxPerStageDescriptorUniformBuffers, uniformBuffers);
    AGLOW_AT_LEAST(maxComputeWorkGroupInvocations, groupThreads);
    AGLOW_AT_LEAST(maxComputeWorkGroupSize[0], groupThreads);
    AGLOW_AT_LEAST(maxComputeSharedMemorySize, sharedBytes);
#undef AGLOW_AT_LEAST
    for (const auto& [format, name] : needs.sampledFormats) {
        VkFormatProperties properties{};
        vk_.GetPhysicalDeviceFormatProperties(device_, format, &properties);
        require((properties.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0,
                std::string("sampled images of ") + name);
    }
}

} // namespace aglow::gpu
