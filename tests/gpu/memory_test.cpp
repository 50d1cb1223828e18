// The allocator that serves an application without one, on a device that devices/strict_layer.cpp makes strict.
#include "support/support.h"

#include "base/access.h"
#include "gpu/recorder.h"

namespace aglow::tests {
namespace {

TEST(Memory, IsFullOfNanAndScarceInTheTests) {
    if (std::getenv("VK_INSTANCE_LAYERS") == nullptr) {
        GTEST_SKIP() << "only ctest switches the strict layer on";
    }
    gpu::Device& device = *implOf(vulkan().context());
    EXPECT_EQ(device.limits.maxMemoryAllocationCount, 4096);
    for (int use = 0; use < 2; ++use) {
        const gpu::Buffer buffer(device, "tests", 1024, gpu::Memory::Readback);
        EXPECT_THAT(buffer.mapped<float>(), testing::Each(testing::IsNan()));
        std::ranges::fill(buffer.mapped<float>(), 0.0F);
    }
}

TEST(Memory, ServesMoreBuffersThanTheDeviceHasAllocationsAndIsGivenBack) {
    gpu::Device& device = *implOf(vulkan().context());
    const uint64_t unusedBefore = bytesNamed("gpu.unused");
    Random random(1);
    std::vector<gpu::Buffer> buffers(5000);
    for (size_t turn = 0; turn < 3 * buffers.size(); ++turn) {
        const size_t i = turn < buffers.size() ? turn : static_cast<size_t>(random.between(0, 4999));
        const auto words = static_cast<VkDeviceSize>(std::exp2(random.between(0, turn % 500 == 0 ? 22 : 11)));
        buffers[i] = gpu::Buffer(device, "tests", 4 * words, gpu::Memory::Readback);
        std::ranges::fill(buffers[i].mapped<uint32_t>(), i);
    }
    for (uint32_t i = 0; i < buffers.size(); ++i) {
        const std::span<uint32_t> words = buffers[i].mapped<uint32_t>();
        ASSERT_EQ(std::ranges::count(words, i), words.size()) << "another buffer overlaps this one";
        ASSERT_EQ(buffers[i].resource()->allocation.offset % gpu::bufferAlignment, 0);
    }
    buffers.clear();
    EXPECT_EQ(bytesNamed("gpu.unused"), unusedBefore);
}

// A device whose own heap is full. Its memories are numbers: the memory type's, plus 1.
TEST(Memory, ComesFromTheHostOnceAnIntegratedGpusOwnIsFull) {
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const VkPhysicalDeviceMemoryProperties memory{
        3, {{local, 0}, {VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD, 1}, {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, 1}}};
    gpu::Functions vk = implOf(vulkan().context())->vk;
    vk.AllocateMemory = [](VkDevice, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks*,
                           VkDeviceMemory* made) {
        *made = std::bit_cast<VkDeviceMemory>(uint64_t{info->memoryTypeIndex} + 1);
        return info->memoryTypeIndex == 0 ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
    };
    vk.FreeMemory = [](VkDevice, VkDeviceMemory, const VkAllocationCallbacks*) {};
    const MemoryRequest request{{1024, 256, 0b111}, local};
    Allocation allocation;
    EXPECT_EQ(gpu::BlockAllocator(vk, memory, false).allocate(request, allocation), VK_ERROR_OUT_OF_DEVICE_MEMORY);
    EXPECT_EQ(gpu::BlockAllocator(vk, memory, true).allocate(request, allocation), VK_SUCCESS);
    EXPECT_EQ(std::bit_cast<uint64_t>(allocation.memory), 3);
}

} // namespace
} // namespace aglow::tests
