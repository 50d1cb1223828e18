#pragma once

#include "base/range_allocator.h"
#include "gpu/recorder.h"

namespace aglow::gpu {

/// A range of a PoolBuffer, and what has yet to be sent to it.
struct PoolBlock {
    Range range;
    std::span<const std::byte> unsent{};
    std::shared_ptr<const void> owner{}; ///< Of those bytes.

    bool isResident() const { return unsent.empty(); }
};

/// Arrays of many owners in one buffer of Memory::Rows. Nothing of them stays on the CPU once they are sent.
class PoolBuffer {
public:
    /// Copies items while it adds `bases` to the indices that they hold, which were relative to their own block.
    using Relocate = void (*)(std::span<const std::byte> items, uvec2 bases, std::byte* target);

    /// `itemBytes` is a multiple of 16. Without `relocate`, items are copied as they are.
    PoolBuffer(Device& device, const char* name, size_t itemBytes, Relocate relocate = nullptr);

    uint32_t capacity() const { return capacity_; }
    void requireRoom(size_t count) const { device_.requireBufferFits(name_, count * itemBytes_, Memory::Rows); }
    void reserve(uint64_t count); ///< The next `upload` makes the buffer at least so large, as far as it can.

    Range allocate(size_t count);
    template <typename T>
    PoolBlock add(const std::shared_ptr<const void>& owner, const std::vector<T>& items) {
        return {allocate(items.size()), std::as_bytes(std::span(items)), items.empty() ? nullptr : owner};
    }
    void release(PoolBlock& block) noexcept;

    /// Queues as much of a block for the next `upload` as `budget` has bytes for, and takes them from it.
    void send(PoolBlock& block, uint64_t& budget, uvec2 bases = uvec2(0));
    bool hasQueue() const { return !queue_.empty(); }
    void upload(Recorder& recorder);

    /// Whether a storage buffer would not reach all of it, so that shaders must read it as a texel buffer.
    bool needsTexels() const { return buffer_.size() > device_.limits.maxStorageBufferRange; }
    const Buffer& buffer() const { return buffer_; }
    Buffer& buffer() { return buffer_; }

private:
    struct Piece {
        uint32_t first = 0;
        std::span<const std::byte> items;
        std::shared_ptr<const void> owner;
        uvec2 bases{0};
    };

    void grow(Recorder& recorder);

    Device& device_;
    const char* name_;
    size_t itemBytes_;
    Relocate relocate_;
    uint32_t capacity_;
    uint32_t neededCount_ = 0; // The end of the highest range so far.
    RangeAllocator ranges_;
    std::vector<Piece> queue_;
    Buffer buffer_;
};

/// A PoolBuffer::Relocate from a function that relocates one item.
template <typename T, T (*Relocated)(T, uvec2)>
void relocateEach(std::span<const std::byte> items, uvec2 bases, std::byte* target) {
    const std::span source(reinterpret_cast<const T*>(items.data()), items.size() / sizeof(T));
    std::ranges::transform(source, reinterpret_cast<T*>(target), [&](const T& item) { return Relocated(item, bases); });
}

} // namespace aglow::gpu
