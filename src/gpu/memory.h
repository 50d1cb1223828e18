#pragma once

#include "gpu/functions.h"

namespace aglow::gpu {

/// One vkAllocateMemory for each request. `vk` must outlive it.
Allocator plainAllocator(const Functions& vk, const VkPhysicalDeviceMemoryProperties& memory);

} // namespace aglow::gpu
