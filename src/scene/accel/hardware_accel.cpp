#include "scene/accel/hardware_accel.h"

namespace aglow::scene {
namespace {

static_assert(sizeof(Quad) == 4 * sizeof(vec4), "the driver reads a quad as four vertices");

// The two triangles of each quad of a geometry.
gpu::Buffer uploadQuadIndices(gpu::Recorder& recorder) {
    std::vector<uint16_t> indices;
    for (uint32_t first = 0; first < 4 * QUADS_PER_GEOMETRY; first += 4) {
        for (const uint32_t corner : {0, 1, 2, 2, 3, 0}) {
            indices.push_back(static_cast<uint16_t>(first + corner));
        }
    }
    gpu::Buffer buffer(recorder.device(), "scene.indices", std::span(indices).size_bytes());
    recorder.upload(buffer, std::as_bytes(std::span(indices)));
    return buffer;
}

VkAccelerationStructureInstanceKHR driverInstanceOf(uint32_t index, const InstanceRecord& record,
                                                    const HardwareAccel::Leaf& leaf) {
    // A bit for each kind of ray that sees it, three more for those kinds with STATIC_RAY, and one for WALL_RAY.
    const uint32_t seenBy = ~record.flags & ANY_RAY;
    VkAccelerationStructureInstanceKHR instance{.transform = std::bit_cast<VkTransformMatrixKHR>(record.worldFromMesh),
                                                .accelerationStructureReference = leaf.blas->structure->address};
    instance.instanceCustomIndex = index;
    instance.mask = seenBy | ((record.flags & STATIC_RAY) != 0 ? 0 : seenBy << 3U) |
                    ((record.flags & (INDIRECT_RAY | WALL_RAY)) != 0 ? 0 : WALL_RAY_MASK);
    const bool asksShader = leaf.asksShader || (record.flags & (ALPHA_MASKED | TRANSPARENT)) != 0;
    instance.flags = asksShader ? VK_GEOMETRY_INSTANCE_FORCE_NO_OPAQUE_BIT_KHR : 0;
    return instance;
}

} // namespace

// The opaque quads come first, in geometries of their own, where the driver stops rays without asking the shader.
gpu::AccelerationBuild HardwareAccel::descriptionOf(const Leaf& leaf) const {
    const Range quads = leaf.blas->quads.range;
    const uint32_t opaqueCount = leaf.blas->opaqueCount;
    std::vector<gpu::TriangleRun> runs;
    for (uint32_t first = 0; first < quads.count;) {
        const bool isOpaque = first < opaqueCount;
        const uint32_t count = std::min((isOpaque ? opaqueCount : quads.count) - first, QUADS_PER_GEOMETRY);
        runs.push_back({(quads.first + first) * sizeof(Quad), 4 * count, 2 * count, isOpaque});
        first += count;
    }
    return gpu::AccelerationBuild::ofTriangles(store_.quads.buffer(), sizeof(vec4), quadIndices_, runs, leaf.deforms);
}

void HardwareAccel::recordBlases(gpu::Recorder& recorder, std::span<const Leaf> leaves) {
    std::vector<gpu::AccelerationBuilder::Job> jobs;
    std::vector<Blas*> due; // One for each job.
    std::unordered_set<Blas*> seen;
    for (const Leaf& leaf : leaves) {
        Blas* blas = leaf.blas;
        if (blas == nullptr || (blas->structure && !blas->needsRefit) || !seen.insert(blas).second) {
            continue;
        }
        if (!quadIndices_) {
            quadIndices_ = uploadQuadIndices(recorder);
        }
        const bool refits = blas->structure != nullptr;
        jobs.push_back(
            {refits ? blas->structure : std::make_shared<gpu::AccelerationStructure>(), descriptionOf(leaf), refits});
        due.push_back(blas);
    }
    tlasIsStale_ |= !jobs.empty();
    builder_.build(recorder, jobs);
    for (size_t i = 0; i < jobs.size(); ++i) {
        due[i]->structure = jobs[i].target;
        due[i]->needsRefit = false;
    }
}

// The list's last instance takes its place.
void HardwareAccel::remove(uint32_t index) {
    const auto found = entries_.find(index);
    if (found == entries_.end()) {
        return;
    }
    const VkAccelerationStructureInstanceKHR last = list_.items()[entries_.size() - 1];
    list_.set(found->second.position, last);
    entries_.at(last.instanceCustomIndex).position = found->second.position;
    std::unordered_set<uint32_t>& users = users_.at(found->second.structure);
    users.erase(index);
    if (users.empty()) {
        users_.erase(found->second.structure);
    }
    entries_.erase(found);
}

void HardwareAccel::set(uint32_t index, const InstanceRecord& record, const Leaf& leaf) {
    tlasIsStale_ = true;
    if (leaf.blas == nullptr) {
        remove(index);
        return;
    }
    const Structure& structure = leaf.blas->structure;
    if (const auto found = entries_.find(index); found != entries_.end() && found->second.structure == structure) {
        list_.set(found->second.position, driverInstanceOf(index, record, leaf));
        return;
    }
    remove(index);
    const auto position = static_cast<uint32_t>(entries_.size());
    list_.set(position, driverInstanceOf(index, record, leaf));
    std::unordered_set<uint32_t>& users = users_[structure];
    users.insert(index);
    try {
        entries_.emplace(index, Entry{position, structure});
    } catch (...) {
        users.erase(index);
        throw;
    }
}

void HardwareAccel::followCompaction() {
    for (; !compacted_.empty(); compacted_.pop_back()) {
        if (const auto found = users_.find(compacted_.back()); found != users_.end()) {
            tlasIsStale_ = true;
            for (const uint32_t index : found->second) {
                list_.edit({entries_.at(index).position, 1})[0].accelerationStructureReference = found->first->address;
            }
        }
    }
}

void HardwareAccel::recordTlas(gpu::Recorder& recorder) {
    builder_.compact(recorder, compacted_);
    followCompaction();
    if (!tlasIsStale_) {
        return;
    }
    list_.upload(recorder);
    gpu::AccelerationBuilder::Job job{
        tlas_, gpu::AccelerationBuild::ofInstances(list_.buffer(), static_cast<uint32_t>(entries_.size()))};
    for (const auto& [structure, users] : users_) {
        job.description.inputs.push_back(structure->storage.resource());
    }
    builder_.build(recorder, {&job, 1});
    tlasIsStale_ = false;
}

} // namespace aglow::scene
