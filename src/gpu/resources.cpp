#include "gpu/resources.h"

#include "gpu/device.h"

#include <algorithm>

namespace aglow::gpu {
namespace {

constexpr VkDeviceSize smallestBuffer = 256;

uint32_t memoryTypeFor(const VkPhysicalDeviceMemoryProperties& memory, uint32_t allowed, Memory kind) {
    constexpr VkMemoryPropertyFlags visible =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const VkMemoryPropertyFlags needed = kind == Memory::Gpu ? local : visible;
    const VkMemoryPropertyFlags best = kind == Memory::Readback ? needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : needed;
    for (const VkMemoryPropertyFlags flags : {best, needed}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((allowed >> type & 1U) != 0 && (memory.memoryTypes[type].propertyFlags & flags) == flags) {
                return type;
            }
        }
    }
    throw Failure(ErrorCode::Unsupported, "the device has no suitable memory type");
}

} // namespace

Resource::~Resource() {
    if (allocatedBytes != 0) {
        device.bytesHeldBy(name) -= allocatedBytes;
    }
}

void Resource::allocate(const VkMemoryRequirements& requirements, Memory kind) {
    const Functions& vk = device.vk;
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = requirements.size,
                                    .memoryTypeIndex = memoryTypeFor(device.memory, requirements.memoryTypeBits, kind)};
    memory = {vk.device, vk.AllocateMemory, vk.FreeMemory, info, std::string("allocate ") + name};
    device.bytesHeldBy(name) += requirements.size;
    allocatedBytes = requirements.size;
}

Buffer::Buffer(Device& device, const char* name, VkDeviceSize bytes, Memory kind)
    : resource_(std::make_shared<Resource>(device, name)), size_(bytes) {
    const Functions& vk = device.vk;
    const std::string action = std::string("create ") + name;
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    if (kind == Memory::Gpu) {
        device.requireBufferFits(name, bytes);
        usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    }
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = std::max(bytes, smallestBuffer), .usage = usage};
    resource_->buffer = {vk.device, vk.CreateBuffer, vk.DestroyBuffer, info, action};

    VkMemoryRequirements requirements{};
    vk.GetBufferMemoryRequirements(vk.device, handle(), &requirements);
    resource_->allocate(requirements, kind);
    check(vk.BindBufferMemory(vk.device, handle(), *resource_->memory, 0), action);
    if (kind != Memory::Gpu) {
        check(vk.MapMemory(vk.device, *resource_->memory, 0, VK_WHOLE_SIZE, 0, &mapped_), action);
    }
}

Image::Image(Device& device, const char* name, const ImageShape& shape)
    : resource_(std::make_shared<Resource>(device, name)), shape_(shape) {
    const Functions& vk = device.vk;
    const std::string action = std::string("create ") + name;
    if (std::max(shape.width, shape.height) > device.limits.maxImageDimension2D) {
        throw Failure(ErrorCode::LimitExceeded, std::string(name) + " would be larger than this device's " +
                                                    std::to_string(device.limits.maxImageDimension2D) + " pixels");
    }
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    if (shape.storage) {
        usage |= VK_IMAGE_USAGE_STORAGE_BIT;
    }
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = shape.format,
                                 .extent = {shape.width, shape.height, 1},
                                 .mipLevels = shape.levels,
                                 .arrayLayers = std::max(shape.layers, 1U),
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage};
    resource_->image = {vk.device, vk.CreateImage, vk.DestroyImage, info, action};
    resource_->needsLayout = true;

    VkMemoryRequirements requirements{};
    vk.GetImageMemoryRequirements(vk.device, handle(), &requirements);
    resource_->allocate(requirements, Memory::Gpu);
    check(vk.BindImageMemory(vk.device, handle(), *resource_->memory, 0), action);

    const VkImageViewCreateInfo viewInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = handle(),
                                         .viewType =
                                             shape.layers == 0 ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                         .format = shape.format,
                                         .subresourceRange = wholeImage};
    resource_->view = {vk.device, vk.CreateImageView, vk.DestroyImageView, viewInfo, action};
}

} // namespace aglow::gpu
