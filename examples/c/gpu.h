// The least of Vulkan that an application needs. A failure ends the program.
#pragma once

#include <vulkan/vulkan_core.h>

typedef struct Gpu {
    VkInstance instance;
    VkPhysicalDevice physicalDevice;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
} Gpu;

// A storage buffer that the CPU can read and write.
typedef struct Buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void* mapped;
} Buffer;

// Opens the first device that has Vulkan 1.2.
Gpu openGpu(const VkPhysicalDeviceFeatures* features);
void closeGpu(const Gpu* gpu);

Buffer createBuffer(const Gpu* gpu, VkDeviceSize size);
void destroyBuffer(const Gpu* gpu, const Buffer* buffer);

void beginCommands(const Gpu* gpu);
// Afterwards the CPU sees what the commands wrote.
void submitAndWait(const Gpu* gpu);
