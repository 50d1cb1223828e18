// What a device offers, and the check at start-up that it offers all that Aglow relies on.
#pragma once

#include "gpu/functions.h"

#include <span>
#include <string>

namespace aglow::gpu {

struct FormatNeed {
    VkFormat format = VK_FORMAT_UNDEFINED;
    const char* name = "";
};

/// What some shaders need of a device's limits. A test compares these with the shaders themselves.
struct Needs {
    // The most that one shader binds. Texel buffers count as images, as they do in Vulkan's limits.
    uint32_t storageBuffers = 0;
    uint32_t storageImages = 0;
    uint32_t sampledImages = 0;
    uint32_t uniformBuffers = 0;

    uint32_t groupThreads = 0; ///< In all, and also along X.
    uint32_t sharedBytes = 0;
    /// Those of storage images that are also sampled, where Vulkan does not guarantee that.
    std::span<const FormatNeed> sampledFormats{};
};

inline constexpr std::array<FormatNeed, 1> librarySampledFormats{
    {{VK_FORMAT_R16G16B16A16_SNORM, "R16G16B16A16_SNORM"}}};

inline constexpr Needs libraryNeeds{.storageBuffers = 24,
                                    .storageImages = 2,
                                    .sampledImages = 16,
                                    .uniformBuffers = 3,
                                    .groupThreads = 256,
                                    .sharedBytes = 16384,
                                    .sampledFormats = librarySampledFormats};

class Capabilities {
public:
    Capabilities(const Functions& vk, VkPhysicalDevice device);

    /// Each of these throws ErrorCode::Unsupported, naming the device and what it lacks.
    void require(bool has, const std::string& what) const;
    void require(const Needs& needs) const;
    void requireFeatures() const;

    /// As the device reports them, but no storage buffer is larger than one allocation.
    VkPhysicalDeviceLimits limits{};
    VkPhysicalDeviceMemoryProperties memory{};
    VkDeviceSize maxAllocationBytes = 0;
    VkDeviceSize maxBufferBytes = 0;
    bool sharesMemoryWithHost = false;
    bool hasSubgroupBallot = false;
    bool hasTimestamps = false; ///< On some queue that can compute.

private:
    const Functions& vk_;
    VkPhysicalDevice device_;
    std::string name_;
    uint32_t apiVersion_ = 0;
};

} // namespace aglow::gpu
