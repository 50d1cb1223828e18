#include "gpu/acceleration_builder.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace aglow::gpu {
namespace {

constexpr const char* passName = "scene.build";

// A batch ends at so much scratch memory, and no more than this is kept from frame to frame.
constexpr VkDeviceSize maxSharedScratch = 32U << 20U;

// A frame compacts no more once it has reached either of these. Both copies take memory until it has finished.
constexpr size_t maxCompactionsPerFrame = 128;
constexpr VkDeviceSize maxCompactedBytesPerFrame = 32U << 20U;

constexpr VkQueryType sizeQueryType = VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR;

std::vector<uint32_t> primitiveCountsOf(const AccelerationBuild& description) {
    std::vector<uint32_t> counts(description.ranges.size());
    std::ranges::transform(description.ranges, counts.begin(),
                           &VkAccelerationStructureBuildRangeInfoKHR::primitiveCount);
    return counts;
}

} // namespace

struct AccelerationBuilder::Batch {
    std::span<const Job> jobs;
    // One for each job. Until the batch is recorded, their scratch addresses are offsets.
    std::vector<VkAccelerationStructureBuildGeometryInfoKHR> infos{};
    VkDeviceSize scratchBytes = 0;
    uint64_t work = 0;
};

void AccelerationBuilder::build(Recorder& recorder, std::span<const Job> jobs) {
    Device& device = recorder.device();
    Batch batch;
    for (const Job& job : jobs) {
        VkAccelerationStructureBuildGeometryInfoKHR info = job.description.info();
        const std::vector<uint32_t> counts = primitiveCountsOf(job.description);
        VkAccelerationStructureBuildSizesInfoKHR sizes{VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
        device.vk.GetAccelerationStructureBuildSizesKHR(
            device.vk.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, counts.data(), &sizes);
        if (job.target->storage.size() < sizes.accelerationStructureSize) {
            *job.target = {device, info.type, sizes.accelerationStructureSize};
        }

        const VkDeviceSize needed = std::max(sizes.buildScratchSize, job.refits ? sizes.updateScratchSize : 0);
        const VkDeviceSize scratchBytes = (needed / bufferAlignment + 1) * bufferAlignment;
        const uint64_t work = workPerBuiltTriangle * std::accumulate(counts.begin(), counts.end(), uint64_t{0});
        if (batch.scratchBytes + scratchBytes > maxSharedScratch || batch.work + work > workPerSlice) {
            record(recorder, batch);
        }
        info.mode = job.refits ? VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR
                               : VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR;
        info.srcAccelerationStructure = job.refits ? job.target->handle() : VK_NULL_HANDLE;
        info.dstAccelerationStructure = job.target->handle();
        info.scratchData.deviceAddress = batch.scratchBytes;
        batch.infos.push_back(info);
        batch.jobs = {&job - batch.jobs.size(), batch.infos.size()};
        batch.scratchBytes += scratchBytes;
        batch.work += work;
    }
    record(recorder, batch);
    if (scratch_.size() > maxSharedScratch) {
        scratch_ = {};
    }
}

// It leaves the batch empty.
void AccelerationBuilder::record(Recorder& recorder, Batch& batch) {
    if (batch.jobs.empty()) {
        return;
    }
    Device& device = recorder.device();
    if (scratch_.size() < batch.scratchBytes) {
        const VkDeviceSize room = std::min(std::bit_ceil(batch.scratchBytes), maxSharedScratch);
        scratch_ = Buffer(device, "scene.scratch", std::max(room, batch.scratchBytes), Memory::AccelerationStructure);
    }
    for (const VkDeviceAddress first = scratch_.address(); auto& info : batch.infos) {
        info.scratchData.deviceAddress += first;
    }
    std::vector<const VkAccelerationStructureBuildRangeInfoKHR*> ranges;
    std::vector<Recorder::Use> uses{{&scratch_.resource(), true}};
    for (const Job& job : batch.jobs) {
        ranges.push_back(job.description.ranges.data());
        uses.push_back({&job.target->storage.resource(), true});
        for (const std::shared_ptr<Resource>& input : job.description.inputs) {
            uses.push_back({&input, false});
        }
        if (job.description.type == VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR) {
            std::vector<std::shared_ptr<Resource>>& parts = job.target->storage.resource()->parts;
            std::ranges::for_each(parts, [&](const auto& part) { device.hold(part); }); // For the frames in flight.
            parts = job.description.inputs;
        }
    }
    recorder.command(passName, uses, batch.work, [&](VkCommandBuffer commands) {
        device.vk.CmdBuildAccelerationStructuresKHR(commands, static_cast<uint32_t>(ranges.size()), batch.infos.data(),
                                                    ranges.data());
    });
    querySizes(recorder, batch.jobs);
    batch = {};
}

void AccelerationBuilder::querySizes(Recorder& recorder, std::span<const Job> jobs) {
    Device& device = recorder.device();
    const Functions& vk = device.vk;
    SizeQuery query{.readyInFrame = device.frameNumber() + device.options.framesInFlight};
    std::vector<VkAccelerationStructureKHR> handles;
    std::vector<Recorder::Use> uses;
    for (const Job& job : jobs) {
        if ((job.description.flags & VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR) != 0) {
            query.structures.emplace_back(job.target);
            handles.push_back(job.target->handle());
            uses.push_back({&job.target->storage.resource(), false});
        }
    }
    if (handles.empty()) {
        return;
    }
    const auto count = static_cast<uint32_t>(handles.size());
    const VkQueryPoolCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = sizeQueryType, .queryCount = count};
    query.pool = std::make_shared<Resource>(device, passName);
    query.pool->queries = {vk, vk.CreateQueryPool, vk.DestroyQueryPool, info, "create a query pool"};
    uses.push_back({&query.pool, true});
    recorder.command(passName, uses, 0, [&](VkCommandBuffer commands) {
        vk.CmdResetQueryPool(commands, *query.pool->queries, 0, count);
        vk.CmdWriteAccelerationStructuresPropertiesKHR(commands, count, handles.data(), sizeQueryType,
                                                       *query.pool->queries, 0);
    });
    queries_.push_back(std::move(query));
}

void AccelerationBuilder::readSizes(Device& device) {
    while (!queries_.empty() && queries_.front().readyInFrame <= device.frameNumber()) {
        const SizeQuery query = std::move(queries_.front()); // After a failure its structures stay as they are.
        queries_.pop_front();
        std::vector<VkDeviceSize> sizes(query.structures.size());
        check(device.vk.GetQueryPoolResults(device.vk.device, *query.pool->queries, 0,
                                            static_cast<uint32_t>(sizes.size()), std::span(sizes).size_bytes(),
                                            sizes.data(), sizeof(VkDeviceSize), VK_QUERY_RESULT_64_BIT),
              "read the sizes of acceleration structures");
        for (size_t i = 0; i < sizes.size(); ++i) {
            const Shared structure = query.structures[i].lock();
            if (structure && sizes[i] != 0 && sizes[i] + bufferAlignment <= structure->storage.size()) {
                compactions_.push_back({structure, sizes[i]});
            }
        }
    }
}

void AccelerationBuilder::compact(Recorder& recorder, std::vector<Shared>& moved) {
    Device& device = recorder.device();
    readSizes(device);

    // Copies have no resource in common, so no barrier comes between them.
    VkDeviceSize bytes = 0;
    while (!compactions_.empty() && moved.size() < maxCompactionsPerFrame && bytes < maxCompactedBytesPerFrame) {
        const Compaction next = std::move(compactions_.front());
        compactions_.pop_front();
        const Shared structure = next.structure.lock();
        if (!structure) {
            continue;
        }
        const AccelerationStructure compacted(device, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, next.bytes);
        const VkCopyAccelerationStructureInfoKHR copy{VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR, nullptr,
                                                      structure->handle(), compacted.handle(),
                                                      VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR};
        const std::array<Recorder::Use, 2> uses{
            {{&structure->storage.resource(), false}, {&compacted.storage.resource(), true}}};
        recorder.command(passName, uses, 0,
                         [&](VkCommandBuffer commands) { device.vk.CmdCopyAccelerationStructureKHR(commands, &copy); });
        moved.push_back(structure);
        *structure = compacted;
        bytes += next.bytes;
    }
}

} // namespace aglow::gpu
