#pragma once

#include "gpu/recorder.h"
#include "scene/ranges.h"

#include <algorithm>
#include <span>
#include <vector>

namespace aglow::scene {

/// An array that is edited on the CPU and mirrored on the GPU. Use either `add` and `release`, or `assign` and `set`.
template <typename T>
class Stream {
public:
    Stream(gpu::Device& device, const char* name)
        : device_(device), name_(name),
          capacity_(static_cast<uint32_t>(device.limits.maxStorageBufferRange / sizeof(T))), ranges_(capacity_) {}

    void requireRoom(size_t count) const { device_.requireBufferFits(name_, count * sizeof(T)); }

    /// Room for `count` items, which the caller fills through `edit`.
    Range add(size_t count) {
        requireRoom(count);
        const std::optional<Range> range = ranges_.allocate(static_cast<uint32_t>(count));
        if (!range) {
            throw Failure(ErrorCode::LimitExceeded, std::string(name_) + " is full: this device's buffers hold " +
                                                        std::to_string(capacity_) + " of them");
        }
        items_.resize(std::max<size_t>(items_.size(), range->end()));
        return *range;
    }

    void release(Range& range) { ranges_.release(std::exchange(range, {})); }

    void assign(std::vector<T> items) {
        requireRoom(items.size());
        items_ = std::move(items);
        edited_ = {{0, static_cast<uint32_t>(items_.size())}};
    }

    void set(uint32_t index, const T& item) {
        requireRoom(index + 1);
        items_.resize(std::max<size_t>(items_.size(), index + 1));
        edit({index, 1})[0] = item;
    }

    std::span<T> edit(Range range) {
        if (!edited_.empty() && edited_.back().end() == range.first) {
            edited_.back().count += range.count;
        } else {
            edited_.push_back(range);
        }
        return std::span(items_).subspan(range.first, range.count);
    }

    std::span<const T> items() const { return items_; }
    const gpu::Buffer& buffer() const { return buffer_; }

    void upload(gpu::Recorder& recorder) {
        if (!buffer_ || buffer_.size() < items().size_bytes()) {
            const size_t room = buffer_ ? std::min<size_t>(items_.size() * 3 / 2, capacity_) : items_.size();
            buffer_ = gpu::Buffer(device_, name_, room * sizeof(T));
            edited_ = {{0, static_cast<uint32_t>(items_.size())}};
        }
        std::ranges::sort(edited_, {}, &Range::first);
        for (auto next = edited_.begin(); next != edited_.end();) {
            const uint32_t first = next->first;
            uint32_t end = first;
            for (; next != edited_.end() && next->first <= end + mergedGap; ++next) {
                end = std::max(end, next->end());
            }
            recorder.upload(buffer_, std::as_bytes(items().subspan(first, end - first)), first * sizeof(T));
        }
        edited_.clear();
    }

private:
    // Sending this much again is cheaper than another transfer.
    static constexpr uint32_t mergedGap = 65536 / sizeof(T);

    gpu::Device& device_;
    const char* name_;
    uint32_t capacity_;
    RangeAllocator ranges_;
    std::vector<T> items_;
    std::vector<Range> edited_;
    gpu::Buffer buffer_;
};

} // namespace aglow::scene
