#include "bvh/reinsertion.h"

#include <algorithm>

namespace aglow::bvh {
namespace {

// Each round moves this fraction of the nodes. Moving more builds slower, and traces only a few percent faster.
constexpr double reinsertedFraction = 0.05;
constexpr int reinsertionRounds = 2;
// Where most boxes overlap, the search for a place would otherwise visit the whole tree.
constexpr int maxPlacesTried = 256;

float unitedArea(Aabb box, const Aabb& other) {
    box.grow(other);
    return box.halfArea();
}

void refitUpFrom(BuildNode* node) {
    for (; node != nullptr; node = node->parent) {
        node->box = node->children[0]->box;
        node->box.grow(node->children[1]->box);
        node->sumUpChildren();
    }
}

void replaceChild(BuildNode& old, BuildNode& replacement) {
    BuildNode& parent = *old.parent;
    parent.children[parent.children[0] == &old ? 0 : 1] = &replacement;
    replacement.parent = &parent;
}

// Finds the best sibling for a subtree by branch and bound. A place costs the area of the new parent, plus the growth
// of all its ancestors.
struct PlaceSearch {
    const BuildNode& subtree;
    BuildNode* best = nullptr;
    float bestCost = 0;
    int triesLeft = maxPlacesTried;

    PlaceSearch(const BuildNode& moved, BuildNode& oldSibling)
        : subtree(moved), best(&oldSibling), bestCost(unitedArea(oldSibling.box, moved.box)) {
        for (const BuildNode* above = oldSibling.parent; above->parent != nullptr; above = above->parent) {
            bestCost += unitedArea(above->box, moved.box) - above->box.halfArea();
        }
    }

    // `room` is the height that each child of `node` may have.
    // NOLINTNEXTLINE(misc-no-recursion): `room` bounds it
    void tryChildren(const BuildNode& node, float growth, uint32_t room) {
        for (BuildNode* child : node.children) {
            if (growth + subtree.box.halfArea() >= bestCost || subtree.height >= room || triesLeft-- <= 0) {
                return;
            }
            const float cost = growth + unitedArea(child->box, subtree.box);
            if (cost < bestCost && child->height < room) {
                best = child;
                bestCost = cost;
            }
            if (child->children[0] != nullptr) {
                tryChildren(*child, cost - child->box.halfArea(), room - 1);
            }
        }
    }
};

// The subtree's parent goes with it, and joins it to its new sibling.
void reinsert(BuildNode& subtree, const BuildNode& root, uint32_t maxHeight) {
    BuildNode& joint = *subtree.parent;
    BuildNode& oldSibling = *joint.children[joint.children[0] == &subtree ? 1 : 0];
    replaceChild(joint, oldSibling);
    refitUpFrom(oldSibling.parent);

    PlaceSearch search(subtree, oldSibling);
    search.tryChildren(root, 0, maxHeight - 1);
    replaceChild(*search.best, joint);
    joint.children = {search.best, &subtree};
    search.best->parent = &joint;
    refitUpFrom(&joint);
}

} // namespace

void reinsertLargestSubtrees(std::deque<BuildNode>& nodes, uint32_t maxHeight) {
    const BuildNode& root = nodes.front();
    const auto count = static_cast<ptrdiff_t>(reinsertedFraction * static_cast<double>(nodes.size()));
    std::vector<std::pair<float, size_t>> byArea(nodes.size());
    for (int round = 0; round < reinsertionRounds; ++round) {
        for (size_t index = 0; const BuildNode& node : nodes) {
            byArea[index] = {-node.box.halfArea(), index};
            ++index;
        }
        std::ranges::nth_element(byArea, byArea.begin() + count);
        std::sort(byArea.begin(), byArea.begin() + count);
        for (const auto& [area, index] : std::span(byArea).first(count)) {
            if (BuildNode& node = nodes[index]; &node != &root && node.parent != &root) {
                reinsert(node, root, maxHeight);
            }
        }
    }
}

} // namespace aglow::bvh
