#include "base/range_allocator.h"

#include "base/math.h"

namespace aglow {

std::optional<Range> RangeAllocator::allocate(uint32_t count, uint32_t alignment) {
    if (count == 0) {
        return Range{};
    }
    for (const auto& gap : free_) {
        const auto [gapFirst, gapEnd] = gap; // Copies, which outlive the entry.
        const uint32_t first = roundUp(gapFirst, alignment);
        if (first <= gapEnd && count <= gapEnd - first) {
            if (first + count < gapEnd) {
                free_[first + count] = gapEnd;
            }
            if (first > gapFirst) {
                free_[gapFirst] = first;
            } else {
                free_.erase(gapFirst);
            }
            return Range{first, count};
        }
    }
    return std::nullopt;
}

void RangeAllocator::release(Range range) noexcept {
    if (range.count == 0) {
        return;
    }
    auto gap = free_.end();
    try {
        gap = free_.emplace(range.first, range.end()).first;
    } catch (const std::bad_alloc&) {
        return; // Losing the range is better than a removal that stops halfway.
    }
    if (const auto after = std::next(gap); after != free_.end() && after->first == gap->second) {
        gap->second = after->second;
        free_.erase(after);
    }
    if (gap != free_.begin() && std::prev(gap)->second == gap->first) {
        std::prev(gap)->second = gap->second;
        free_.erase(gap);
    }
}

} // namespace aglow
