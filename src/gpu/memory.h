#pragma once

#include "base/range_allocator.h"
#include "gpu/owned.h"

#include <list>

namespace aglow::gpu {

/// Device memory for an application that brings no Allocator. A device may allow as few as 4,096 allocations, so small
/// requests share blocks. A block is freed as soon as it is empty.
class BlockAllocator {
public:
    /// With `sharesMemoryWithHost`, the host's memory serves once the device's own heap is full. On an integrated GPU
    /// that heap may be small, and the rest is hardly slower.
    BlockAllocator(const Functions& vk, const VkPhysicalDeviceMemoryProperties& memory, bool sharesMemoryWithHost)
        : vk_(vk), memory_(memory), sharesMemoryWithHost_(sharesMemoryWithHost) {}

    VkResult allocate(const MemoryRequest& request, Allocation& allocation);
    void free(const Allocation& allocation) noexcept;

    uint64_t unusedBytes() const; ///< In its blocks.

private:
    // Buffers and images never share a block, which satisfies any bufferImageGranularity.
    struct Kind {
        uint32_t memoryType = 0;
        bool isImage = false;
        bool isMapped = false;
        bool isShared = false; // Or else the block is one large request's own.
        bool operator==(const Kind&) const = default;
    };

    struct Block {
        Kind kind;
        VkDeviceSize size = 0;
        RangeAllocator pages;
        std::map<uint32_t, uint32_t> pageCounts{}; // Of its allocations, by their first pages.
        VkDeviceSize usedBytes = 0;
        Owned<VkDeviceMemory> memory{};
        void* mapped = nullptr;
    };

    std::vector<uint32_t> memoryTypesFor(const MemoryRequest& request) const;
    VkResult allocateIn(Kind kind, const VkMemoryRequirements& requirements, Allocation& allocation);
    VkResult open(Block& block) const;
    static bool place(Block& block, const VkMemoryRequirements& requirements, Allocation& allocation);

    const Functions& vk_;
    const VkPhysicalDeviceMemoryProperties& memory_;
    bool sharesMemoryWithHost_;
    std::list<Block> blocks_; // An Allocation's `user` points to its block.
};

} // namespace aglow::gpu
