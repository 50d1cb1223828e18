#pragma once

#include "gpu/mirrored_buffer.h"
#include "scene/accel/blas_store.h"

#include <unordered_map>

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

    /// After the buffers have been uploaded and the meshes deformed. It builds or refits the BLAS if that is due.
    void set(gpu::Recorder& recorder, uint32_t index, const InstanceRecord& record, const Leaf& leaf);
    void recordTlas(gpu::Recorder& recorder);

    const gpu::AccelerationStructure& tlas() const { return tlas_; }

private:
    void bringUpToDate(gpu::Recorder& recorder, Blas& blas, bool deforms);
    void remove(uint32_t index);

    struct Entry {
        uint32_t position = 0; ///< In the list.
        std::shared_ptr<gpu::Resource> structure;
    };

    const BlasStore& store_;
    gpu::Buffer quadIndices_;
    gpu::MirroredBuffer<VkAccelerationStructureInstanceKHR> list_; // Its first places are in use, one for each entry.
    std::unordered_map<uint32_t, Entry> entries_;
    std::unordered_map<std::shared_ptr<gpu::Resource>, uint32_t> useCounts_;
    gpu::AccelerationStructure tlas_;
};

} // namespace aglow::scene
