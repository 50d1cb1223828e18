#pragma once

#include "base/failure.h"
#include "base/range_allocator.h"

#include <string>

namespace aglow::gpu {

/// Room for `count` items in the buffer of this name and capacity. Throws an error that names it if it is full.
inline Range allocateOrThrow(RangeAllocator& ranges, size_t count, const char* name, size_t capacity) {
    const std::optional<Range> range = ranges.allocate(static_cast<uint32_t>(count));
    if (!range) {
        throw Failure(ErrorCode::LimitExceeded, std::string(name) + " is full: this device's buffers hold " +
                                                    std::to_string(capacity) + " of them; use fewer or simpler meshes");
    }
    return *range;
}

} // namespace aglow::gpu
