#include "gpu/pool_buffer.h"

#include "base/workers.h"
#include "gpu/buffer_ranges.h"

#include <cstring>

namespace aglow::gpu {
namespace {

// Copying into staging memory is most of what a streamed mesh costs its frame, so threads share it.
constexpr size_t maxPieceBytes = 128U << 10U;
constexpr size_t bytesPerThread = 384U << 10U;

} // namespace

PoolBuffer::PoolBuffer(Device& device, const char* name, size_t itemBytes, Relocate relocate)
    : device_(device), name_(name), itemBytes_(itemBytes), relocate_(relocate),
      capacity_(static_cast<uint32_t>(device.maxBufferBytes(Memory::Rows) / itemBytes)), ranges_(capacity_) {}

void PoolBuffer::reserve(uint64_t count) {
    neededCount_ = std::max(neededCount_, static_cast<uint32_t>(std::min<uint64_t>(count, capacity_)));
}

Range PoolBuffer::allocate(size_t count) {
    requireRoom(count);
    const Range range = allocateOrThrow(ranges_, count, name_, capacity_);
    reserve(range.end());
    return range;
}

void PoolBuffer::release(PoolBlock& block) noexcept {
    const Range range = std::exchange(block, {}).range;
    if (range.count != 0) {
        std::erase_if(queue_, [&](const Piece& piece) { return piece.first - range.first < range.count; });
        ranges_.release(range);
    }
}

void PoolBuffer::send(PoolBlock& block, uint64_t& budget, uvec2 bases) {
    while (!block.unsent.empty() && budget >= itemBytes_) {
        const size_t bytes = std::min<uint64_t>({block.unsent.size(), budget, maxPieceBytes}) / itemBytes_ * itemBytes_;
        const auto first = static_cast<uint32_t>(block.range.end() - block.unsent.size() / itemBytes_);
        queue_.push_back({first, block.unsent.first(bytes), block.owner, bases});
        block.unsent = block.unsent.subspan(bytes);
        budget -= bytes;
    }
    if (block.unsent.empty()) {
        block.owner.reset();
    }
}

// It stays within a storage buffer's reach for as long as it can.
void PoolBuffer::grow(Recorder& recorder) {
    const uint64_t withinStorage = device_.limits.maxStorageBufferRange / itemBytes_;
    const uint64_t limit = neededCount_ <= withinStorage ? withinStorage : capacity_;
    const uint64_t count = std::min(buffer_ ? uint64_t{neededCount_} * 3 / 2 : neededCount_, limit);
    const Buffer grown(device_, name_, count * itemBytes_, Memory::Rows);
    if (buffer_.size() != 0) {
        recorder.copy(buffer_, grown);
    }
    buffer_ = grown;
}

void PoolBuffer::upload(Recorder& recorder) {
    if (!buffer_ || buffer_.size() < neededCount_ * itemBytes_) {
        grow(recorder);
    }
    if (queue_.empty()) {
        return;
    }
    std::vector<Recorder::ByteRange> ranges;
    std::vector<size_t> starts{0};
    for (const Piece& piece : queue_) {
        ranges.push_back({piece.first * itemBytes_, piece.items.size()});
        starts.push_back(starts.back() + piece.items.size());
    }
    const Recorder::Staged staged = recorder.stage(starts.back());
    Workers workers = device_.workers();
    workers.maxThreads = 1 + starts.back() / bytesPerThread;
    workers.forEach(queue_.size(), [&](size_t i) {
        const Piece& piece = queue_[i];
        if (relocate_ != nullptr) {
            relocate_(piece.items, piece.bases, &staged.bytes[starts[i]]);
        } else {
            std::memcpy(&staged.bytes[starts[i]], piece.items.data(), piece.items.size());
        }
    });
    recorder.scatter(staged, buffer_, ranges);
    queue_.clear();
}

} // namespace aglow::gpu
