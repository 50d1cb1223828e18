// Checks a decoded bake, so that no file can make the loader or a shader read out of bounds or loop for ever.
#include "bakefile/format.h"

namespace aglow::bakefile {
namespace {

using probes::AGLOW_BRANCH, probes::AGLOW_KIND_BITS, probes::AGLOW_NO_PROBE, probes::AGLOW_PROBE_BITS,
    probes::AGLOW_REGION, probes::AGLOW_ROW_BITS;

constexpr uint32_t halfInfinity = 0x7C00; // The bits of NaNs and of negative half floats are greater.
constexpr uint64_t maxPatches = 1U << 30U;
constexpr uint32_t maxEntriesPerOwner = 2 * prt::maxRaysPerProbe;

bool isLength(float value) {
    return value >= 1e-20F && value <= farthestCoordinate;
}

void requireIntactTree(const prt::Block& block) {
    // A split may link only to later splits. That rules out cycles, and lets one backward pass find each subtree's
    // depth.
    std::vector<uint32_t> depths(block.splits.size());
    const auto depthOf = [&](uint32_t link, size_t firstAllowed) -> uint32_t {
        const uint32_t target = link & AGLOW_ROW_BITS;
        if ((link & AGLOW_KIND_BITS) == AGLOW_BRANCH) {
            requireIntact(target >= firstAllowed && target < depths.size(), "a link leads to no plane");
            return depths[target];
        }
        requireIntact(link == 0 || (link == (AGLOW_REGION | target) && target < block.regions.size()),
                      "a link leads to no region");
        return 0;
    };
    for (size_t i = depths.size(); i-- > 0;) {
        depths[i] = 1 + std::max(depthOf(block.splits[i].links[0], i + 1), depthOf(block.splits[i].links[1], i + 1));
        requireIntact(depths[i] <= prt::maxSplitDepth, "a leaf has too many planes");
    }

    // Each leaf covers a range of voxels in Morton order, and the ranges must ascend without overlapping.
    uint32_t nextVoxel = 0;
    for (const prt::Leaf& leaf : block.leaves) {
        const std::optional<prt::Cell> cell = prt::cellOf(leaf.code);
        requireIntact(cell.has_value(), "a leaf's locational code is invalid");
        const uint32_t voxels = 1U << 3 * cell->layer;
        const uint32_t first = leaf.code >> 1U & ~(voxels - 1);
        requireIntact(first >= nextVoxel, "leaves overlap");
        nextVoxel = first + voxels;
        depthOf(leaf.link, 0);
    }
}

} // namespace

void requireIntact(const prt::Index& index) {
    const prt::Grid& grid = index.head.grid;
    requireIntact(isWithin(grid.blocks, 1, prt::maxBlocksPerAxis) && grid.blockCount() <= prt::maxBlocks &&
                      grid.blockCount() == index.blocks.size(),
                  "its blocks do not fill its grid");
    // The grid is padded around the scene, so its origin may lie beyond the limit on positions.
    requireIntact(isPosition(grid.origin / 2.0) && isLength(grid.voxel) && isLength(grid.spacing) &&
                      isLength(grid.surfelWidth),
                  "its origin or its scale is out of range");
    requireIntact(isWithin(grid.min, 0, farthestCoordinate) && isWithin(grid.max - grid.min, 0, farthestCoordinate) &&
                      isWithin(grid.max / grid.widthOf({}) / vec3(grid.blocks), 0, 1.001),
                  "its bounds lie outside its grid");
    uint64_t probeCount = 0;
    uint64_t patchCount = 0;
    for (const prt::BlockCounts& counts : index.blocks) {
        probeCount += counts.probes;
        patchCount += uint64_t{counts.surfels} + counts.clusters;
        // With the octree's nodes above it, each takes under 32 rows on the GPU, all of which a link must reach.
        requireIntact(uint64_t{counts.leaves} + counts.splits + counts.regions <= AGLOW_ROW_BITS / 32,
                      "a block has too many leaves");
    }
    requireIntact(probeCount <= prt::maxProbes && patchCount <= maxPatches, "it has too many probes or surfels");
    for (const prt::BakedMaterial& material : index.materials) {
        requireIntact(isWithin(material.albedo, 0, 1) && isLight(toRgb(material.emission)),
                      "a material's colour is out of range");
    }
}

void requireIntact(const prt::Block& block) {
    const prt::Index& index = *block.index;
    const auto requireProbe = [&](uint32_t probe) {
        requireIntact(probe < index.firstProbes.back() || probe == AGLOW_NO_PROBE, "there is no such probe");
    };
    const auto entriesOf = [&](const auto& owner) {
        requireIntact(uint64_t{owner.firstEntry} + owner.entryCount <= block.entries.size() &&
                          owner.entryCount <= maxEntriesPerOwner,
                      "a run of entries lies outside its block");
        return std::span(block.entries).subspan(owner.firstEntry, owner.entryCount);
    };

    requireIntactTree(block);
    for (const prt::Region& region : block.regions) {
        for (const uint32_t corner : region) {
            const auto probesInUse = static_cast<uint32_t>(std::bit_width(prt::candidatesOf(corner)));
            requireProbe(probesInUse != 0 ? (corner & AGLOW_PROBE_BITS) + probesInUse - 1 : AGLOW_NO_PROBE);
        }
    }
    for (const prt::TransferEntry& entry : block.entries) {
        requireIntact(entry.patchNumber < index.firstPatches.back(), "there is no such patch");
        requireIntact(entry.directionAndWeight >> 16U < halfInfinity, "a weight is negative or not finite");
    }
    for (const prt::ProbeRecord& probe : block.probes) {
        requireIntact(isPosition(probe.position), "a probe's position is NaN or out of range");
        requireIntact(isLength(probe.reach), "a probe's reach is out of range");
        entriesOf(probe);
        requireIntact(probe.tintCount <= probe.entryCount &&
                          probe.tintCount <= block.entries.size() - probe.firstEntry - probe.entryCount,
                      "a probe's tints lie outside its block");
    }
    for (const prt::Surfel& surfel : block.surfels) {
        requireIntact(isPosition(surfel.position), "a surfel's position is NaN or out of range");
        requireIntact(surfel.material < index.materials.size(), "there is no such material");
        std::ranges::for_each(std::bit_cast<std::array<uint32_t, 4>>(surfel.probes), requireProbe);
    }
    // A cluster's members must be patches of its own block that come before it, so they are loaded whenever it is.
    uint32_t patchesBefore = prt::countOf(block.surfels);
    uint32_t nextEntry = 0;
    for (const prt::Cluster& cluster : block.clusters) {
        requireIntact(cluster.level >= 1 && cluster.level <= prt::CLUSTER_LEVELS, "a cluster's level is out of range");
        requireIntact(cluster.firstEntry >= nextEntry, "clusters share entries");
        for (const prt::TransferEntry& member : entriesOf(cluster)) {
            requireIntact(member.patchNumber - index.firstPatches[block.number] < patchesBefore,
                          "a cluster's member does not precede it in its block");
        }
        nextEntry = cluster.firstEntry + cluster.entryCount;
        ++patchesBefore;
    }
}

} // namespace aglow::bakefile
