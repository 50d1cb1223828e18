#include "gpu/device.h"

#include "base/thread_pool.h"
#include "base/workers.h"

#include <algorithm>

namespace aglow::gpu {
namespace {

ContextOptions withJobSystem(ContextOptions options) {
    if (!options.runTask) {
        options.runTask = [pool = std::make_shared<ThreadPool>()](std::function<void()> task) {
            pool->run(std::move(task));
        };
    }
    return options;
}

} // namespace

Device::Device(const ContextOptions& contextOptions)
    : options(withJobSystem(contextOptions)), vk(contextOptions), capabilities(vk, options.physicalDevice),
      limits(capabilities.limits), allocator(options.allocator) {
    capabilities.requireFeatures();
    capabilities.require(libraryNeeds);
    capabilities.require(!options.timePasses || capabilities.hasTimestamps, "timestamps, which timePasses needs");
    if (!allocator.allocate) {
        BlockAllocator& blocks = blocks_.emplace(vk, capabilities.memory, capabilities.sharesMemoryWithHost);
        allocator = {[&](const MemoryRequest& request, Allocation& made) { return blocks.allocate(request, made); },
                     [&](const Allocation& allocation) { blocks.free(allocation); }};
        memoryUse_.push_back({"gpu.unused"});
    }

    const VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR,
                                      .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .maxLod = VK_LOD_CLAMP_NONE};
    linearSampler_ = {vk, vk.CreateSampler, vk.DestroySampler, sampler, "create a sampler"};
    for (uint32_t i = 0; i < options.framesInFlight; ++i) {
        frames_.push_back({DescriptorArena(vk), DescriptorCache(vk), Timers(vk, limits.timestampPeriod)});
    }
}

void Device::beginFrame() {
    ++frameNumber_;
    unsubmittedWork = 0;
    Frame& finished = frame();
    finished.held.clear();
    finished.stagedBytes = 0;
    finished.passDescriptors.rewind();
    finished.descriptors.reset();
    passTimes_ = finished.timers.collect();
}

Frame& Device::frame() {
    require(frameNumber_ != 0, "call Context::beginFrame before recording");
    return frames_[frameSlot()];
}

void Device::hold(const std::shared_ptr<Resource>& resource) {
    if (resource->heldInFrame != frameNumber_) {
        frame().held.push_back(resource);
        resource->heldInFrame = frameNumber_;
    }
}

Program& Device::program(const Shader& shader) {
    return programs_.try_emplace(&shader, vk, options.pipelineCache, shader).first->second;
}

Workers Device::workers() const {
    return {options.runTask};
}

void Device::compile(const PipelineList& pipelines) {
    std::vector<std::pair<Program*, SpecConstants>> missing;
    for (const auto& [shader, constants] : pipelines.entries) {
        Program& its = program(*shader);
        const std::pair wanted(&its, its.ownOf(constants));
        if (its.find(wanted.second) == VK_NULL_HANDLE && std::ranges::count(missing, wanted) == 0) {
            missing.push_back(wanted);
            log(LogLevel::Info, std::string("compiling ") + shader->name);
        }
    }
    std::vector<Owned<VkPipeline>> compiled(missing.size());
    workers().forEach(missing.size(), [&](size_t i) { compiled[i] = missing[i].first->compile(missing[i].second); });
    for (size_t i = 0; i < missing.size(); ++i) {
        missing[i].first->keep(missing[i].second, std::move(compiled[i]));
    }
}

VkDeviceSize Device::maxBufferBytes(Memory kind) const {
    constexpr VkDeviceSize maxRowBytes = (VkDeviceSize{1} << 31U) - 256; // Some drivers count bytes in an int.
    const VkDeviceSize rowBytes = std::min({maxTexelBufferBytes(), maxRowBytes, capabilities.maxBufferBytes});
    return std::max<VkDeviceSize>(limits.maxStorageBufferRange, kind == Memory::Rows ? rowBytes : 0);
}

void Device::requireBufferFits(const char* name, VkDeviceSize bytes, Memory kind) const {
    if (bytes > maxBufferBytes(kind)) {
        throw Failure(ErrorCode::LimitExceeded, std::string(name) + " would take " + std::to_string(bytes >> 20U) +
                                                    " MiB, and this device's buffers hold " +
                                                    std::to_string(maxBufferBytes(kind) >> 20U));
    }
}

void Device::reserveStaging(VkDeviceSize bytes) {
    bytes = std::min(bytes, maxKeptStaging);
    for (Frame& each : frames_) {
        if (each.staging.size() < bytes) {
            each.staging = Buffer(*this, "gpu.staging", bytes, Memory::Upload);
            std::ranges::fill(each.staging.mapped<std::byte>(), std::byte()); // The first touch of a page is slow.
        }
    }
}

void Device::log(LogLevel level, const std::string& message) const {
    if (options.log) {
        options.log(level, message);
    }
}

std::span<const MemoryUse> Device::memoryUse() {
    if (blocks_) {
        memoryUse_.front().bytes = blocks_->unusedBytes();
    }
    return memoryUse_;
}

uint64_t& Device::bytesHeldBy(std::string_view name) {
    const auto known = std::ranges::find(memoryUse_, name, &MemoryUse::name);
    return known != memoryUse_.end() ? known->bytes : memoryUse_.emplace_back(MemoryUse{name}).bytes;
}

} // namespace aglow::gpu
