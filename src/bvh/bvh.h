// Builds a bounding volume hierarchy on the CPU: first a binary one, which is then collapsed to four children a node.
//
// It is based on:
// - Wald 2007, "On fast Construction of SAH-based Bounding Volume Hierarchies": binning.
// - Stich, Friedrich and Dietrich 2009, "Spatial Splits in Bounding Volume Hierarchies".
// - Bittner, Hapala and Havran 2013, "Fast Insertion-Based Optimization of Bounding Volume Hierarchies".
// - Ylitie, Karras and Laine 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs": the
//   collapse.
#pragma once

#include "base/math.h"
#include "bvh/records.h"

#include <array>
#include <span>
#include <vector>

namespace aglow {
struct Workers;
}

namespace aglow::bvh {

constexpr uint32_t QUADS_PER_LEAF = 3;

/// A four-wide tree. Node 0 is the root, parents precede their children, and leaves name runs of `order`.
struct Bvh {
    std::vector<BvhNode> nodes;
    std::vector<uint32_t> order;
};

struct BvhLimits {
    uint32_t leafSize;        ///< At most 4.
    uint32_t stackRoom;       ///< No traversal will need more entries, however the boxes lie.
    bool fillsLeaves = false; ///< Makes leaves as large as it may, which saves nodes.
};

enum class BvhPreference {
    Quick, ///< Built ten times as fast, and traced more slowly. Each quad is in one leaf.
    Small, ///< Each quad is in one leaf.
    Fast,  ///< Spatial splits may put large quads into several leaves, for up to 50% more memory.
};

/// `boxes` must not be empty.
Bvh buildBvh(std::span<const Aabb> boxes, BvhLimits limits, const Workers& workers);

Bvh buildBvh(std::span<const Quad> quads, BvhPreference preference, const Workers& workers);

inline bool isNode(uint32_t child) {
    return child < LEAF_CHILD;
}

inline std::array<uint32_t, 4> childrenOf(const BvhNode& node) {
    return {node.children.x, node.children.y, node.children.z, node.children.w};
}

/// The node of a tree whose nodes and leaves now begin at `bases`.
BvhNode relocated(BvhNode node, uvec2 bases);

inline Aabb boundsOf(const Quad& quad) {
    return {glm::min(glm::min(quad.a, quad.b), glm::min(quad.c, quad.d)),
            glm::max(glm::max(quad.a, quad.b), glm::max(quad.c, quad.d))};
}

Aabb boundsOf(const BvhNode& node);
void setChildBox(BvhNode& node, int slot, const Aabb& box);

} // namespace aglow::bvh
