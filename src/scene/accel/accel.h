#pragma once

#include "scene/geometry/instances.h"
#include "scene/geometry/meshes.h"

namespace aglow::scene {

/// The two-level acceleration structure that rays are traced against.
///
/// The static instances are merged into one BLAS in world space, which rays enter without a transform. Every other
/// instance is a leaf of the TLAS, and leads to its mesh's own BLAS. Edits only set flags here; `update` does the work.
/// With ray queries it keeps the triangles but builds no nodes, and HardwareAccel has the driver build from them.
class Accel {
public:
    Accel(gpu::Device& device, Meshes& meshes, const Instances& instances);

    /// Call it before an instance is added, so that none of the five calls below can fail.
    void reserve(uint32_t instance);
    void added(uint32_t instance);
    void moved(uint32_t instance);
    void flagsChanged(uint32_t instance);
    void removed(uint32_t instance);      ///< Also before it is added again with another mesh.
    void forgetMotion(uint32_t instance); ///< The index now names another object, which has no previous position.
    void originMoved();

    void adoptBlas(MeshData& mesh, const bvh::Bvh& bvh); ///< One that was built ahead. It uploads nothing yet.
    void ensureBlas(MeshData& mesh);
    void release(Blas& blas);

    void update(const dvec3& origin);

    Blas& staticBlas() { return staticBlas_; }
    const Blas& staticBlas() const { return staticBlas_; }
    bool isInStaticBlas(uint32_t instance) const { return states_[instance].isInStaticBlas; }
    uint32_t tlasRoot() const { return tlasNodes_.count != 0 ? tlasNodes_.first : bvh::NO_CHILD; }
    bool hasInstances() const { return hasInstances_; } ///< Whether the TLAS has any.
    uint64_t version() const { return version_; }       ///< Grows with each `update` that has anything to do.

    gpu::MirroredBuffer<bvh::BvhNode> nodes; ///< Of every BLAS and of the TLAS.
    gpu::MirroredBuffer<Triangle> triangles;
    gpu::MirroredBuffer<InstanceRecord> instanceRecords;

private:
    struct InstanceState {
        Aabb box; ///< In the TLAS.
        bool isInStaticBlas = false;
        bool isStale = false; ///< It is listed in `staleInstances_`.
        bool hasRecord = false;
        bool hasMoved = false; ///< Since its record was last written.
    };

    std::vector<Triangle> trianglesOf(const MeshData& mesh) const;
    Blas storeBlas(std::span<const Triangle> source, const bvh::Bvh& bvh);
    Blas buildBlas(std::span<const Triangle> source, bvh::BvhPreference preference);

    uint32_t triangleCount(const InstanceData& instance) const;
    bool belongsInStaticBlas(const InstanceData& instance) const;
    bool staticBlasNeedsRebuild() const;
    void buildStaticBlas();
    void updateStaticFlags();

    Aabb boxInTlas(const InstanceData& instance) const;
    void buildTlas();
    float refitTlas();

    void markStale(uint32_t instance);
    void writeRecord(uint32_t index, const InstanceData& instance);

    const gpu::Device& device_;
    Meshes& meshes_;
    const Instances& instances_;
    dvec3 origin_{0};

    Blas staticBlas_;
    uint64_t staticTriangleCount_ = 0; // When it was built, without the duplicates that spatial splits make.
    Range tlasNodes_;
    float tlasAreaWhenBuilt_ = 0;
    bool hasInstances_ = false;

    std::vector<InstanceState> states_;
    std::vector<uint32_t> staleInstances_; // Those whose box and record must be written again.
    uint64_t version_ = 1;
    bool membersChanged_ = false;
    bool anyMoved_ = false;
    bool staticFlagsChanged_ = false;
};

} // namespace aglow::scene
