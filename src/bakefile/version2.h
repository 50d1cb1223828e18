// Version 2 of the bake file. Once it is released, these records must never change. docs/bakefile.md explains the
// fields.
//
// Its index is that of version 1, followed by the fingerprint of each material's mesh. A block's section holds a
// BlockLabel, and then arrays of leaves, splits, regions, probes, distance maps, surfels, clusters and transfer
// entries. The records that are not declared here are version 1's.
#pragma once

#include "bakefile/version1.h"

namespace aglow::bakefile::version2 {

struct Probe {
    version1::Float3 position;
    uint32_t offset;
    uint32_t firstEntry, entryCount, tintCount;
    uint32_t isInOpenAir;
    float reach;
    uint32_t surfaceNormal;
};
static_assert(sizeof(Probe) == 40);

struct DistanceMap {
    std::array<uint8_t, 288> bytes;
};

/// These return a section, compressed as it lies in the file.
std::vector<std::byte> encodeIndex(const prt::Index& index, const std::vector<uint64_t>& blockBytes);
std::vector<std::byte> encodeBlock(const prt::Block& block);

/// These check a section's checksum, size and label, and leave its contents to `requireIntact`.
DecodedIndex decodeIndex(std::span<const std::byte> frame);
prt::Block decodeBlock(std::span<const std::byte> frame, const std::shared_ptr<const prt::Index>& index,
                       uint32_t number);

} // namespace aglow::bakefile::version2
