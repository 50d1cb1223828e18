// A four-wide BVH over boxes that come, move and go, for the TLAS. An edit takes time for the tree's depth alone.
//
// It is based on:
// - Goldsmith and Salmon 1987, "Automatic Creation of Object Hierarchies for Ray Tracing": insertion by least area.
// - Kopta et al. 2012, "Fast, Effective BVH Updates for Animated Scenes": rotations.
#pragma once

#include "bvh/bvh.h"

namespace aglow::bvh {

/// Node 0 is the root. No traversal needs more than TLAS_STACK entries.
class DynamicBvh {
public:
    void set(uint32_t item, const Aabb& box); ///< Adds an item, or moves it. It takes effect in `update`.
    void remove(uint32_t item) noexcept;      ///< If it is there.
    void shift(const vec3& offset);           ///< Says that the next calls of `set` move all items by this.
    void update(const Workers& workers);

    uint32_t itemCount() const { return itemCount_; }
    uint32_t nodeCount() const { return static_cast<uint32_t>(nodes_.size()); }
    /// Its leaves are INSTANCE_CHILD plus their item.
    BvhNode node(uint32_t index) const;

    /// The nodes that `node` now gives differently than at the last `forgetChanges`.
    std::span<const uint32_t> changedNodes() const { return changed_; }
    void forgetChanges();

private:
    static constexpr uint32_t none = NO_CHILD;

    struct Node {
        std::array<Aabb, 4> boxes{};
        std::array<uint32_t, 4> children{none, none, none, none};
        uint32_t parent = none;
        uint8_t count = 0;
        uint8_t stackNeed = 0;
        bool needsRefit = false;
        bool hasChanged = false;

        Aabb bounds() const;
        uint32_t slotOf(uint32_t child) const;
    };

    struct Leaf {
        Aabb box;
        vec3 home{
            0}; ///< Its centre when it was inserted. Once it has strayed from there by `range`, it is inserted again.
        float range = 0;
        uint32_t node = none;
        bool isPresent = false;
        bool isPending = false; ///< It is listed in `pending_`.
    };

    void reserveNodes(size_t count);
    uint32_t newNode();
    void setChild(uint32_t parent, uint32_t slot, uint32_t child, const Aabb& box);
    void noteChange(uint32_t node);
    uint8_t stackNeedOf(uint32_t child) const { return isNode(child) ? nodes_[child].stackNeed : 0; }
    void measureStackNeed(uint32_t node);
    void settle(uint32_t item);

    void insert(uint32_t item);
    void unlink(uint32_t item);
    void rotate(uint32_t node);
    void mendUpward(uint32_t node);
    Aabb refit(uint32_t node);
    void rebuild(const Workers& workers);

    std::vector<Node> nodes_;
    std::vector<uint32_t> freeNodes_, changed_; // Both have room for all nodes.
    std::vector<Leaf> leaves_;                  // By item.
    std::vector<uint32_t> pending_;             // The items to insert.
    uint32_t itemCount_ = 0;
};

} // namespace aglow::bvh
