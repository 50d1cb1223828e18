// Divides a leaf where walls shut its parts off from each other. This is what keeps PRT's light from leaking through
// walls. Lesser occlusion is left to the probes' distance maps.
#pragma once

#include "prt/bake/leaf_samples.h"
#include "prt/bake/records.h"
#include "prt/data/baked.h"

namespace aglow::prt {

/// A region before the probes have their numbers.
struct RegionPlan {
    uint32_t candidates = 0; ///< The probes that it may see: PROBES_PER_CORNER bits for each corner.
    /// A region in which most surfaces see no corner's probe gets one of its own, here: relative to the leaf's centre,
    /// in leaf widths.
    std::optional<vec3> fallbackProbe;
};

/// A leaf's BSP tree. Its links index its own `splits` and `regions`.
struct Partition {
    uint32_t link = 0;
    bool isExact = true; ///< False if its planes only approximate the leaf's surfaces.
    std::vector<Split> splits;
    std::vector<RegionPlan> regions;
};

/// Builds the BSP tree as a decision tree, which separates the samples by the space that they are in. It splits
/// greedily by Gini impurity, and prunes the splits that gain too little. `clearance` is in leaf widths.
Partition partition(const LeafSamples& samples, std::span<const VisibilityResult> results, float clearance);

} // namespace aglow::prt
