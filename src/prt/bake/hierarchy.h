#pragma once

#include "prt/data/baked.h"

#include <span>

namespace aglow::prt {

/// A tree of clusters over the surfels. Surfels share a cluster only if they face the same way and are connected
/// through probes that they see in common, so no wall crosses a cluster.
struct Hierarchy {
    static constexpr uint32_t none = ~0U;

    /// The sky's patches come first, then the surfels, then the clusters level by level, so a parent's index is above
    /// its children's.
    struct Node {
        vec3 position{}; ///< Of one of its surfels.
        float width = 0;
        uint32_t parent = none;
        uint32_t block = 0;
        uint32_t level = 0;
        uint32_t surfels = 1; ///< How many lie below it.
    };
    std::vector<Node> nodes;
};

Hierarchy::Node nodeOf(const Grid& grid, const Surfel& surfel);

/// Surfels of different `kinds` never share a cluster.
Hierarchy buildHierarchy(const Grid& grid, std::span<const Surfel> surfels, std::span<const uint32_t> kinds);

} // namespace aglow::prt
