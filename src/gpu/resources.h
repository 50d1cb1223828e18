#pragma once

#include "gpu/owned.h"

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace aglow::gpu {

class Device;

/// Of every buffer's address. It is the most that a device may ask of an acceleration structure's inputs or scratch.
constexpr VkDeviceSize bufferAlignment = 256;

/// Of the offset at which a storage buffer is bound. It is the most that a device may ask for.
constexpr VkDeviceSize bindingAlignment = 256;

enum class Memory {
    Gpu,
    /// On the GPU too, in rows of 16 bytes. It can be bound as a storage buffer and as a texel buffer, each of which
    /// reaches as far as the device allows. On some devices the second reaches much further.
    Rows,
    Upload,
    Readback,
    AccelerationStructure,
};

/// What a Buffer, an Image or a query holds. Each frame that uses it shares it, so it outlives its holder as needed.
struct Resource {
    Resource(Device& owner, const char* label);
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    ~Resource();

    void allocate(const VkMemoryRequirements& requirements, Memory kind);

    // Recording a pass reads only these, usually with cold caches, so they share a cache line.
    uint64_t serial; ///< From 1. Unlike a handle, it is never used again.
    uint64_t heldInFrame = 0;
    uint64_t readInEpoch = 0;
    uint64_t writtenInEpoch = 0;
    bool needsLayout = false;

    Device& device;
    const char* name;
    VkDeviceSize allocatedBytes = 0;
    Allocation allocation;
    Owned<VkBuffer> buffer;
    VkDeviceSize boundBytes = VK_WHOLE_SIZE;
    Owned<VkBufferView> rows;
    Owned<VkImage> image;
    Owned<VkImageView> view, secondView;
    Owned<VkAccelerationStructureKHR> structure;
    Owned<VkQueryPool> queries;
    std::vector<std::shared_ptr<Resource>> parts; ///< The BLASes that a TLAS points at.
};

class Buffer {
public:
    Buffer() = default;
    /// `name` is a literal such as "scene.nodes". An empty buffer gets a few bytes, so that it can be bound.
    Buffer(Device& device, const char* name, VkDeviceSize bytes, Memory kind = Memory::Gpu);

    /// Makes it anew if it is missing or smaller, and then its contents are lost.
    void growTo(Device& device, const char* name, VkDeviceSize bytes) {
        if (!resource_ || size_ < bytes) {
            *this = Buffer(device, name, bytes);
        }
    }

    explicit operator bool() const { return resource_ != nullptr; }
    VkBuffer handle() const { return *resource_->buffer; }
    VkDeviceSize size() const { return size_; }
    VkDeviceAddress address() const; ///< Only with ray queries.
    const std::shared_ptr<Resource>& resource() const { return resource_; }

    /// The contents of an upload or readback buffer.
    template <typename T>
    std::span<T> mapped() const {
        return {static_cast<T*>(resource_->allocation.mapped), static_cast<size_t>(size_) / sizeof(T)};
    }

private:
    std::shared_ptr<Resource> resource_;
    VkDeviceSize size_ = 0;
};

struct ImageShape {
    VkFormat format = VK_FORMAT_UNDEFINED;
    uint32_t width = 1, height = 1;
    uint32_t layers = 0; ///< 0 makes a plain image, more an array.
    uint32_t levels = 1;
    bool storage = true;
    VkFormat secondFormat = VK_FORMAT_UNDEFINED; ///< For a second view, which reads the same bytes in another way.
};

/// A colour image that is in the GENERAL layout from its first use on.
class Image {
public:
    Image() = default;
    Image(Device& device, const char* name, const ImageShape& shape);

    explicit operator bool() const { return resource_ != nullptr; }
    VkImage handle() const { return *resource_->image; }
    VkImageView view() const { return *resource_->view; }
    const ImageShape& shape() const { return shape_; }
    const std::shared_ptr<Resource>& resource() const { return resource_; }

private:
    std::shared_ptr<Resource> resource_;
    ImageShape shape_;
};

constexpr VkImageSubresourceRange wholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0,
                                             VK_REMAINING_ARRAY_LAYERS};

} // namespace aglow::gpu
