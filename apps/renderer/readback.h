// Copies from the GPU, which wait until it is idle.
#pragma once

#include "gpu/resources.h"

namespace aglow::renderer {

class VulkanDevice;

gpu::Buffer readBack(VulkanDevice& vulkan, const gpu::Image& image, size_t pixelBytes);
gpu::Buffer readBack(VulkanDevice& vulkan, const gpu::Buffer& buffer);

} // namespace aglow::renderer
