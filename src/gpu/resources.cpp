#include "gpu/resources.h"

#include "gpu/device.h"

#include <algorithm>

namespace aglow::gpu {
namespace {

constexpr VkDeviceSize smallestBuffer = 256;

template <typename CreateInfo>
CreateInfo sharedAmongQueues(const Device& device, CreateInfo info) {
    if (const std::vector<uint32_t>& families = device.options.queueFamilies; families.size() > 1) {
        info.sharingMode = VK_SHARING_MODE_CONCURRENT;
        info.queueFamilyIndexCount = static_cast<uint32_t>(families.size());
        info.pQueueFamilyIndices = families.data();
    }
    return info;
}

bool isMapped(Memory kind) {
    return kind == Memory::Upload || kind == Memory::Readback;
}

} // namespace

Resource::Resource(Device& owner, const char* label) : serial(++owner.resourcesMade), device(owner), name(label) {}

Resource::~Resource() {
    structure = {};
    rows = {};
    view = {};
    secondView = {};
    image = {};
    buffer = {};
    if (allocatedBytes != 0) {
        device.allocator.free(allocation);
        device.bytesHeldBy(name) -= allocatedBytes;
    }
}

void Resource::allocate(const VkMemoryRequirements& requirements, Memory kind) {
    constexpr VkMemoryPropertyFlags visible =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    const MemoryRequest request{.requirements = requirements,
                                .requiredFlags = isMapped(kind) ? visible : local,
                                .preferredFlags = kind == Memory::Readback ? cached : 0,
                                .isImage = *image != VK_NULL_HANDLE,
                                .name = name};
    const std::string action = std::string("allocate ") + name;
    if (requirements.size > device.capabilities.maxAllocationBytes) {
        throw Failure(ErrorCode::OutOfMemory, "could not " + action + ": this device allocates at most " +
                                                  std::to_string(device.capabilities.maxAllocationBytes >> 20U) +
                                                  " MiB of memory at once");
    }
    uint64_t& held = device.bytesHeldBy(name);
    check(device.allocator.allocate(request, allocation), action);
    held += allocatedBytes = requirements.size;
    require(!isMapped(kind) || allocation.mapped != nullptr, "the Allocator must map host-visible memory");
}

Buffer::Buffer(Device& device, const char* name, VkDeviceSize bytes, Memory kind)
    : resource_(std::make_shared<Resource>(device, name)), size_(bytes) {
    const Functions& vk = device.vk;
    const std::string action = std::string("create ") + name;
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const bool isBound = kind == Memory::Gpu || kind == Memory::Rows;
    if (isBound) {
        device.requireBufferFits(name, bytes, kind);
        usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    }
    if (kind == Memory::Rows) {
        usage |= VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    }
    if (vk.rayQuery && !isMapped(kind)) {
        usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 (isBound ? VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR
                          : VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
    }
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = std::max(bytes, smallestBuffer), .usage = usage};
    resource_->buffer = {vk, vk.CreateBuffer, vk.DestroyBuffer, sharedAmongQueues(device, info), action};

    VkMemoryRequirements requirements{};
    vk.GetBufferMemoryRequirements(vk.device, handle(), &requirements);
    requirements.alignment = std::max(requirements.alignment, bufferAlignment);
    resource_->allocate(requirements, kind);
    check(vk.BindBufferMemory(vk.device, handle(), resource_->allocation.memory, resource_->allocation.offset), action);

    if (kind == Memory::Rows) {
        resource_->boundBytes = std::min<VkDeviceSize>(info.size, device.limits.maxStorageBufferRange);
        const VkBufferViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                          .buffer = handle(),
                                          .format = VK_FORMAT_R32G32B32A32_UINT,
                                          .range = std::min(info.size, device.maxTexelBufferBytes())};
        resource_->rows = {vk, vk.CreateBufferView, vk.DestroyBufferView, view, action};
    }
}

VkDeviceAddress Buffer::address() const {
    const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle()};
    return resource_->device.vk.GetBufferDeviceAddress(resource_->device.vk.device, &info);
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
    const bool hasSecondView = shape.secondFormat != VK_FORMAT_UNDEFINED;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .flags = hasSecondView ? VkImageCreateFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT} : 0,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = shape.format,
                                 .extent = {shape.width, shape.height, 1},
                                 .mipLevels = shape.levels,
                                 .arrayLayers = std::max(shape.layers, 1U),
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage};
    resource_->image = {vk, vk.CreateImage, vk.DestroyImage, sharedAmongQueues(device, info), action};
    resource_->needsLayout = true;

    VkMemoryRequirements requirements{};
    vk.GetImageMemoryRequirements(vk.device, handle(), &requirements);
    resource_->allocate(requirements, Memory::Gpu);
    check(vk.BindImageMemory(vk.device, handle(), resource_->allocation.memory, resource_->allocation.offset), action);

    VkImageViewCreateInfo viewInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = handle(),
                                   .viewType = shape.layers == 0 ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                   .format = shape.format,
                                   .subresourceRange = wholeImage};
    resource_->view = {vk, vk.CreateImageView, vk.DestroyImageView, viewInfo, action};
    if (hasSecondView) {
        viewInfo.format = shape.secondFormat;
        resource_->secondView = {vk, vk.CreateImageView, vk.DestroyImageView, viewInfo, action};
    }
}

} // namespace aglow::gpu
