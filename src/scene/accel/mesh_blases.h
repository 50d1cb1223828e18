#pragma once

#include "scene/accel/stale_records.h"
#include "scene/geometry/meshes.h"

#include <future>
#include <list>

namespace aglow::scene {

/// Gives meshes the BLASes of their own that the TLAS leads to.
///
/// While the scene is loading they are built well. Later a large mesh gets a quick one, so that it appears in the next
/// frame, and a task builds a better one to take its place.
class MeshBlases {
public:
    MeshBlases(BlasStore& store, Meshes& meshes, StaleRecords& stale) : store_(store), meshes_(meshes), stale_(stale) {}

    void build(MeshData& mesh, bool isLoading); ///< Unless it has one. It sends nothing yet.
    void refine(MeshHandle handle);             ///< If its BLAS is a quick one.

    /// Takes what it uploads from `budget`.
    void update(uint64_t& budget);
    uint32_t pendingCount() const;

private:
    struct Refinement {
        MeshHandle mesh;
        std::weak_ptr<const MeshGeometry> geometry; ///< The mesh may be removed or replaced meanwhile.
        std::future<BuiltBlas> building{};
        Blas blas{};
    };

    MeshData* meshOf(const Refinement& refinement);
    bool advance(Refinement& refinement, MeshData& mesh, uint64_t& budget);

    BlasStore& store_;
    Meshes& meshes_;
    StaleRecords& stale_;
    std::list<Refinement> refinements_; // Oldest first.
};

} // namespace aglow::scene
