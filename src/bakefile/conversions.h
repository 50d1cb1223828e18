// Converts the records that all versions of the file share to the library's, and back.
#pragma once

#include "bakefile/sections.h"
#include "bakefile/version1.h"

namespace aglow::bakefile::version1 {

// Links, numbers and weights are copied as packed words, which is right only while the library packs them as the file
// does. If one of these assertions fails, convert the field, and do not just update the number.
static_assert(probes::AGLOW_BLOCK_LAYER == 10 && probes::AGLOW_PAGE_SIZE == 64);
static_assert(probes::AGLOW_BRANCH == 0x40000000U && probes::AGLOW_REGION == 0xC0000000U &&
              probes::AGLOW_ROW_BITS == 0x0FFFFFFFU);
static_assert(probes::AGLOW_TOLERANCE_SHIFT == 28 && probes::AGLOW_NO_PROBE == 0x0FFFFFFFU);
static_assert(prt::SKY_COLUMNS == 22 && prt::SKY_ROWS == 11 && prt::SKY_PATCHES == 256 && prt::CLUSTER_LEVELS >= 5);

template <glm::length_t Size, typename T>
std::array<T, Size> toArray(const glm::vec<Size, T>& vector) {
    return std::bit_cast<std::array<T, Size>>(vector);
}

template <typename T, size_t Size>
auto toVector(const std::array<T, Size>& array) {
    return std::bit_cast<glm::vec<static_cast<glm::length_t>(Size), T>>(array);
}

inline BlockCounts toDisk(const prt::BlockCounts& counts) {
    return {.leaves = counts.leaves,
            .splits = counts.splits,
            .regions = counts.regions,
            .probes = counts.probes,
            .surfels = counts.surfels,
            .clusters = counts.clusters,
            .entries = counts.entries};
}

inline prt::BlockCounts fromDisk(const BlockCounts& counts) {
    return {.leaves = counts.leaves,
            .splits = counts.splits,
            .regions = counts.regions,
            .probes = counts.probes,
            .surfels = counts.surfels,
            .clusters = counts.clusters,
            .entries = counts.entries};
}

inline Material toDisk(const prt::BakedMaterial& material) {
    return {.instanceFingerprint = material.instanceFingerprint,
            .albedo = toArray(material.albedo),
            .emission = toArray(material.emission)};
}

inline prt::BakedMaterial fromDisk(const Material& material) {
    return {.instanceFingerprint = material.instanceFingerprint,
            .albedo = toVector(material.albedo),
            .emission = toVector(material.emission)};
}

inline Leaf toDisk(const prt::Leaf& leaf) {
    return {.code = leaf.code, .link = leaf.link, .hanging = leaf.hanging};
}

inline prt::Leaf fromDisk(const Leaf& leaf) {
    return {.code = leaf.code, .link = leaf.link, .hanging = leaf.hanging};
}

inline Split toDisk(const prt::Split& split) {
    return {.plane = toArray(split.plane), .below = split.links[0], .above = split.links[1]};
}

inline prt::Split fromDisk(const Split& split) {
    return {.plane = toVector(split.plane), .links = {split.below, split.above}};
}

inline Surfel toDisk(const prt::Surfel& surfel) {
    return {.position = toArray(surfel.position),
            .normal = surfel.normal,
            .probes = toArray(surfel.probes),
            .weights = surfel.weights,
            .albedo = surfel.albedo,
            .emission = surfel.emission,
            .material = surfel.material};
}

inline prt::Surfel fromDisk(const Surfel& surfel) {
    return {.position = toVector(surfel.position),
            .normal = surfel.normal,
            .probes = toVector(surfel.probes),
            .weights = surfel.weights,
            .albedo = surfel.albedo,
            .emission = surfel.emission,
            .material = surfel.material};
}

inline Cluster toDisk(const prt::Cluster& cluster) {
    return {.firstEntry = cluster.firstEntry, .entryCount = cluster.entryCount, .level = cluster.level, .reserved = 0};
}

inline prt::Cluster fromDisk(const Cluster& cluster) {
    return {.firstEntry = cluster.firstEntry, .entryCount = cluster.entryCount, .level = cluster.level};
}

inline TransferEntry toDisk(const prt::TransferEntry& entry) {
    return {.patchNumber = entry.patchNumber, .directionAndWeight = entry.directionAndWeight};
}

inline prt::TransferEntry fromDisk(const TransferEntry& entry) {
    return {.patchNumber = entry.patchNumber, .directionAndWeight = entry.directionAndWeight};
}

template <typename InMemory>
void putArray(SectionWriter& section, const std::vector<InMemory>& records) {
    section.put(records, [](const InMemory& record) { return toDisk(record); });
}

template <typename OnDisk>
auto takeArray(SectionReader& section, uint32_t count) {
    return section.take<OnDisk>(count, [](const OnDisk& record) { return fromDisk(record); });
}

/// Reads a block's label, and returns the block without its arrays.
inline prt::Block takeLabel(SectionReader& section, const std::shared_ptr<const prt::Index>& index, uint32_t number) {
    const BlockLabel label = section.take<BlockLabel>(1)[0];
    requireIntact(label.fingerprint == index->head.fingerprint && label.number == number, "a block belongs elsewhere");
    return {.index = index, .number = number};
}

} // namespace aglow::bakefile::version1
