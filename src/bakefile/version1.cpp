#include "bakefile/version1.h"

#include "bakefile/conversions.h"

namespace aglow::bakefile::version1 {
namespace {

// A corner has one probe. Its number takes the low 28 bits, and the rest say how visible it is from the region.
prt::Region upgraded(const Region& region) {
    prt::Region corners{};
    std::ranges::transform(region.corners, corners.begin(), [](uint32_t word) -> uint32_t {
        const uint32_t probe = word & probes::AGLOW_NO_PROBE;
        requireIntact(probe <= probes::AGLOW_PROBE_BITS || probe == probes::AGLOW_NO_PROBE, "there is no such probe");
        const uint32_t visibility = word >> 28U;
        return probe == probes::AGLOW_NO_PROBE || visibility == 0 ? 0 : prt::cornerWord(probe, 1, visibility);
    });
    return corners;
}

} // namespace

void putIndex(SectionWriter& section, const prt::Index& index, const std::vector<uint64_t>& blockBytes) {
    const prt::Grid& grid = index.head.grid;
    const Summary summary{.origin = toArray(grid.origin),
                          .gridSize = toArray(grid.blocks),
                          .min = toArray(grid.min),
                          .max = toArray(grid.max),
                          .voxel = grid.voxel,
                          .spacing = grid.spacing,
                          .surfelWidth = grid.surfelWidth,
                          .fingerprint = index.head.fingerprint,
                          .movedProbes = index.head.movedProbes,
                          .invalidCorners = index.head.invalidCorners,
                          .blockCount = prt::countOf(index.blocks),
                          .materialCount = prt::countOf(index.materials)};
    section.put(std::vector{summary});
    putArray(section, index.blocks);
    section.put(blockBytes);
    putArray(section, index.materials);
}

DecodedIndex takeIndex(SectionReader& section) {
    const Summary summary = section.take<Summary>(1)[0];
    const prt::Grid grid{.origin = toVector(summary.origin),
                         .blocks = toVector(summary.gridSize),
                         .min = toVector(summary.min),
                         .max = toVector(summary.max),
                         .voxel = summary.voxel,
                         .spacing = summary.spacing,
                         .surfelWidth = summary.surfelWidth};
    DecodedIndex decoded;
    decoded.index.head = {.grid = grid,
                          .fingerprint = summary.fingerprint,
                          .movedProbes = summary.movedProbes,
                          .invalidCorners = summary.invalidCorners};
    decoded.index.blocks = takeArray<BlockCounts>(section, summary.blockCount);
    decoded.blockBytes = section.take<uint64_t>(summary.blockCount);
    decoded.index.materials = takeArray<Material>(section, summary.materialCount);
    return decoded;
}

DecodedIndex decodeIndex(std::span<const std::byte> frame) {
    SectionReader section(frame);
    DecodedIndex decoded = takeIndex(section);
    section.finish();
    return decoded;
}

prt::Block decodeBlock(std::span<const std::byte> frame, const std::shared_ptr<const prt::Index>& index,
                       uint32_t number) {
    SectionReader section(frame);
    prt::Block block = takeLabel(section, index, number);
    const prt::BlockCounts& counts = index->blocks[number];
    block.leaves = takeArray<Leaf>(section, counts.leaves);
    block.splits = takeArray<Split>(section, counts.splits);
    // This version does not know which planes are flat, and its regions do the work of distance maps.
    std::ranges::for_each(block.splits, [](prt::Split& split) { split.plane.x &= ~probes::AGLOW_FLAT_PLANE; });
    block.regions = section.take<Region>(counts.regions, upgraded);
    block.probes = section.take<Probe>(counts.probes, [&](const Probe& probe) {
        return prt::ProbeRecord{.position = toVector(probe.position),
                                .offset = probe.offset,
                                .firstEntry = probe.firstEntry,
                                .entryCount = probe.entryCount,
                                .isInOpenAir = probe.isInOpenAir,
                                .reach = prt::REACH_PER_LEAF_WIDTH * index->head.grid.spacing};
    });
    block.distanceMaps.resize(counts.probes);
    block.surfels = takeArray<Surfel>(section, counts.surfels);
    block.clusters = takeArray<Cluster>(section, counts.clusters);
    block.entries = takeArray<TransferEntry>(section, counts.entries);
    section.finish();
    return block;
}

} // namespace aglow::bakefile::version1
