#pragma once

#include "base/range_allocator.h"
#include "gpu/buffer_ranges.h"
#include "gpu/recorder.h"

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

namespace aglow::gpu {

/// An array that is edited on the CPU and mirrored on the GPU. Use either `add` and `release`, or `assign` and `set`.
template <typename T>
class MirroredBuffer {
public:
    MirroredBuffer(Device& device, const char* name)
        : device_(device), name_(name),
          capacity_(static_cast<uint32_t>(device.limits.maxStorageBufferRange / sizeof(T))), ranges_(capacity_) {}

    size_t capacity() const { return capacity_; }
    void requireRoom(size_t count) const { device_.requireBufferFits(name_, count * sizeof(T)); }

    /// Room for `count` items, which the caller fills. Its first `edit` cannot fail.
    Range add(size_t count) {
        requireRoom(count);
        const Range range = allocateOrThrow(ranges_, count, name_, capacity_);
        try {
            reserve(range.end());
        } catch (...) {
            ranges_.release(range);
            throw;
        }
        return range;
    }

    /// Makes sure that one `set` below `count` cannot fail.
    void reserve(size_t count) {
        requireRoom(count);
        edited_.reserve(std::bit_ceil(edited_.size() + 1));
        items_.resize(std::max(items_.size(), count));
    }

    /// So many items then fit without either copy being allocated again.
    void leaveRoomFor(size_t count) {
        minRoom_ = std::min<size_t>(count, capacity_);
        items_.reserve(minRoom_);
    }

    void release(Range& range) { ranges_.release(std::exchange(range, {})); }

    void assign(std::vector<T> items) {
        requireRoom(items.size());
        edited_ = {{0, static_cast<uint32_t>(items.size())}};
        items_ = std::move(items);
    }

    void set(uint32_t index, const T& item) {
        if (index >= items_.size()) {
            reserve(index + 1);
        }
        edit({index, 1})[0] = item;
    }

    std::span<T> edit(Range range) {
        if (!edited_.empty() && edited_.back().end() == range.first) {
            edited_.back().count += range.count;
        } else if (range.count != 0) {
            edited_.push_back(range);
        }
        return fill(range);
    }

    /// For a range that has been edited since the last upload.
    std::span<T> fill(Range range) { return std::span(items_).subspan(range.first, range.count); }

    std::span<const T> items() const { return items_; }
    const Buffer& buffer() const { return buffer_; }
    Buffer& buffer() { return buffer_; } ///< For a pass that writes what the CPU does not edit again.

    void upload(Recorder& recorder) {
        if (!buffer_ || buffer_.size() < items().size_bytes()) {
            grow(recorder);
        }
        std::ranges::sort(edited_, {}, &Range::first);
        std::vector<Recorder::ByteRange> ranges;
        size_t byteCount = 0;
        for (auto next = edited_.begin(); next != edited_.end();) {
            const uint32_t first = next->first;
            uint32_t end = first;
            for (; next != edited_.end() && next->first <= end + maxGapBytes / sizeof(T); ++next) {
                end = std::max(end, next->end());
            }
            byteCount += ranges.emplace_back(Recorder::ByteRange{first * sizeof(T), (end - first) * sizeof(T)}).size;
        }
        const std::span<const std::byte> bytes = std::as_bytes(items());
        if (ranges.size() == 1) {
            recorder.upload(buffer_, bytes.subspan(ranges[0].offset, ranges[0].size), ranges[0].offset);
        } else if (byteCount != 0) {
            std::erase_if(ranges, [](const Recorder::ByteRange& range) { return range.size == 0; });
            const Recorder::Staged staged = recorder.stage(byteCount);
            for (std::byte* to = staged.bytes.data(); const Recorder::ByteRange& range : ranges) {
                to = std::copy_n(&bytes[range.offset], range.size, to);
            }
            recorder.scatter(staged, buffer_, ranges);
        }
        edited_.clear();
    }

private:
    static constexpr size_t maxGapBytes = 4096; // Sending such a gap again is cheaper than another transfer.

    void grow(Recorder& recorder) {
        const size_t room = buffer_ ? std::min<size_t>(items_.size() * 3 / 2, capacity_) : items_.size();
        const Buffer grown = recorder.clearedBuffer(name_, std::max(room, minRoom_) * sizeof(T));
        if (buffer_.size() != 0) {
            recorder.copy(buffer_, grown);
        }
        buffer_ = grown;
    }

    Device& device_;
    const char* name_;
    uint32_t capacity_;
    size_t minRoom_ = 0;
    RangeAllocator ranges_;
    std::vector<T> items_;
    std::vector<Range> edited_;
    Buffer buffer_;
};

} // namespace aglow::gpu
