#pragma once

#include "gpu/acceleration_builder.h"
#include "gpu/mirrored_buffer.h"
#include "scene/accel/blas_store.h"

#include <unordered_map>
#include <unordered_set>

namespace aglow::scene {

/// The driver's acceleration structures, which ray queries trace. They are built from the buffer of quads.
class HardwareAccel {
public:
    explicit HardwareAccel(const BlasStore& store) : store_(store), list_(store.device, "scene.instances") {}

    /// What an InstanceRecord puts into the TLAS.
    struct Leaf {
        Blas* blas = nullptr; ///< Null for nothing.
        bool deforms = false;
        bool asksShader = false; ///< Even about the quads that were opaque when it was built.
    };

    /// A frame calls these in order, after the buffers have been uploaded and the meshes deformed. The first builds or
    /// refits those BLASes that are due, and the last must be called even if nothing has changed.
    void recordBlases(gpu::Recorder& recorder, std::span<const Leaf> leaves);
    void set(uint32_t index, const InstanceRecord& record, const Leaf& leaf);
    void recordTlas(gpu::Recorder& recorder);

    const gpu::AccelerationStructure& tlas() const { return *tlas_; }

private:
    using Structure = gpu::AccelerationBuilder::Shared;

    struct Entry {
        uint32_t position = 0; ///< In the list.
        Structure structure;
    };

    gpu::AccelerationBuild descriptionOf(const Leaf& leaf) const;
    void remove(uint32_t index);
    void followCompaction();

    const BlasStore& store_;
    gpu::AccelerationBuilder builder_;
    gpu::Buffer quadIndices_;
    gpu::MirroredBuffer<VkAccelerationStructureInstanceKHR> list_; // Its first places are in use, one for each entry.
    std::unordered_map<uint32_t, Entry> entries_;                  // By the index of their InstanceRecords.
    std::unordered_map<Structure, std::unordered_set<uint32_t>> users_;
    std::vector<Structure> compacted_; // Their users still have their old addresses.
    Structure tlas_ = std::make_shared<gpu::AccelerationStructure>();
    bool tlasIsStale_ = true;
};

} // namespace aglow::scene
