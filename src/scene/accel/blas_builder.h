// Builds a BLAS on the CPU. It needs no scene, and so may run on any thread.
#pragma once

#include "bvh/bvh.h"
#include "scene/geometry/mesh_geometry.h"

#include <memory>
#include <optional>

namespace aglow::scene {

/// A mesh as it goes into a BLAS. The defaults are those of its own.
struct BlasPart {
    std::shared_ptr<const MeshGeometry> geometry;
    dmat4 transform{1};
    uint32_t firstIndexRow = 0;
    uint32_t instance = NO_INSTANCE;
    uint32_t flags = 0;
};

/// Its nodes and quads are numbered from 0.
struct BuiltBlas {
    std::vector<bvh::BvhNode> nodes;
    std::vector<Quad> quads;
    std::vector<uint8_t> depths; ///< Of each node of a mesh's own BLAS, which a refit needs.
    uint32_t opaqueCount = 0;    ///< For the driver's BLAS: its first quads, which stop every ray.
    bool isQuick = false;        ///< A better one is worth building.
};

/// Without a preference it builds no nodes, and leaves that to the driver.
BuiltBlas buildBlas(const std::vector<BlasPart>& parts, std::optional<bvh::BvhPreference> preference,
                    const Workers& workers);

} // namespace aglow::scene
