// The light BVH, which light_bvh.glsl samples. One holds the local lights. Each emissive instance has one over its
// triangles, and a last one joins those. It is based on:
// - Conty Estevez and Kulla 2018, "Importance Sampling of Many Lights with Adaptive Tree Splitting".
// - Moreau, Pharr and Clarberg 2019, "Dynamic Many-Light Sampling for Real-Time Ray Tracing": two levels, and refits.
#pragma once

#include "gpu/mirrored_buffer.h"
#include "scene/lights/light_bounds.h"

namespace aglow::scene {

/// The nodes of all of a scene's light BVHs.
using LightBvhNodes = gpu::MirroredBuffer<LightBvhNode>;

/// A binary tree with a leaf for each light. Lights keep the numbers that they had in `build`.
/// After a call has thrown, only `build` and `clear` may follow.
class LightBvh {
public:
    struct Leaf {
        LightBounds bounds;
        uint32_t index = 0; ///< Its node's: LIGHT_BVH_LEAF and what it stands for, or the root of another tree.
    };

    explicit LightBvh(LightBvhNodes& nodes) : nodes_(nodes) {}
    LightBvh(const LightBvh&) = delete;
    LightBvh& operator=(const LightBvh&) = delete;
    ~LightBvh() { clear(); }

    void requireRoom(size_t lights) const { nodes_.requireRoom(2 * lights); }
    void build(std::span<const Leaf> leaves);
    void clear();

    /// These keep the tree's shape. The first takes logarithmic time, and the second linear time.
    void refit(uint32_t light, const LightBounds& bounds);
    void refitAll(std::span<const Leaf> leaves);
    /// Whether refits have made it so much worse that it should be built again.
    bool hasDegraded() const;

    size_t size() const { return leafNodes_.size(); }
    uint32_t root() const { return range_.count != 0 ? range_.first : NO_LIGHT_INDEX; } ///< Its topmost pair of nodes.
    uint32_t nodeOf(uint32_t light) const { return range_.first + leafNodes_[light]; }
    LightBounds bounds() const { return unionOf(bounds_[0], bounds_[1]); }

private:
    void setBounds(uint32_t node, const LightBounds& bounds);
    LightBounds boundsOfChildren(uint32_t node) const;
    double relativeCost() const;

    LightBvhNodes& nodes_;
    Range range_;
    // Nodes are counted from the start of the range here. Children come after their parents.
    std::vector<LightBounds> bounds_;
    std::vector<uint32_t> leafNodes_;
    double cost_ = 0; // Summed over the nodes.
    double relativeCostWhenBuilt_ = 0;
};

} // namespace aglow::scene
