// A bake in memory: an index that describes the whole, and blocks that can be loaded one by one. src/bakefile converts
// these records to and from its own, so their layout is no part of the file format.
#pragma once

#include <aglow/bake.h>

#include "base/math.h"
#include "prt/data/cell.h"
#include "prt/data/records.h"

#include <array>
#include <vector>

namespace aglow::prt {

constexpr uint32_t maxBlocksPerAxis = 512;
constexpr uint32_t maxBlocks = 65536;
constexpr uint32_t maxProbes = 1U << 20U;
constexpr uint32_t maxRaysPerProbe = 16384;
constexpr uint32_t maxSplitDepth = 8; ///< Of a leaf's BSP tree.

/// The grid of blocks. The bake's space has the scene's axes and unit, and its origin at the first block's minimum
/// corner.
struct Grid {
    dvec3 origin{}; ///< In world space.
    ivec3 blocks{};
    vec3 min{}, max{}; ///< The bounds of the space that has probes.
    float voxel = 0;
    float spacing = 0; ///< The width of a leaf at the surface layer.
    float surfelWidth = 0;

    uint32_t blockCount() const { return static_cast<uint32_t>(blocks.x * blocks.y * blocks.z); }
    uint32_t numberOf(const ivec3& block) const {
        return static_cast<uint32_t>((block.z * blocks.y + block.y) * blocks.x + block.x);
    }
    float widthOf(const Cell& cell) const { return voxel * static_cast<float>(cell.width()); }
    Aabb boxOf(const Cell& cell) const {
        return {vec3(cell.firstVoxel()) * voxel, vec3(cell.firstVoxel() + cell.width()) * voxel};
    }
};

/// One instance's material as it was baked. Its colours apply while the scene lacks that instance.
struct BakedMaterial {
    uint64_t instanceFingerprint = 0;
    vec3 albedo{}, emission{};
    uint64_t meshFingerprint = 0; ///< 0 if it is unknown.
};

struct BlockCounts {
    uint32_t leaves = 0, splits = 0, regions = 0, probes = 0, surfels = 0, clusters = 0, entries = 0;
};

struct Index {
    struct Head {
        Grid grid;
        uint64_t fingerprint = 0; ///< Of the geometry.
        uint32_t movedProbes = 0;
        uint32_t invalidCorners = 0;
    };

    Head head;
    std::vector<BlockCounts> blocks;
    std::vector<BakedMaterial> materials;

    /// The number of each block's first probe and first patch, followed by the totals. Each block begins on a new page.
    std::vector<uint32_t> firstProbes, firstPatches;
    void assignNumbers(); ///< Computes those from `blocks`.
};

/// Links are as in <aglow/shaders/detail/baked_layout.glsl>, but hold an index into the block's `splits` or `regions`
/// in place of a row.
struct Leaf {
    uint32_t code = 0;    ///< See codeOf.
    uint32_t link = 0;    ///< To the root of its BSP tree.
    uint32_t hanging = 0; ///< A bit for each hanging corner.
};

/// An inner node of a leaf's BSP tree.
struct Split {
    uvec2 plane{};                   ///< snorm16x4, relative to the leaf's centre and in leaf widths.
    std::array<uint32_t, 2> links{}; ///< Below it, and above.
};

/// A convex part of a leaf. It holds a corner word for each corner.
using Region = std::array<uint32_t, 8>;

/// `candidates` has a bit for each of the corner's probes that the region may see, from `firstProbe` on.
constexpr uint32_t cornerWord(uint32_t firstProbe, uint32_t candidates, uint32_t weight = probes::AGLOW_FULL_WEIGHT) {
    return firstProbe | candidates << probes::AGLOW_CANDIDATES_SHIFT | weight << probes::AGLOW_WEIGHT_SHIFT;
}

constexpr uint32_t candidatesOf(uint32_t cornerWord) {
    return cornerWord >> probes::AGLOW_CANDIDATES_SHIFT & ((1U << probes::AGLOW_PROBES_PER_CORNER) - 1);
}

/// As <aglow/shaders/detail/baked_layout.glsl> describes it. By default the probe sees all that is within its reach.
struct DistanceMap {
    struct Texel {
        uint8_t mean = 255;
        uint8_t deviation = 0;
    };
    std::array<Texel, size_t{probes::AGLOW_DISTANCE_MAP_SIDE} * probes::AGLOW_DISTANCE_MAP_SIDE> texels;
};

struct Block {
    std::shared_ptr<const Index> index;
    uint32_t number = 0;

    std::vector<Leaf> leaves; ///< In Morton order.
    std::vector<Split> splits;
    std::vector<Region> regions;
    std::vector<ProbeRecord> probes;
    std::vector<DistanceMap> distanceMaps; ///< One for each probe.
    std::vector<Surfel> surfels;           ///< A block numbers its patches in this order: surfels, then clusters.
    std::vector<Cluster> clusters;
    std::vector<TransferEntry> entries;

    BlockCounts counts() const;
};

inline uint32_t roundUpToPages(uint32_t count) {
    return roundUp(count, probes::AGLOW_PAGE_SIZE);
}

template <typename Array>
uint32_t countOf(const Array& array) {
    return static_cast<uint32_t>(array.size());
}

// Inline, since aglow::bakefile links only to what a shared core exports.
inline void Index::assignNumbers() {
    firstProbes = {0};
    firstPatches = {SKY_PATCHES};
    for (const BlockCounts& counts : blocks) {
        firstProbes.push_back(firstProbes.back() + roundUpToPages(counts.probes));
        firstPatches.push_back(firstPatches.back() + roundUpToPages(counts.surfels + counts.clusters));
    }
}

inline BlockCounts Block::counts() const {
    return {countOf(leaves),  countOf(splits),   countOf(regions), countOf(probes),
            countOf(surfels), countOf(clusters), countOf(entries)};
}

/// Makes a Bake: enters the blocks' counts in `index`, numbers them, and points each at the index.
Bake bind(Index index, std::vector<Block> blocks);

} // namespace aglow::prt
