#include "bvh/linear_builder.h"

#include <bit>
#include <numeric>

namespace aglow::bvh {
namespace {

constexpr uint32_t bitsPerAxis = 10;
constexpr uint32_t cellsPerAxis = 1U << bitsPerAxis;

struct Key {
    uint32_t code = 0;
    uint32_t quad = 0;
};

// Moves bit i to bit 3 i.
uint32_t spreadBits(uint32_t bits) {
    bits = (bits | bits << 16U) & 0x030000FFU;
    bits = (bits | bits << 8U) & 0x0300F00FU;
    bits = (bits | bits << 4U) & 0x030C30C3U;
    return (bits | bits << 2U) & 0x09249249U;
}

// By a radix sort in three passes.
std::vector<Key> sortedKeys(std::span<const Quad> quads) {
    Aabb centres;
    std::ranges::for_each(quads, [&](const Quad& quad) { centres.grow(quad.a + quad.c); });
    const float scale = (cellsPerAxis - 1) / std::max(largest(centres.size()), 1e-30F);
    std::vector<Key> keys(quads.size());
    for (uint32_t i = 0; i < keys.size(); ++i) {
        const uvec3 cell = (quads[i].a + quads[i].c - centres.min) * scale;
        keys[i] = {spreadBits(cell.x) | spreadBits(cell.y) << 1U | spreadBits(cell.z) << 2U, i};
    }
    std::vector<Key> sorted(keys.size());
    for (uint32_t shift = 0; shift < 3 * bitsPerAxis; shift += bitsPerAxis) {
        std::array<uint32_t, cellsPerAxis> starts{};
        std::ranges::for_each(keys, [&](const Key& key) { ++starts[(key.code >> shift) % cellsPerAxis]; });
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        std::ranges::for_each(keys,
                              [&](const Key& key) { sorted[starts[(key.code >> shift) % cellsPerAxis]++] = key; });
        std::swap(keys, sorted);
    }
    return keys;
}

using Run = std::span<const Key>;

std::array<Run, 2> halvesOf(Run run, bool mustBalance) {
    const uint32_t bit = std::bit_floor(run.front().code ^ run.back().code);
    const size_t count =
        bit == 0 || mustBalance
            ? run.size() / 2
            : std::ranges::partition_point(run, [&](const Key& key) { return (key.code & bit) == 0; }) - run.begin();
    return {run.first(count), run.subspan(count)};
}

struct LinearBuilder {
    std::span<const Quad> quads;
    Bvh bvh{};

    uint32_t addLeaf(Run run, Aabb& box) {
        const auto first = static_cast<uint32_t>(bvh.order.size());
        for (const Key& key : run) {
            bvh.order.push_back(key.quad);
            box.grow(boundsOf(quads[key.quad]));
        }
        return LEAF_CHILD + 4 * first + static_cast<uint32_t>(run.size()) - 1;
    }

    uint32_t addNode(Run run, uint32_t stackRoom, Aabb& box) { // NOLINT(misc-no-recursion): the stack's room bounds it
        // A balanced tree leaves three entries on the stack for every two bits of its size.
        const bool mustBalance = 3 * (static_cast<uint32_t>(std::bit_width(run.size())) / 2 + 2) > stackRoom;
        std::array<Run, 4> parts{run};
        for (size_t count = 1; count < parts.size(); ++count) {
            Run& longest = *std::ranges::max_element(parts, {}, &Run::size);
            if (longest.size() > QUADS_PER_LEAF) {
                const auto [first, second] = halvesOf(longest, mustBalance);
                longest = first;
                parts[count] = second;
            }
        }
        const auto index = static_cast<uint32_t>(bvh.nodes.size());
        bvh.nodes.emplace_back();
        BvhNode node{.children = uvec4(NO_CHILD)};
        for (int slot = 0; const Run part : parts) {
            Aabb own;
            if (!part.empty()) {
                node.children[slot] =
                    part.size() > QUADS_PER_LEAF ? addNode(part, stackRoom - 3, own) : addLeaf(part, own);
            }
            setChildBox(node, slot++, own);
            box.grow(own);
        }
        bvh.nodes[index] = node;
        return index;
    }
};

} // namespace

Bvh buildLinearBvh(std::span<const Quad> quads) {
    const std::vector<Key> keys = sortedKeys(quads);
    LinearBuilder builder{quads};
    builder.bvh.order.reserve(quads.size());
    builder.bvh.nodes.reserve(quads.size() / 4 + 1);
    Aabb box;
    builder.addNode(keys, BLAS_STACK, box);
    return std::move(builder.bvh);
}

} // namespace aglow::bvh
