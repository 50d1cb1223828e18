// The two-level acceleration structure that rays are traced against. docs/architecture.md explains the whole.
//
//   chunks.h          static instances, merged into BLASes by where they are
//   mesh_blases.h     the meshes' own BLASes, for all other instances
//   blas_builder.h    builds either kind,
//   blas_store.h      and this keeps them on the GPU
//   tlas.h            the tree over the chunks and those instances
//   hardware_accel.h  with ray queries, has the driver build both levels instead
#pragma once

#include "scene/accel/chunks.h"
#include "scene/accel/hardware_accel.h"
#include "scene/accel/mesh_blases.h"
#include "scene/accel/tlas.h"

namespace aglow::scene {

/// Keeps the InstanceRecords and both levels in step with the instances. Edits only take note, and `update` then works
/// in proportion to them.
class Accel {
public:
    Accel(gpu::Device& device, Meshes& meshes, Instances& instances, bool streams);

    /// Call it before an instance is added, so that none of the five calls below can fail.
    void reserve(uint32_t instance);
    void added(uint32_t instance);
    void moved(uint32_t instance);
    void flagsChanged(uint32_t instance);
    void removed(uint32_t instance);      ///< Also before it is added again with another mesh.
    void forgetMotion(uint32_t instance); ///< The index now names another object, which has no previous position.

    /// Gives a mesh a BLAS of its own, unless it has one. It sends nothing yet.
    void buildBlas(MeshData& mesh) { meshBlases_.build(mesh, isLoading_); }
    bool isLoading() const { return isLoading_; } ///< Until the first frame has been recorded.

    /// A frame calls these in order. What was built in the background is uploaded within `budget`.
    void update(const dvec3& origin, uint64_t budget);
    void upload(gpu::Recorder& recorder);
    void record(gpu::Recorder& recorder, const gpu::SpecConstants& specConstants); ///< After the meshes have deformed.

    void describe(SceneConstants& constants) const;
    bool hasInstances() const { return hasHadLeaves_; } ///< Whether the TLAS has had any.
    uint64_t version() const { return version_; }       ///< Grows with each `update` that has anything to do.
    uint32_t pendingBuilds() const { return chunks_.pendingCount() + meshBlases_.pendingCount(); }
    const gpu::AccelerationStructure& hardwareTlas() const { return hardware_.tlas(); }

    BlasStore store;
    gpu::MirroredBuffer<InstanceRecord> instanceRecords;

private:
    struct Motion {
        bool hasRecord = false;
        bool hasMoved = false; ///< Since its record was last written.
    };

    HardwareAccel::Leaf leafOf(uint32_t index);
    InstanceRecord recordOf(uint32_t index, const InstanceData& instance) const;
    InstanceRecord recordOf(const Chunk& chunk) const;
    void bringUpToDate(uint32_t index);
    void recordHardware(gpu::Recorder& recorder);

    Meshes& meshes_;
    Instances& instances_;
    StaleRecords stale_;
    Chunks chunks_;
    MeshBlases meshBlases_;
    Tlas tlas_;
    HardwareAccel hardware_;

    std::vector<Motion> motions_;
    dvec3 origin_{0};
    uint64_t version_ = 1;
    std::optional<uint64_t> recordedChunksVersion_;
    bool isLoading_ = true;
    bool hasHadLeaves_ = false;
};

} // namespace aglow::scene
