#include "bakefile/version2.h"

#include "bakefile/conversions.h"

namespace aglow::bakefile::version2 {
namespace {

using version1::putArray, version1::takeArray;

// Planes, corner words and distance maps are copied as they are packed. If this fails, convert them below.
static_assert(probes::AGLOW_FLAT_PLANE == 1 && probes::AGLOW_CANDIDATES_SHIFT == 24 &&
              probes::AGLOW_WEIGHT_SHIFT == 28 && probes::AGLOW_DISTANCE_MAP_SIDE == 12);

Probe toDisk(const prt::ProbeRecord& probe) {
    return {.position = version1::toArray(probe.position),
            .offset = probe.offset,
            .firstEntry = probe.firstEntry,
            .entryCount = probe.entryCount,
            .tintCount = probe.tintCount,
            .isInOpenAir = probe.isInOpenAir,
            .reach = probe.reach,
            .surfaceNormal = probe.surfaceNormal};
}

prt::ProbeRecord fromDisk(const Probe& probe) {
    return {.position = version1::toVector(probe.position),
            .offset = probe.offset,
            .firstEntry = probe.firstEntry,
            .entryCount = probe.entryCount,
            .tintCount = probe.tintCount,
            .isInOpenAir = probe.isInOpenAir,
            .reach = probe.reach,
            .surfaceNormal = probe.surfaceNormal};
}

} // namespace

std::vector<std::byte> encodeIndex(const prt::Index& index, const std::vector<uint64_t>& blockBytes) {
    SectionWriter section;
    version1::putIndex(section, index, blockBytes);
    section.put(index.materials, [](const prt::BakedMaterial& material) { return material.meshFingerprint; });
    return section.frame();
}

DecodedIndex decodeIndex(std::span<const std::byte> frame) {
    SectionReader section(frame);
    DecodedIndex decoded = version1::takeIndex(section);
    std::vector<prt::BakedMaterial>& materials = decoded.index.materials;
    for (size_t i = 0; const uint64_t fingerprint : section.take<uint64_t>(materials.size())) {
        materials[i++].meshFingerprint = fingerprint;
    }
    section.finish();
    return decoded;
}

std::vector<std::byte> encodeBlock(const prt::Block& block) {
    SectionWriter section;
    section.put(
        std::vector{version1::BlockLabel{.fingerprint = block.index->head.fingerprint, .number = block.number}});
    putArray(section, block.leaves);
    putArray(section, block.splits);
    section.put(block.regions, [](const prt::Region& region) { return version1::Region{region}; });
    section.put(block.probes, toDisk);
    section.put(block.distanceMaps, [](const prt::DistanceMap& map) { return std::bit_cast<DistanceMap>(map); });
    putArray(section, block.surfels);
    putArray(section, block.clusters);
    putArray(section, block.entries);
    return section.frame();
}

prt::Block decodeBlock(std::span<const std::byte> frame, const std::shared_ptr<const prt::Index>& index,
                       uint32_t number) {
    SectionReader section(frame);
    prt::Block block = version1::takeLabel(section, index, number);
    const prt::BlockCounts& counts = index->blocks[number];
    block.leaves = takeArray<version1::Leaf>(section, counts.leaves);
    block.splits = takeArray<version1::Split>(section, counts.splits);
    block.regions =
        section.take<version1::Region>(counts.regions, [](const version1::Region& region) { return region.corners; });
    block.probes = section.take<Probe>(counts.probes, fromDisk);
    block.distanceMaps = section.take<DistanceMap>(
        counts.probes, [](const DistanceMap& map) { return std::bit_cast<prt::DistanceMap>(map); });
    block.surfels = takeArray<version1::Surfel>(section, counts.surfels);
    block.clusters = takeArray<version1::Cluster>(section, counts.clusters);
    block.entries = takeArray<version1::TransferEntry>(section, counts.entries);
    section.finish();
    return block;
}

} // namespace aglow::bakefile::version2
