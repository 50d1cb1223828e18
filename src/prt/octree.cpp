#include "prt/octree.h"

#include <numeric>

namespace aglow::prt {
namespace {

constexpr uint32_t aboveAllBlocks = blockLayer + std::countr_zero(mostBlocksPerAxis);

ivec3 bitsOf(uint32_t corner) {
    return {corner & 1U, corner >> 1U & 1U, corner >> 2U};
}

// From a cell's parent toward the corner that the two share.
ivec3 outward(const Cell& cell) {
    return 2 * (cell.at & 1) - 1;
}

} // namespace

void Octree::split(const Cell& cell) {
    std::vector<Cell> due{cell};
    while (!due.empty()) {
        const Cell next = due.back();
        due.pop_back();
        if (next.layer <= blockLayer && isUsed(next) && split_.insert(next.key()).second) {
            // Its neighbours must exist, so their parents must be split.
            for (uint32_t i = 0; i < 8; ++i) {
                due.push_back({next.parent().at + outward(next) * bitsOf(i), next.layer + 1});
            }
        }
    }
}

void Octree::walk(std::span<const scene::Triangle> triangles, const Visit& visit) const {
    std::array<std::vector<uint32_t>, aboveAllBlocks + 2> near; // For each layer, of the cell being visited.
    near.back().resize(triangles.size());
    std::iota(near.back().begin(), near.back().end(), 0);
    std::vector<Cell> due{{.layer = aboveAllBlocks}};
    while (!due.empty()) {
        const Cell cell = due.back();
        due.pop_back();
        if (!isUsed(cell)) {
            continue;
        }
        const Aabb box = grid_.boxOf(cell).padded(grid_.widthOf(cell) / 4);
        near.at(cell.layer).clear();
        std::ranges::copy_if(near.at(cell.layer + 1), std::back_inserter(near.at(cell.layer)),
                             [&](uint32_t triangle) { return touches(triangles[triangle], box); });
        if (cell.layer <= blockLayer) {
            visit(cell, near.at(cell.layer));
        }
        for (uint32_t i = isSplit(cell) ? 8 : 0; i-- > 0;) {
            due.push_back(cell.child(i));
        }
    }
}

Corners Octree::cornersOf(const Cell& leaf) const {
    uint32_t coarse = 0; // The parent's neighbours around the shared corner that are leaves.
    for (uint32_t i = 1; i < 8; ++i) {
        const Cell neighbour{leaf.parent().at + outward(leaf) * bitsOf(i), leaf.layer + 1};
        coarse |= isUsed(neighbour) && !isSplit(neighbour) ? 1U << i : 0;
    }
    Corners corners;
    const ivec3 shared = leaf.firstVoxel() + (leaf.at & 1) * leaf.width();
    for (uint32_t corner = 0; corner < 8; ++corner) {
        // A neighbour touches a corner unless it lies along an axis on which the corner has left the parent's face.
        uint32_t hangs = 0;
        for (uint32_t i = 1; i < 8 && corner != 0; ++i) {
            hangs |= (i & corner) == 0 ? coarse >> i & 1U : 0;
        }
        corners.hanging |= hangs << corner;
        corners.cells.at(corner) = {shared - outward(leaf) * bitsOf(corner) * (leaf.width() << hangs),
                                    leaf.layer + hangs};
    }
    return corners;
}

size_t Octree::cornerCount() const {
    std::unordered_set<uint64_t> all;
    walk({}, [&](const Cell& cell, std::span<const uint32_t>) {
        if (!isSplit(cell)) {
            for (const Cell& corner : cornersOf(cell).cells) {
                all.insert(Cell{corner.at}.key());
            }
        }
    });
    return all.size();
}

} // namespace aglow::prt
