#pragma once

#include "gpu/owned.h"

#include <vector>

namespace aglow::gpu {

/// One frame's timestamps. The time between two of them goes to the first pass there, and any others get 0.
class Timers {
public:
    Timers(const Functions& vk, double nanosecondsPerTick) : vk_(vk), nanosecondsPerTick_(nanosecondsPerTick) {}

    void stamp(VkCommandBuffer commands);
    void add(const char* name) { passes_.push_back({name, stampCount_}); } ///< It must follow a stamp.

    /// Reads the finished frame, and starts over.
    std::vector<PassTime> collect();

private:
    struct TimedPass {
        const char* name;
        uint32_t nextStamp;
    };

    const Functions& vk_;
    double nanosecondsPerTick_;
    std::vector<Owned<VkQueryPool>> pools_;
    std::vector<TimedPass> passes_;
    uint32_t stampCount_ = 0;
};

} // namespace aglow::gpu
