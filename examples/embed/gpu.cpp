#include "gpu.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

// Whether one of Vulkan's two functions that list extensions finds this one.
template <typename Enumerate, typename... Device>
bool offers(std::string_view extension, Enumerate enumerate, Device... device) {
    uint32_t count = 0;
    check(enumerate(device..., nullptr, &count, nullptr));
    std::vector<VkExtensionProperties> all(count);
    check(enumerate(device..., nullptr, &count, all.data()));
    return std::ranges::any_of(all, [&](const VkExtensionProperties& one) { return one.extensionName == extension; });
}

} // namespace

void fail(const char* why) {
    (void)std::fprintf(stderr, "embed: %s\n", why);
    std::_Exit(1);
}

void check(VkResult result) {
    if (result < VK_SUCCESS) {
        fail(("Vulkan error " + std::to_string(result)).c_str());
    }
}

void Image::changeLayout(VkCommandBuffer commands, VkImageLayout wanted) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                       .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                       .oldLayout = layout,
                                       .newLayout = wanted,
                                       .image = handle,
                                       .subresourceRange = {aspect, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &barrier);
    layout = wanted;
}

// The first device and its first queue, which can draw on any that has a display.
Gpu::Gpu(const VkPhysicalDeviceFeatures& features) {
    check(volkInitialize());
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instanceInfo{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application};
    // MoltenVK serves only a program that enables both extensions for portability.
    const char* enumeration = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    const char* subset = "VK_KHR_portability_subset";
    if (offers(enumeration, vkEnumerateInstanceExtensionProperties)) {
        instanceInfo.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        instanceInfo.enabledExtensionCount = 1;
        instanceInfo.ppEnabledExtensionNames = &enumeration;
    }
    check(vkCreateInstance(&instanceInfo, nullptr, &instance));
    volkLoadInstance(instance);
    uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(instance, &count, &physicalDevice));
    if (count == 0) {
        fail("there is no Vulkan device");
    }

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkPhysicalDeviceDynamicRenderingFeatures rendering{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, nullptr, VK_TRUE};
    const bool isSubset = offers(subset, vkEnumerateDeviceExtensionProperties, physicalDevice);
    const VkDeviceCreateInfo deviceInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                        .pNext = &rendering,
                                        .queueCreateInfoCount = 1,
                                        .pQueueCreateInfos = &queue,
                                        .enabledExtensionCount = isSubset ? 1U : 0U,
                                        .ppEnabledExtensionNames = &subset,
                                        .pEnabledFeatures = &features};
    check(vkCreateDevice(physicalDevice, &deviceInfo, nullptr, &device));
    volkLoadDevice(device);
    vkGetDeviceQueue(device, 0, 0, &queue_);

    const VkCommandBufferAllocateInfo commands{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                                                                   {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT}),
                                               .commandBufferCount = framesInFlight};
    check(vkAllocateCommandBuffers(device, &commands, commands_.data()));
    for (VkFence& fence : finished_) {
        fence = make(vkCreateFence, vkDestroyFence,
                     {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT});
    }
}

Gpu::~Gpu() {
    for (; !cleanUps.empty(); cleanUps.pop_back()) {
        cleanUps.back()();
    }
    vkDestroyDevice(device, nullptr);
    vkDestroyInstance(instance, nullptr);
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& requirements, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physicalDevice, &memory);
    uint32_t type = 0;
    while ((requirements.memoryTypeBits >> type & 1U) == 0 ||
           (memory.memoryTypes[type].propertyFlags & flags) != flags) {
        ++type;
    }
    return make(vkAllocateMemory, vkFreeMemory,
                {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, requirements.size, type});
}

Buffer Gpu::buffer(VkDeviceSize bytes, VkBufferUsageFlags usage) {
    Buffer made{make(vkCreateBuffer, vkDestroyBuffer,
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage})};
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(device, made.handle, &requirements);
    VkDeviceMemory memory =
        allocate(requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device, made.handle, memory, 0));
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &made.mapped));
    return made;
}

Image Gpu::image(VkExtent2D size, VkFormat format, VkImageUsageFlags usage, VkImageViewType type) {
    Image made{.aspect = format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
               .size = size};
    made.handle = make(vkCreateImage, vkDestroyImage,
                       {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                        .imageType = VK_IMAGE_TYPE_2D,
                        .format = format,
                        .extent = {size.width, size.height, 1},
                        .mipLevels = 1,
                        .arrayLayers = 1,
                        .samples = VK_SAMPLE_COUNT_1_BIT,
                        .usage = usage | VK_IMAGE_USAGE_SAMPLED_BIT});
    VkMemoryRequirements requirements{};
    vkGetImageMemoryRequirements(device, made.handle, &requirements);
    check(vkBindImageMemory(device, made.handle, allocate(requirements, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    made.view = make(vkCreateImageView, vkDestroyImageView,
                     {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                      .image = made.handle,
                      .viewType = type,
                      .format = format,
                      .subresourceRange = {made.aspect, 0, 1, 0, 1}});
    return made;
}

VkCommandBuffer Gpu::beginFrame() {
    slot_ = (slot_ + 1) % framesInFlight;
    check(vkWaitForFences(device, 1, &finished_[slot_], VK_TRUE, UINT64_MAX));
    check(vkResetFences(device, 1, &finished_[slot_]));
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands_[slot_], &begin));
    return commands_[slot_];
}

void Gpu::submitFrame() {
    check(vkEndCommandBuffer(commands_[slot_]));
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_[slot_]};
    check(vkQueueSubmit(queue_, 1, &submit, finished_[slot_]));
}
