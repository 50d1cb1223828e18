#include "gpu/timers.h"

#include <algorithm>

namespace aglow::gpu {
namespace {
constexpr uint32_t stampsPerPool = 64;
}

void Timers::stamp(VkCommandBuffer commands, const char* name) {
    const size_t pool = names_.size() / stampsPerPool;
    const uint32_t query = names_.size() % stampsPerPool;
    if (pool == pools_.size()) {
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = stampsPerPool};
        pools_.emplace_back(vk_, vk_.CreateQueryPool, vk_.DestroyQueryPool, info, "create a query pool");
    }
    names_.push_back(name);
    if (query == 0) {
        vk_.CmdResetQueryPool(commands, *pools_[pool], 0, stampsPerPool);
    }
    vk_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *pools_[pool], query);
}

std::vector<PassTime> Timers::collect() {
    const std::vector<const char*> names = std::exchange(names_, {});
    std::vector<uint64_t> ticks(names.size());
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
    for (size_t i = 1; i < names.size(); ++i) {
        if (names[i] != nullptr && ticks[i] >= ticks[i - 1]) {
            times.push_back({names[i], static_cast<double>(ticks[i] - ticks[i - 1]) * nanosecondsPerTick_ * 1e-6});
        }
    }
    return times;
}

} // namespace aglow::gpu
