// The binary tree that a four-wide one is made from.
#pragma once

#include "bvh/splitter.h"

#include <deque>

namespace aglow::bvh {

struct Bvh;

struct BuildNode {
    Aabb box;
    std::array<BuildNode*, 2> children{}; ///< Null in a leaf.
    BuildNode* parent = nullptr;          ///< Only within a tree from `buildBinaryTree`.
    Bvh* collapsed = nullptr;             ///< In place of the children, if the subtree is four-wide already.
    uint32_t item = 0;                    ///< Of a leaf.
    uint32_t leafCount = 1;

    /// For the collapse: the subtree's SAH cost if it may fill up to 1, 2, 3 or 4 slots of a wide node, and how many of
    /// those its first child then gets. That is 0 if the subtree stays whole, in one slot.
    std::array<float, 4> costs{};
    std::array<uint8_t, 4> firstSlots{};
    uint8_t height = 0; ///< For a collapsed subtree, the entries of the tracer's stack that it needs.
    bool isWideLeaf = false;

    void sumUpChildren() {
        leafCount = children[0]->leafCount + children[1]->leafCount;
        height = std::max(children[0]->height, children[1]->height) + 1;
    }
};

/// Some items, and the limits on the subtree over them.
struct Subset {
    std::vector<Item> items;
    Aabb box;
    uint32_t maxHeight = 0;
    size_t maxDuplicates = 0; ///< The references that spatial splits may add.
};

/// Splits a subset of two or more items once.
std::array<Subset, 2> splitSubset(Subset subset, Splitter splitter);

/// Builds down to single items. The root is the first node.
std::deque<BuildNode> buildBinaryTree(Subset subset, Splitter splitter);

} // namespace aglow::bvh
