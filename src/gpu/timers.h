#pragma once

#include "gpu/owned.h"

#include <vector>

namespace aglow::gpu {

/// One frame's timestamps. A pass lasts from the stamp before it to its own, so the barrier that it needs counts.
class Timers {
public:
    Timers(const Functions& vk, double nanosecondsPerTick) : vk_(vk), nanosecondsPerTick_(nanosecondsPerTick) {}

    /// Ends the pass `name`; null only marks a beginning.
    void stamp(VkCommandBuffer commands, const char* name);

    /// Reads the finished frame, and starts over.
    std::vector<PassTime> collect();

private:
    const Functions& vk_;
    double nanosecondsPerTick_;
    std::vector<Owned<VkQueryPool>> pools_;
    std::vector<const char*> names_;
};

} // namespace aglow::gpu
