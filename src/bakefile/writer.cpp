#include <aglow/bakefile.h>

#include "bakefile/version2.h"
#include "base/access.h"

namespace aglow {
namespace bakefile {
namespace {

static_assert(currentVersion == 2, "the sections below must be of the version that the header names");

std::vector<std::byte> encode(const Bake& bake) {
    const prt::Index& index = *implOf(bake.index);
    require(bake.blocks.size() == index.blocks.size(), "a bake is written with all of its blocks");
    std::vector<std::byte> blocks;
    std::vector<uint64_t> sizes;
    for (const BakedBlock& block : bake.blocks) {
        require(implOf(block)->index.get() == &index && block.number() == sizes.size(),
                "a bake's blocks must be its own, in order");
        const std::vector<std::byte> frame = version2::encodeBlock(*implOf(block));
        blocks.insert(blocks.end(), frame.begin(), frame.end());
        sizes.push_back(frame.size());
    }

    const std::vector<std::byte> frame = version2::encodeIndex(index, sizes);

    const auto header =
        std::bit_cast<std::array<std::byte, sizeof(Header)>>(Header{magic, currentVersion, prt::countOf(frame)});
    std::vector<std::byte> file(header.size() + frame.size() + blocks.size());
    std::ranges::copy(blocks, std::ranges::copy(frame, std::ranges::copy(header, file.begin()).out).out);
    return file;
}

} // namespace
} // namespace bakefile

Result<std::vector<std::byte>> encodeBake(const Bake& bake) {
    return guarded([&] { return bakefile::encode(bake); });
}

} // namespace aglow
