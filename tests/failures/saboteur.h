// Makes one of Aglow's Vulkan calls or heap allocations fail.
#pragma once

#include <vulkan/vulkan_core.h>

#include <atomic>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

namespace aglow::tests {

enum class Victim { VulkanCall, HeapAllocation };

struct Saboteur {
    /// Spares this many, fails the next, and then spares all.
    void aim(Victim kind, int64_t spared) {
        victim = kind;
        countdown = spared;
    }
    bool strikes(Victim kind) { return victim == kind && countdown-- == 0; }
    bool hasStruck() const { return countdown < 0; }

    Victim victim = Victim::VulkanCall;
    std::atomic<int64_t> countdown = -1;
    VkResult error = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    bool hidesFeatures = false;
    std::set<std::vector<uint32_t>> sharings; ///< The queue families that buffers and images were made for.
    int64_t heapBytes = 0;                    ///< Taken within Aglow, less those given back there.
};

extern Saboteur saboteur;

/// Says for a scope whether this thread runs Aglow's own code.
class Within {
public:
    explicit Within(bool aglow) : before_(std::exchange(isAglow, aglow)) {}
    Within(const Within&) = delete;
    Within& operator=(const Within&) = delete;
    ~Within() { isAglow = before_; }

    static inline thread_local bool isAglow = false;

private:
    bool before_;
};

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL sabotagedInstanceProc(VkInstance instance, const char* name);

} // namespace aglow::tests
