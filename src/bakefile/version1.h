// Version 1 of the bake file. It is released, so these records must never change. docs/bakefile.md explains the fields.
//
// They use only types of a fixed size, and none of the library's, so that a change to a record in memory or on the GPU
// cannot reach the file.
#pragma once

#include "bakefile/sections.h"

namespace aglow::bakefile::version1 {

using Float3 = std::array<float, 3>;

// The index's section holds a Summary, a BlockCounts for each block, a uint64_t size for each block, and the Materials.

struct Summary {
    std::array<double, 3> origin;
    std::array<int32_t, 3> gridSize; ///< In blocks.
    Float3 min, max;
    float voxel, spacing, surfelWidth;
    uint64_t fingerprint;
    uint32_t movedProbes, invalidCorners;
    uint32_t blockCount, materialCount;
};
static_assert(sizeof(Summary) == 96);

struct BlockCounts {
    uint32_t leaves, splits, regions, probes, surfels, clusters, entries;
};
static_assert(sizeof(BlockCounts) == 28);

struct Material {
    uint64_t instanceFingerprint;
    Float3 albedo, emission;
};
static_assert(sizeof(Material) == 32);

// A block's section holds a BlockLabel, and then an array of each of the records after it, in this order.

/// Ties a block to its bake and to its position in the file.
struct BlockLabel {
    uint64_t fingerprint;
    uint64_t number;
};
static_assert(sizeof(BlockLabel) == 16);

struct Leaf {
    uint32_t code, link, hanging;
};
static_assert(sizeof(Leaf) == 12);

struct Split {
    std::array<uint32_t, 2> plane;
    uint32_t below, above;
};
static_assert(sizeof(Split) == 16);

struct Region {
    std::array<uint32_t, 8> corners;
};
static_assert(sizeof(Region) == 32);

struct Probe {
    Float3 position;
    uint32_t offset;
    uint32_t firstEntry, entryCount;
    uint32_t reserved;
    uint32_t isInOpenAir;
};
static_assert(sizeof(Probe) == 32);

struct Surfel {
    Float3 position;
    uint32_t normal;
    std::array<uint32_t, 4> probes;
    uint32_t weights, albedo, emission, material;
};
static_assert(sizeof(Surfel) == 48);

struct Cluster {
    uint32_t firstEntry, entryCount, level, reserved;
};
static_assert(sizeof(Cluster) == 16);

struct TransferEntry {
    uint32_t patchNumber, directionAndWeight;
};
static_assert(sizeof(TransferEntry) == 8);

/// The index's arrays, with which version 2's index begins too.
void putIndex(SectionWriter& section, const prt::Index& index, const std::vector<uint64_t>& blockBytes);
DecodedIndex takeIndex(SectionReader& section);

/// These check a section's checksum, size and label, and leave its contents to `requireIntact`.
DecodedIndex decodeIndex(std::span<const std::byte> frame);
prt::Block decodeBlock(std::span<const std::byte> frame, const std::shared_ptr<const prt::Index>& index,
                       uint32_t number);

} // namespace aglow::bakefile::version1
