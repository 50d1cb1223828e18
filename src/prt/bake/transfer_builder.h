#pragma once

#include "base/workers.h"
#include "prt/bake/hierarchy.h"
#include "prt/bake/records.h"

#include <atomic>

namespace aglow::prt {

/// Reduces each probe's rays to a row of the transfer matrix. A row is a cut through the hierarchy: single surfels
/// nearby, and ever larger clusters further away. A member's weight in its cluster is the solid angle under which the
/// cluster's readers see that member.
class TransferBuilder {
public:
    /// An entry whose patch is still a node of the hierarchy.
    struct Entry {
        TransferEntry entry{};
        uint32_t tint = 0; ///< 0 for white.
    };
    using Row = std::vector<Entry>;

    /// The hierarchy holds the first `surfelCount` surfels. Those that are found later belong to no cluster.
    TransferBuilder(const Grid& grid, Hierarchy hierarchy, uint32_t surfelCount, const BakeOptions& options);

    /// `patches` are those of the hits, as SurfelBuilder numbers them. It also adds to the members' weights. Several
    /// threads may call it at once.
    Row rowOf(const vec3& probe, std::span<const CaptureHit> captureHits, std::span<const uint32_t> patches);

    /// Completes blocks that hold the probes with all surfels, the clusters that are in use, and all entries.
    void fill(std::span<Block> blocks, std::span<const Surfel> surfels, std::vector<Row> rows, const Workers& workers);

private:
    struct RayBundle;

    std::vector<RayBundle> bundlesOf(const vec3& probe, std::span<const CaptureHit> captureHits,
                                     std::span<const uint32_t> patches) const;
    void chooseClusters(std::span<RayBundle> bundles) const;
    uint32_t lowestCommonAncestor(std::span<const RayBundle> bundles) const;
    Entry entryFor(std::span<RayBundle> bundles, float u);
    std::vector<uint64_t> memberWeights() const;
    std::vector<std::vector<uint32_t>> nodesOfBlocks(std::span<const std::vector<uint32_t>> members) const;
    const Hierarchy::Node& node(uint32_t index) const { return index < nodes_.size() ? nodes_[index] : lateSurfel; }

    static constexpr Hierarchy::Node lateSurfel{};

    Grid grid_;
    BakeOptions options_;
    std::vector<Hierarchy::Node> nodes_; ///< Surfels that are found later are numbered after these.
    uint32_t firstCluster_;
    /// For each surfel and level, the solid angle of the rays that hit the surfel but read its ancestor of that level.
    /// It is in fixed point, so that the sum does not depend on the order of the threads.
    std::vector<std::array<std::atomic<uint64_t>, CLUSTER_LEVELS>> readWeights_;
};

} // namespace aglow::prt
