// What all versions of the bake file have in common. docs/bakefile.md describes the format.
//
// Each version has its own records and conversions, in versionN.h and versionN.cpp. To change the format, add such a
// pair, write with it in writer.cpp, and add it to `decoderFor` in reader.cpp. The older decoders stay.
#pragma once

#include "base/failure.h"
#include "prt/data/baked.h"

#include <cstddef>
#include <span>

namespace aglow::bakefile {

static_assert(std::endian::native == std::endian::little, "disk records are copied without swapping their bytes");

constexpr std::array<char, 8> magic{'A', 'G', 'L', 'O', 'W', 'P', 'R', 'T'};

/// The version that is written, and the newest that can be read.
constexpr uint32_t currentVersion = 2;

/// A file is this header, the index's section, and a section for each block.
struct Header {
    std::array<char, 8> magic{};
    uint32_t version = 0;
    uint32_t indexBytes = 0;
};
static_assert(sizeof(Header) == 16);

struct DecodedIndex {
    prt::Index index;                 ///< Not validated or numbered yet.
    std::vector<uint64_t> blockBytes; ///< The size in the file of each block's section.
};

/// Converts the sections of one version of the file to the library's records.
struct Decoder {
    DecodedIndex (*decodeIndex)(std::span<const std::byte> frame) = nullptr;
    prt::Block (*decodeBlock)(std::span<const std::byte> frame, const std::shared_ptr<const prt::Index>& index,
                              uint32_t number) = nullptr;
};

/// Throws ErrorCode::BadFile, with `what` as the reason, unless `holds`.
inline void requireIntact(bool holds, const char* what) {
    if (!holds) {
        throw Failure(ErrorCode::BadFile, std::string("the bake is damaged: ") + what);
    }
}

/// These check every number that a shader or the loader will use as an index or a bound. They run after decoding, and
/// so serve every version.
void requireIntact(const prt::Index& index);
void requireIntact(const prt::Block& block);

} // namespace aglow::bakefile
