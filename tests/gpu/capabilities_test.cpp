// What is checked at start-up, against what the shaders need and against devices that have too little.
#include "support/all_shaders.h"
#include "support/support.h"

#include "base/access.h"
#include "gpu/device.h"
#include "renderer/needs.h"

#include <vulkan/vulkan.h>

namespace aglow::tests {
namespace {

// The most of each that any of the shaders has, as storage buffers, storage images, sampled images, uniform buffers and
// threads.
std::array<uint32_t, 5> mostIn(std::span<const gpu::Shader* const> shaders) {
    std::array<uint32_t, 5> most{};
    for (const gpu::Shader* shader : shaders) {
        for (const std::span<const uint32_t> spirv : {shader->spirv, shader->rayQuerySpirv}) {
            const gpu::ShaderInterface found = gpu::reflect(spirv);
            const auto count = [&](VkDescriptorType type) {
                return static_cast<uint32_t>(std::ranges::count(found.bindings, type, &gpu::ShaderBinding::type));
            };
            const std::array own{
                count(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER),
                count(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) + count(VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER),
                count(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) + count(VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER),
                count(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER), found.groupSize[0] * found.groupSize[1]};
            std::ranges::transform(most, own, most.begin(), [](uint32_t a, uint32_t b) { return std::max(a, b); });
            EXPECT_LE(found.groupSize[1], 128) << shader->name << " is beyond what Vulkan guarantees";
            EXPECT_EQ(found.groupSize[2], 1) << shader->name;
        }
    }
    return most;
}

std::array<uint32_t, 5> figuresOf(const gpu::Needs& needs) {
    return {needs.storageBuffers, needs.storageImages, needs.sampledImages, needs.uniformBuffers, needs.groupThreads};
}

TEST(Capabilities, AskedForAreExactlyThoseThatTheShadersNeed) {
    EXPECT_EQ(mostIn(libraryShaders()), figuresOf(gpu::libraryNeeds));
    EXPECT_EQ(mostIn(renderer::shaders::all), figuresOf(renderer::rendererNeeds));
}

// The tests' device, but with properties that `weaken` has changed, and with no sampled formats if it is empty.
std::function<void(VkPhysicalDeviceProperties2&)> weaken;

VKAPI_ATTR void VKAPI_CALL weakProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* about) {
    vkGetPhysicalDeviceProperties2(device, about);
    if (weaken) {
        weaken(*about);
    }
}

VKAPI_ATTR void VKAPI_CALL noFormats(VkPhysicalDevice /*device*/, VkFormat /*format*/, VkFormatProperties* found) {
    *found = {};
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL weakFunction(VkInstance instance, const char* name) {
    if (name == std::string_view("vkGetPhysicalDeviceProperties2")) {
        return reinterpret_cast<PFN_vkVoidFunction>(weakProperties);
    }
    if (name == std::string_view("vkGetPhysicalDeviceFormatProperties") && !weaken) {
        return reinterpret_cast<PFN_vkVoidFunction>(noFormats);
    }
    return vkGetInstanceProcAddr(instance, name);
}

Result<Context> weakContext(std::function<void(VkPhysicalDeviceProperties2&)> how) {
    ContextOptions options = implOf(vulkan().context())->options;
    options.getInstanceProcAddr = weakFunction;
    weaken = std::move(how);
    return Context::create(options);
}

TEST(Capabilities, ThatAreMissingAreNamedAtStartUp) {
#define AGLOW_EXPECT_REFUSAL(limit, value)                                                                             \
    EXPECT_TRUE(failsWith(weakContext([](auto& about) { about.properties.limits.limit = value; }),                     \
                          ErrorCode::Unsupported, #limit))
    AGLOW_EXPECT_REFUSAL(maxPerStageDescriptorStorageBuffers, 16);
    AGLOW_EXPECT_REFUSAL(maxPerStageDescriptorStorageImages, 1);
    AGLOW_EXPECT_REFUSAL(maxPerStageDescriptorSampledImages, 8);
    AGLOW_EXPECT_REFUSAL(maxComputeWorkGroupInvocations, 128);
    AGLOW_EXPECT_REFUSAL(maxComputeWorkGroupSize[0], 128);
    AGLOW_EXPECT_REFUSAL(maxComputeSharedMemorySize, 8192);
    EXPECT_TRUE(failsWith(weakContext({}), ErrorCode::Unsupported, "R16G16B16A16_SNORM"));
}

TEST(Capabilities, IncludeTimestampsIfOneQueueHasThem) {
    EXPECT_TRUE(weakContext([](auto& about) { about.properties.limits.timestampComputeAndGraphics = VK_FALSE; }));
}

TEST(Capabilities, BoundEveryAllocation) {
    const Context context = orThrow(weakContext([](VkPhysicalDeviceProperties2& about) {
        for (auto* link = static_cast<VkBaseOutStructure*>(about.pNext); link != nullptr; link = link->pNext) {
            if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES) {
                reinterpret_cast<VkPhysicalDeviceMaintenance3Properties*>(link)->maxMemoryAllocationSize = 2U << 20U;
            }
        }
    }));
    gpu::Device& device = *implOf(context);
    const auto rows = [&](VkDeviceSize bytes) { const gpu::Buffer made(device, "tests", bytes, gpu::Memory::Rows); };
    EXPECT_TRUE(guarded([&] { rows(device.maxBufferBytes(gpu::Memory::Rows)); }));
    EXPECT_TRUE(failsWith(guarded([&] { rows(3U << 20U); }), ErrorCode::LimitExceeded, "buffers hold"));
    const auto image = [&] { const gpu::Image made(device, "tests", {VK_FORMAT_R32_SFLOAT, 1024, 1024}); };
    EXPECT_TRUE(failsWith(guarded(image), ErrorCode::OutOfMemory, "at most 2 MiB"));
}

} // namespace
} // namespace aglow::tests
