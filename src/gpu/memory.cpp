#include "gpu/memory.h"

#include "base/failure.h"

#include <algorithm>
#include <bit>

namespace aglow::gpu {
namespace {

constexpr VkDeviceSize pageBytes = 256;
// A larger request has an allocation of its own. It would take 32 GiB of those to reach 4,096.
constexpr VkDeviceSize maxSharedRequest = 8U << 20U;
// A new block is as large as all others of its kind, within these limits, so a small scene wastes little.
constexpr VkDeviceSize minBlockBytes = 1U << 20U;
constexpr VkDeviceSize maxBlockBytes = 32U << 20U;

// A memory type with any other property is for a special use, and may need a feature.
constexpr VkMemoryPropertyFlags ordinaryProperties =
    VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
    VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

uint32_t pagesFor(VkDeviceSize bytes) {
    return static_cast<uint32_t>((bytes + pageBytes - 1) / pageBytes);
}

} // namespace

// The best type in each heap that can serve, best first.
std::vector<uint32_t> BlockAllocator::memoryTypesFor(const MemoryRequest& request) const {
    const VkMemoryPropertyFlags negotiable = sharesMemoryWithHost_ ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT : 0;
    std::vector<uint32_t> types;
    uint32_t heaps = 0;
    for (const VkMemoryPropertyFlags flags :
         {request.requiredFlags | request.preferredFlags, request.requiredFlags, request.requiredFlags & ~negotiable}) {
        for (uint32_t type = 0; type < memory_.memoryTypeCount; ++type) {
            const auto [properties, heap] = memory_.memoryTypes[type];
            if ((request.requirements.memoryTypeBits >> type & 1U) != 0 && (properties & flags) == flags &&
                (properties & ~ordinaryProperties) == 0 && (heaps >> heap & 1U) == 0) {
                types.push_back(type);
                heaps |= 1U << heap;
            }
        }
    }
    return types;
}

VkResult BlockAllocator::allocate(const MemoryRequest& request, Allocation& allocation) {
    const std::vector<uint32_t> types = memoryTypesFor(request);
    if (types.empty()) {
        throw Failure(ErrorCode::Unsupported, "the device has no suitable memory type");
    }
    const bool isMapped = (request.requiredFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0;
    const bool isShared = request.requirements.size <= maxSharedRequest;
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (auto type = types.begin(); type != types.end() && result == VK_ERROR_OUT_OF_DEVICE_MEMORY; ++type) {
        result = allocateIn({*type, request.isImage, isMapped, isShared}, request.requirements, allocation);
    }
    return result;
}

VkResult BlockAllocator::allocateIn(Kind kind, const VkMemoryRequirements& requirements, Allocation& allocation) {
    VkDeviceSize size = requirements.size;
    if (kind.isShared) {
        VkDeviceSize held = 0;
        for (Block& block : blocks_) {
            if (block.kind == kind && place(block, requirements, allocation)) {
                return VK_SUCCESS;
            }
            held += block.kind == kind ? block.size : 0;
        }
        size = std::clamp(std::bit_ceil(std::max(held, size)), minBlockBytes, maxBlockBytes);
    }
    std::list<Block> added; // It joins the others once nothing can fail.
    Block& block = added.emplace_back(Block{kind, size, RangeAllocator(pagesFor(size))});
    const VkResult result = open(block);
    if (result == VK_SUCCESS) {
        place(block, requirements, allocation);
        blocks_.splice(blocks_.end(), added);
    }
    return result;
}

VkResult BlockAllocator::open(Block& block) const {
    const VkMemoryAllocateFlagsInfo addressed{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = vk_.rayQuery && !block.kind.isImage ? &addressed : nullptr,
                                    .allocationSize = block.size,
                                    .memoryTypeIndex = block.kind.memoryType};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    if (const VkResult result = vk_.AllocateMemory(vk_.device, &info, vk_.callbacks, &memory); result != VK_SUCCESS) {
        return result;
    }
    block.memory = {vk_, memory, vk_.FreeMemory};
    return block.kind.isMapped ? vk_.MapMemory(vk_.device, memory, 0, VK_WHOLE_SIZE, 0, &block.mapped) : VK_SUCCESS;
}

bool BlockAllocator::place(Block& block, const VkMemoryRequirements& requirements, Allocation& allocation) {
    const std::optional<Range> range =
        block.pages.allocate(pagesFor(requirements.size), pagesFor(requirements.alignment));
    if (!range) {
        return false;
    }
    try {
        block.pageCounts.emplace(range->first, range->count);
    } catch (...) {
        block.pages.release(*range);
        throw;
    }
    block.usedBytes += range->count * pageBytes;
    const VkDeviceSize offset = range->first * pageBytes;
    allocation = {*block.memory, offset,
                  block.mapped != nullptr ? static_cast<std::byte*>(block.mapped) + offset : nullptr, &block};
    return true;
}

void BlockAllocator::free(const Allocation& allocation) noexcept {
    Block& block = *static_cast<Block*>(allocation.user);
    const auto pages = block.pageCounts.extract(static_cast<uint32_t>(allocation.offset / pageBytes));
    block.pages.release({pages.key(), pages.mapped()});
    block.usedBytes -= pages.mapped() * pageBytes;
    if (block.pageCounts.empty()) {
        blocks_.remove_if([freed = &block](const Block& each) { return &each == freed; });
    }
}

uint64_t BlockAllocator::unusedBytes() const {
    uint64_t bytes = 0;
    for (const Block& block : blocks_) {
        bytes += block.kind.isShared ? block.size - block.usedBytes : 0;
    }
    return bytes;
}

} // namespace aglow::gpu
