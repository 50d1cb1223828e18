#include "renderer/readback.h"

#include "gpu/recorder.h"
#include "renderer/vulkan_device.h"

namespace aglow::renderer {
namespace {

template <typename Source>
gpu::Buffer copyToCpu(VulkanDevice& vulkan, const Source& source, VkDeviceSize bytes) {
    gpu::Device& device = source.resource()->device;
    gpu::Buffer copy(device, "renderer.readback", bytes, gpu::Memory::Readback);
    vulkan.frame(
        [&](VkCommandBuffer commands) { gpu::Recorder(device, commands, "renderer.readback").copy(source, copy); });
    vulkan.waitUntilIdle();
    return copy;
}

} // namespace

gpu::Buffer readBack(VulkanDevice& vulkan, const gpu::Image& image, size_t pixelBytes) {
    return copyToCpu(vulkan, image, pixelBytes * image.shape().width * image.shape().height);
}

gpu::Buffer readBack(VulkanDevice& vulkan, const gpu::Buffer& buffer) {
    return copyToCpu(vulkan, buffer, buffer.size());
}

} // namespace aglow::renderer
