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
                                                .accelerationStructureReference = leaf.blas->structure.address};
    instance.instanceCustomIndex = index;
    instance.mask = seenBy | ((record.flags & STATIC_RAY) != 0 ? 0 : seenBy << 3U) |
                    ((record.flags & (INDIRECT_RAY | WALL_RAY)) != 0 ? 0 : WALL_RAY_MASK);
    const bool asksShader = leaf.asksShader || (record.flags & (ALPHA_MASKED | TRANSPARENT)) != 0;
    instance.flags = asksShader ? VK_GEOMETRY_INSTANCE_FORCE_NO_OPAQUE_BIT_KHR : 0;
    return instance;
}

} // namespace

// The opaque quads come first, in geometries of their own, where the driver stops rays without asking the shader.
void HardwareAccel::bringUpToDate(gpu::Recorder& recorder, Blas& blas, bool deforms) {
    if (blas.structure && !blas.needsRefit) {
        return;
    }
    if (!quadIndices_) {
        quadIndices_ = uploadQuadIndices(recorder);
    }
    const Range quads = blas.quads.range;
    std::vector<gpu::TriangleRun> runs;
    for (uint32_t first = 0; first < quads.count;) {
        const bool isOpaque = first < blas.opaqueCount;
        const uint32_t count = std::min((isOpaque ? blas.opaqueCount : quads.count) - first, QUADS_PER_GEOMETRY);
        runs.push_back({(quads.first + first) * sizeof(Quad), 4 * count, 2 * count, isOpaque});
        first += count;
    }
    gpu::AccelerationStructure structure = blas.structure;
    recorder.build(
        "scene.build", structure,
        gpu::AccelerationBuild::ofTriangles(store_.quads.buffer(), sizeof(vec4), quadIndices_, runs, deforms),
        static_cast<bool>(blas.structure));
    structure.scratch = deforms ? structure.scratch : gpu::Buffer();
    blas.structure = structure;
    blas.needsRefit = false;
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
    if (--useCounts_.at(found->second.structure) == 0) {
        useCounts_.erase(found->second.structure);
    }
    entries_.erase(found);
}

void HardwareAccel::set(gpu::Recorder& recorder, uint32_t index, const InstanceRecord& record, const Leaf& leaf) {
    if (leaf.blas == nullptr) {
        remove(index);
        return;
    }
    bringUpToDate(recorder, *leaf.blas, leaf.deforms);
    const std::shared_ptr<gpu::Resource>& structure = leaf.blas->structure.storage.resource();
    if (const auto found = entries_.find(index); found != entries_.end() && found->second.structure == structure) {
        list_.set(found->second.position, driverInstanceOf(index, record, leaf));
        return;
    }
    remove(index);
    const auto position = static_cast<uint32_t>(entries_.size());
    list_.set(position, driverInstanceOf(index, record, leaf));
    uint32_t& uses = useCounts_[structure];
    entries_.emplace(index, Entry{position, structure});
    ++uses;
}

void HardwareAccel::recordTlas(gpu::Recorder& recorder) {
    list_.upload(recorder);
    gpu::AccelerationBuild description =
        gpu::AccelerationBuild::ofInstances(list_.buffer(), static_cast<uint32_t>(entries_.size()));
    std::ranges::for_each(useCounts_, [&](const auto& entry) { description.inputs.push_back(entry.first); });
    recorder.build("scene.build", tlas_, description);
}

} // namespace aglow::scene
