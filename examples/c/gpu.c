#include "gpu.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) require((call) >= VK_SUCCESS, #call " failed")

static void require(bool holds, const char* message) {
    if (!holds) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

// Whether the device offers an extension, or the instance if the device is null.
static bool offers(VkPhysicalDevice device, const char* name) {
    static VkExtensionProperties extensions[1024];
    uint32_t count = sizeof extensions / sizeof extensions[0];
    CHECK(device ? vkEnumerateDeviceExtensionProperties(device, NULL, &count, extensions)
                 : vkEnumerateInstanceExtensionProperties(NULL, &count, extensions));
    for (uint32_t i = 0; i < count; ++i) {
        if (strcmp(extensions[i].extensionName, name) == 0) {
            return true;
        }
    }
    return false;
}

static VkInstance createInstance(void) {
    // The loader lists MoltenVK only for those who ask.
    const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    const bool hasPortability = offers(NULL, portability);
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .flags = hasPortability ? VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR : 0,
                                       .pApplicationInfo = &application,
                                       .enabledExtensionCount = hasPortability ? 1 : 0,
                                       .ppEnabledExtensionNames = &portability};
    VkInstance instance;
    CHECK(vkCreateInstance(&info, NULL, &instance));
    return instance;
}

static VkPhysicalDevice chooseDevice(VkInstance instance) {
    VkPhysicalDevice devices[16];
    uint32_t count = sizeof devices / sizeof devices[0];
    CHECK(vkEnumeratePhysicalDevices(instance, &count, devices));
    for (uint32_t i = 0; i < count; ++i) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion >= VK_API_VERSION_1_2) {
            return devices[i];
        }
    }
    return NULL;
}

static uint32_t computeFamily(VkPhysicalDevice device) {
    VkQueueFamilyProperties families[16];
    uint32_t count = sizeof families / sizeof families[0];
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    uint32_t family = 0;
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) {
        ++family;
    }
    require(family < count, "the device has no compute queue");
    return family;
}

Gpu openGpu(const VkPhysicalDeviceFeatures* features) {
    Gpu gpu = {.instance = createInstance()};
    gpu.physicalDevice = chooseDevice(gpu.instance);
    require(gpu.physicalDevice != NULL, "no device has Vulkan 1.2");

    const char* const subset = "VK_KHR_portability_subset"; // It must be enabled wherever it is offered.
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = computeFamily(gpu.physicalDevice),
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue,
                                       .enabledExtensionCount = offers(gpu.physicalDevice, subset) ? 1 : 0,
                                       .ppEnabledExtensionNames = &subset,
                                       .pEnabledFeatures = features};
    CHECK(vkCreateDevice(gpu.physicalDevice, &device, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, queue.queueFamilyIndex, 0, &gpu.queue);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = queue.queueFamilyIndex};
    CHECK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = gpu.pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(gpu.device, &commands, &gpu.commands));
    return gpu;
}

void closeGpu(const Gpu* gpu) {
    vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    vkDestroyInstance(gpu->instance, NULL);
}

Buffer createBuffer(const Gpu* gpu, VkDeviceSize size) {
    Buffer buffer;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));

    // Vulkan promises that every buffer can have such a type of memory.
    const VkMemoryPropertyFlags flags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
    vkGetPhysicalDeviceMemoryProperties(gpu->physicalDevice, &memory);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (memory.memoryTypes[type].propertyFlags & flags) != flags) {
        ++type;
    }
    const VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
    CHECK(vkAllocateMemory(gpu->device, &allocation, NULL, &buffer.memory));
    CHECK(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
    CHECK(vkMapMemory(gpu->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped));
    return buffer;
}

void destroyBuffer(const Gpu* gpu, const Buffer* buffer) {
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
}

void beginCommands(const Gpu* gpu) {
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    CHECK(vkResetCommandPool(gpu->device, gpu->pool, 0));
    CHECK(vkBeginCommandBuffer(gpu->commands, &begin));
}

void submitAndWait(const Gpu* gpu) {
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier,
                         0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(gpu->commands));
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &gpu->commands};
    CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
}
