#include "prt/data/store.h"

#include "prt/data/tree.h"

namespace aglow::prt {
namespace {

using probes::AGLOW_ABSENT, probes::AGLOW_PAGE_SIZE, probes::AglowBakedProbe;

template <typename T>
void put(gpu::Recorder& recorder, const gpu::Buffer& buffer, size_t first, const std::vector<T>& items) {
    recorder.upload(buffer, std::as_bytes(std::span(items)), first * sizeof(T));
}

template <typename T>
void zero(gpu::Recorder& recorder, const gpu::Buffer& buffer, Range range) {
    put(recorder, buffer, range.first, std::vector<T>(range.count));
}

// Points the page table's entries, from that of `firstNumber` on, at a range of slots.
void mapPages(std::span<uint32_t> pages, uint32_t firstNumber, Range slots) {
    for (uint32_t i = 0; i < slots.count; i += AGLOW_PAGE_SIZE) {
        pages[(firstNumber + i) / AGLOW_PAGE_SIZE] = slots.first + i;
    }
}

constexpr uint32_t rowsPerDistanceMap = sizeof(DistanceMap) / sizeof(uvec4);
static_assert(sizeof(DistanceMap) % sizeof(uvec4) == 0);

// A surfel's position is any of its points, so the surfel may reach a whole width from there.
std::vector<vec4> patchSpheresOf(const Block& block) {
    std::vector<Aabb> boxes;
    boxes.reserve(block.surfels.size() + block.clusters.size());
    for (const Surfel& surfel : block.surfels) {
        boxes.push_back({surfel.position, surfel.position});
    }
    for (const Cluster& cluster : block.clusters) {
        Aabb box;
        for (const TransferEntry& member : std::span(block.entries).subspan(cluster.firstEntry, cluster.entryCount)) {
            box.grow(boxes[member.patchNumber - block.index->firstPatches[block.number]]);
        }
        boxes.push_back(cluster.entryCount != 0 ? box : Aabb{vec3(0), vec3(0)});
    }
    std::vector<vec4> spheres(boxes.size());
    std::ranges::transform(boxes, spheres.begin(), [&](const Aabb& box) {
        return vec4(box.centre(), glm::length(box.size()) / 2 + block.index->head.grid.surfelWidth);
    });
    return spheres;
}

std::vector<SurfelChunk> chunksOf(const Block& block, uint32_t firstSlot) {
    std::vector<SurfelChunk> chunks;
    for (uint32_t first = 0; first < block.surfels.size(); first += GROUP_SIZE) {
        const uint32_t count = std::min(GROUP_SIZE, countOf(block.surfels) - first);
        chunks.push_back(
            {.firstSlot = firstSlot + first, .count = count, .centre = block.surfels[first + count / 2].position});
    }
    return chunks;
}

} // namespace

Store::Store(const scene::SceneView& scene, std::shared_ptr<const Index> index)
    : field(scene, true), index_(std::move(index)) {
    constexpr std::array<size_t, KindCount> bytesPerSlot{sizeof(uvec4),         sizeof(AglowBakedProbe),
                                                         sizeof(TransferEntry), GROUP_SIZE * sizeof(Surfel),
                                                         sizeof(Cluster),       sizeof(PatchState)};
    for (const size_t bytes : bytesPerSlot) {
        allocators_.emplace_back(static_cast<uint32_t>(scene.device().limits.maxStorageBufferRange / bytes));
    }
    allocators_[Rows].allocate(tableRows());
    allocators_[Patches].allocate(SKY_PATCHES);
}

uint32_t Store::tableRows() const {
    return countOf(index_->blocks) + index_->firstProbes.back() / AGLOW_PAGE_SIZE / 4 + 1;
}

uint32_t Store::probeCount() const {
    uint32_t count = 0;
    std::ranges::for_each(residents_, [&](const auto& entry) { count += countOf(entry.second.block->probes); });
    return count;
}

void Store::load(std::shared_ptr<const Block> block) {
    require(block->index == index_, "this block is of another bake, or of another opening of its file");
    require(!residents_.contains(block->number), "this block is loaded already");
    const BlockCounts counts = block->counts();
    const std::array<uint32_t, KindCount> slotCounts{counts.probes * rowsPerDistanceMap +
                                                         countOf(treeOf(*block, 0).rows),
                                                     roundUpToPages(counts.probes),
                                                     counts.entries,
                                                     ceilDiv(counts.surfels, GROUP_SIZE),
                                                     counts.clusters,
                                                     roundUpToPages(counts.surfels + counts.clusters)};
    Ranges ranges{};
    for (size_t kind = 0; kind < KindCount; ++kind) {
        const std::optional<Range> range = allocators_[kind].allocate(slotCounts.at(kind));
        if (!range) {
            release(ranges);
            throw Failure(ErrorCode::LimitExceeded,
                          "this device's buffers cannot hold so many PRT probes: load fewer blocks, or bake fewer");
        }
        ranges.at(kind) = *range;
    }
    const uint32_t number = block->number;
    residents_.emplace(number, Resident{std::move(block), ranges});
    changed_ = true;
}

void Store::release(const Ranges& ranges) {
    for (size_t kind = 0; kind < KindCount; ++kind) {
        allocators_[kind].release(ranges.at(kind));
    }
}

void Store::unload(uint32_t number) {
    const auto resident = residents_.find(number);
    require(resident != residents_.end(), "this block is not loaded");
    if (resident->second.isUploaded) {
        freedRanges_.push_back(resident->second.ranges);
    }
    release(resident->second.ranges);
    residents_.erase(resident);
    changed_ = true;
}

void Store::growBuffers(gpu::Recorder& recorder) {
    std::array<uint32_t, KindCount> ends{};
    ends[Rows] = tableRows();
    ends[Patches] = SKY_PATCHES;
    for (const auto& entry : residents_) {
        std::ranges::transform(ends, entry.second.ranges, ends.begin(),
                               [](uint32_t end, Range range) { return std::max(end, range.end()); });
    }
    const auto grow = [&](gpu::Buffer& buffer, const char* name, VkDeviceSize bytes) {
        if (!buffer || buffer.size() < bytes) {
            // A buffer grows by at least a quarter, so that streaming does not copy it for every block.
            const VkDeviceSize withHeadroom =
                std::min<VkDeviceSize>(buffer.size() / 64 * 80, recorder.device().limits.maxStorageBufferRange);
            const gpu::Buffer larger = recorder.clearedBuffer(name, std::max(bytes, withHeadroom));
            if (buffer.size() != 0) {
                recorder.copy(buffer, larger);
            }
            buffer = larger;
        }
    };
    grow(lookup.tree, "prt.tree", ends[Rows] * sizeof(uvec4));
    grow(lookup.probes, "prt.probes", ends[Probes] * sizeof(AglowBakedProbe));
    grow(schedules, "prt.probes", ends[Probes] * sizeof(ProbeSchedule));
    grow(feedback.lastUsedFrames, "prt.probes", ends[Probes] * sizeof(uint32_t));
    grow(probes, "prt.probes", ends[Probes] * sizeof(ProbeRecord));
    grow(entries, "prt.entries", ends[Entries] * sizeof(TransferEntry));
    grow(surfels, "prt.surfels", ends[Chunks] * sizeof(Surfel) * GROUP_SIZE);
    grow(markedRadiances, "prt.radiance", ends[Chunks] * sizeof(vec4) * GROUP_SIZE);
    grow(chunks, "prt.surfels", ends[Chunks] * sizeof(SurfelChunk));
    grow(clusters, "prt.clusters", ends[Clusters] * sizeof(Cluster));
    grow(patchStates, "prt.radiance", ends[Patches] * sizeof(PatchState));
    grow(patchSpheres, "prt.radiance", ends[Patches] * sizeof(vec4));
    grow(patchPages, "prt.radiance", index_->firstPatches.back() / AGLOW_PAGE_SIZE * sizeof(uint32_t));
    ends_ = ends;
}

// Clears an unloaded block's slots, so that the passes skip them and the next block to use them starts dark. Entries,
// surfels and tree rows are reached only through these or the tables, and need no clearing.
void Store::erase(gpu::Recorder& recorder, const Ranges& ranges) const {
    zero<ProbeRecord>(recorder, probes, ranges[Probes]);
    zero<AglowBakedProbe>(recorder, lookup.probes, ranges[Probes]);
    zero<ProbeSchedule>(recorder, schedules, ranges[Probes]);
    zero<uint32_t>(recorder, feedback.lastUsedFrames, ranges[Probes]);
    zero<SurfelChunk>(recorder, chunks, ranges[Chunks]);
    zero<Cluster>(recorder, clusters, ranges[Clusters]);
    zero<PatchState>(recorder, patchStates, ranges[Patches]);
}

// Uploads a block, with its block-relative indices rebased to its ranges.
void Store::uploadBlock(gpu::Recorder& recorder, Resident& resident) const {
    const Block& block = *resident.block;
    const Ranges& ranges = resident.ranges;
    // The block's rows of the tree buffer begin with its distance maps.
    const uint32_t firstTreeRow = ranges[Rows].first + countOf(block.probes) * rowsPerDistanceMap;
    const Tree tree = treeOf(block, firstTreeRow);
    std::vector<ProbeRecord> gpuProbes = block.probes;
    for (uint32_t row = ranges[Rows].first; ProbeRecord & probe : gpuProbes) {
        probe.distanceMap = 4 * std::exchange(row, row + rowsPerDistanceMap);
        probe.firstEntry += ranges[Entries].first;
        probe.isLoaded = 1;
    }
    std::vector<Cluster> gpuClusters = block.clusters;
    for (uint32_t slot = ranges[Patches].first + countOf(block.surfels); Cluster & cluster : gpuClusters) {
        cluster.firstEntry += ranges[Entries].first;
        cluster.slot = slot++;
    }
    recorder.upload(lookup.tree, std::as_bytes(std::span(block.distanceMaps)), ranges[Rows].first * sizeof(uvec4));
    put(recorder, lookup.tree, firstTreeRow, tree.rows);
    put(recorder, patchSpheres, ranges[Patches].first, patchSpheresOf(block));
    put(recorder, probes, ranges[Probes].first, gpuProbes);
    put(recorder, entries, ranges[Entries].first, block.entries);
    put(recorder, surfels, size_t{ranges[Chunks].first} * GROUP_SIZE, block.surfels);
    put(recorder, chunks, ranges[Chunks].first, chunksOf(block, ranges[Patches].first));
    put(recorder, clusters, ranges[Clusters].first, gpuClusters);
    resident.blockRow = tree.blockRow;
    resident.isUploaded = true;
}

void Store::uploadTables(gpu::Recorder& recorder) const {
    std::vector<uvec4> blockRows(index_->blocks.size(), uvec4(0));
    std::vector<uint32_t> probePageTable(index_->firstProbes.back() / AGLOW_PAGE_SIZE, AGLOW_ABSENT);
    std::vector<uint32_t> patchPageTable(index_->firstPatches.back() / AGLOW_PAGE_SIZE, AGLOW_ABSENT);
    mapPages(patchPageTable, 0, {0, SKY_PATCHES});
    for (const auto& [number, resident] : residents_) {
        blockRows[number] = resident.blockRow;
        mapPages(probePageTable, index_->firstProbes[number], resident.ranges[Probes]);
        mapPages(patchPageTable, index_->firstPatches[number], resident.ranges[Patches]);
    }
    put(recorder, lookup.tree, 0, blockRows);
    put(recorder, lookup.tree, 4 * blockRows.size(), probePageTable);
    put(recorder, patchPages, 0, patchPageTable);
}

bool Store::upload(gpu::Recorder& recorder, const dvec3& sceneOrigin, const PrtOptions& options) {
    if (changed_) {
        growBuffers(recorder);
        std::ranges::for_each(std::exchange(freedRanges_, {}), [&](const Ranges& ranges) { erase(recorder, ranges); });
        for (auto& entry : residents_) {
            if (!entry.second.isUploaded) {
                uploadBlock(recorder, entry.second);
            }
        }
        uploadTables(recorder);
    }
    const std::pair published(sceneOrigin, vec2(options.intensity, options.bounceStrength));
    if (changed_ || published_ != published) {
        const Grid& grid = index_->head.grid;
        field.publish(recorder, lookup,
                      {grid.origin - sceneOrigin,
                       grid.voxel,
                       grid.min,
                       grid.spacing,
                       grid.max,
                       options.intensity,
                       grid.blocks,
                       4 * countOf(index_->blocks),
                       {},
                       options.bounceStrength});
        published_ = published;
    }
    return std::exchange(changed_, false);
}

} // namespace aglow::prt
