#include "prt/bake/octree.h"

#include <numeric>

namespace aglow::prt {
namespace {

ivec3 bitsOf(uint32_t corner) {
    return {corner & 1U, corner >> 1U & 1U, corner >> 2U};
}

// The signs of the direction from the parent's centre to the corner that the cell shares with its parent.
ivec3 outward(const Cell& cell) {
    return 2 * (cell.at & 1) - 1;
}

using TriangleList = std::vector<uint32_t>;

// Gives each child the triangles that come within a quarter of the child's width.
std::array<TriangleList, 8> distributeToChildren(const Grid& grid, const Cell& cell,
                                                 std::span<const bvh::Triangle> triangles,
                                                 std::span<const uint32_t> nearby) {
    std::array<Aabb, 8> boxes;
    for (uint32_t i = 0; i < 8; ++i) {
        boxes.at(i) = grid.boxOf(cell.child(i)).padded(grid.widthOf(cell) / 8);
    }
    std::array<TriangleList, 8> perChild;
    for (const uint32_t index : nearby) {
        // The triangle's bounds limit the children that it can touch. Most triangles then need only one exact test.
        const bvh::Triangle& triangle = triangles[index];
        const Aabb bounds = boundsOfTriangle(triangle.a, triangle.b, triangle.c);
        const auto childOf = [](const glm::bvec3& isUpper) {
            return uvec3(isUpper).x | uvec3(isUpper).z << 1U | uvec3(isUpper).y << 2U;
        };
        const uint32_t first = childOf(glm::greaterThan(bounds.min, boxes[0].max));
        const uint32_t last = childOf(glm::greaterThanEqual(bounds.max, boxes[7].min));
        for (uint32_t i = first; i <= last; ++i) {
            if ((i & first) == first && (i | last) == last && touches(triangle, boxes.at(i))) {
                perChild.at(i).push_back(index);
            }
        }
    }
    return perChild;
}

struct CellTriangles {
    Cell cell;
    TriangleList nearby;
};

// All eight children of each parent. The few cells at the top hold most of the triangles, so threads share a cell's
// list in pieces.
std::vector<CellTriangles> childrenOf(const Grid& grid, std::span<const CellTriangles> parents,
                                      std::span<const bvh::Triangle> triangles, const Workers& workers) {
    constexpr size_t trianglesPerPiece = 4096;
    struct Piece {
        size_t parent = 0;
        std::span<const uint32_t> nearby;
        std::array<TriangleList, 8> perChild{};
    };
    std::vector<Piece> pieces;
    std::vector<CellTriangles> children;
    for (size_t parent = 0; parent < parents.size(); ++parent) {
        const std::span<const uint32_t> nearby = parents[parent].nearby;
        for (size_t first = 0; first < nearby.size(); first += trianglesPerPiece) {
            pieces.push_back({parent, nearby.subspan(first, std::min(trianglesPerPiece, nearby.size() - first))});
        }
        for (uint32_t i = 0; i < 8; ++i) {
            children.push_back({parents[parent].cell.child(i), {}});
        }
    }
    workers.forEach(pieces.size(), [&](size_t i) {
        pieces[i].perChild = distributeToChildren(grid, parents[pieces[i].parent].cell, triangles, pieces[i].nearby);
    });
    for (const Piece& piece : pieces) {
        for (size_t child = 8 * piece.parent; const TriangleList& part : piece.perChild) {
            TriangleList& nearby = children[child++].nearby;
            nearby.insert(nearby.end(), part.begin(), part.end());
        }
    }
    return children;
}

} // namespace

void Octree::split(const Cell& cell) {
    std::vector<Cell> stack{cell};
    while (!stack.empty()) {
        const Cell next = stack.back();
        stack.pop_back();
        if (next.layer <= blockLayer && isInBounds(next) && split_.insert(next.key()).second) {
            // Its neighbours must exist, so their parents must be split.
            for (uint32_t i = 0; i < 8; ++i) {
                stack.push_back({next.parent().at + outward(next) * bitsOf(i), next.layer + 1});
            }
        }
    }
}

void Octree::walk(std::span<const bvh::Triangle> triangles, const Visit& visit) const {
    // It begins at an imaginary root that holds all blocks.
    const auto levelsAboveBlocks =
        static_cast<uint32_t>(std::bit_width(static_cast<uint32_t>(largest(grid_.blocks) - 1)));
    std::vector<CellTriangles> layer{
        {{.layer = blockLayer + std::max(levelsAboveBlocks, 1U)}, TriangleList(triangles.size())}};
    std::iota(layer[0].nearby.begin(), layer[0].nearby.end(), 0);
    while (!layer.empty()) {
        for (const auto& [cell, nearby] : layer) {
            if (cell.layer <= blockLayer) {
                visit(cell, nearby);
            }
        }
        std::erase_if(layer, [&](const CellTriangles& each) { return !isSplit(each.cell); });
        layer = childrenOf(grid_, layer, triangles, workers_);
        std::erase_if(layer, [&](const CellTriangles& each) { return !isInBounds(each.cell); });
    }
}

Corners Octree::cornersOf(const Cell& leaf) const {
    // Seven neighbours of the parent touch the corner that it shares with the leaf. This has a bit for each of them
    // that is not split, and so is larger than the leaf.
    uint32_t coarse = 0;
    for (uint32_t i = 1; i < 8; ++i) {
        const Cell neighbour{leaf.parent().at + outward(leaf) * bitsOf(i), leaf.layer + 1};
        coarse |= isInBounds(neighbour) && !isSplit(neighbour) ? 1U << i : 0;
    }
    Corners corners;
    const ivec3 shared = leaf.firstVoxel() + (leaf.at & 1) * leaf.width();
    for (uint32_t corner = 0; corner < 8; ++corner) {
        // A corner hangs if one of those touches it. Bit k of `corner` moves it inward along axis k, and bit k of `i`
        // moves the neighbour outward along it, so they touch when they have no bit in common.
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
