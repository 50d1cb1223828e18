#include "gpu/timers.h"

#include <algorithm>

namespace aglow::gpu {
namespace {
constexpr uint32_t stampsPerPool = 64;
}

void Timers::stamp(VkCommandBuffer commands) {
    const size_t pool = stampCount_ / stampsPerPool;
    const uint32_t query = stampCount_ % stampsPerPool;
    if (pool == pools_.size()) {
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = stampsPerPool};
        pools_.emplace_back(vk_, vk_.CreateQueryPool, vk_.DestroyQueryPool, info, "create a query pool");
    }
    ++stampCount_;
    if (query == 0) {
        vk_.CmdResetQueryPool(commands, *pools_[pool], 0, stampsPerPool);
    }
    vk_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *pools_[pool], query);
}

std::vector<PassTime> Timers::collect() {
    const std::vector<TimedPass> passes = std::exchange(passes_, {});
    std::vector<uint64_t> ticks(std::exchange(stampCount_, 0));
    for (size_t first = 0; first < ticks.size(); first += stampsPerPool) {
        const auto count = static_cast<uint32_t>(std::min<size_t>(stampsPerPool, ticks.size() - first));
        const VkResult result =
            vk_.GetQueryPoolResults(vk_.device, *pools_[first / stampsPerPool], 0, count, count * sizeof(uint64_t),
                                    &ticks[first], sizeof(uint64_t), VK_QUERY_RESULT_64_BIT);
        check(result, "read timestamps");
        if (result == VK_NOT_READY) {
            return {};
        }
    }
    std::vector<PassTime> times;
    for (uint32_t lastEnd = 0; const auto& [name, end] : passes) {
        if (end < ticks.size() && ticks[end] >= ticks[end - 1]) {
            const uint64_t elapsed = std::exchange(lastEnd, end) != end ? ticks[end] - ticks[end - 1] : 0;
            times.push_back({name, static_cast<double>(elapsed) * nanosecondsPerTick_ * 1e-6});
        }
    }
    return times;
}

} // namespace aglow::gpu
