#pragma once

#include "base/workers.h"
#include "prt/data/baked.h"
#include "prt/data/geometry.h"

#include <functional>
#include <unordered_set>

namespace aglow::prt {

/// The corners whose probes a leaf interpolates, in the order of <aglow/shaders/detail/leaf_weights.glsl>.
struct Corners {
    std::array<Cell, 8> cells{}; ///< `at` is a corner's position in voxels, and `layer` that of its cell.
    uint32_t hanging = 0;        ///< A bit for each corner that was replaced by one of the parent's.
};

/// The octrees of all blocks, stored as the set of cells that are split. They are 2:1 balanced: leaves that touch, even
/// at a point or across blocks, differ by one layer at most.
class Octree {
public:
    Octree(const Grid& grid, Workers workers) : grid_(grid), workers_(std::move(workers)) {}

    const Grid& grid() const { return grid_; }
    const Workers& workers() const { return workers_; }
    size_t splitCount() const { return split_.size(); }
    bool isSplit(const Cell& cell) const { return cell.layer > blockLayer || split_.contains(cell.key()); }

    /// Splits a cell, and any others that must be split to keep the balance.
    void split(const Cell& cell);

    /// Visits the cells within the grid's bounds one layer at a time, from the top. Each comes with the indices of the
    /// triangles within a quarter of its width. `visit` may split its cell.
    using Visit = std::function<void(const Cell&, std::span<const uint32_t>)>;
    void walk(std::span<const bvh::Triangle> triangles, const Visit& visit) const;

    Corners cornersOf(const Cell& leaf) const;
    size_t cornerCount() const; ///< Counts each corner once, and no hanging ones.

private:
    bool isInBounds(const Cell& cell) const { return grid_.boxOf(cell).overlaps({grid_.min, grid_.max}); }

    Grid grid_;
    Workers workers_;
    std::unordered_set<uint64_t> split_;
};

} // namespace aglow::prt
