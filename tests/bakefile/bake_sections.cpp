#include "bakefile/bake_sections.h"

#include "bakefile/sections.h"
#include "bakefile/version1.h"

#include <zstd.h>

namespace aglow::tests {

using namespace bakefile;

std::vector<Bytes> sectionsOf(std::span<const std::byte> file) {
    constexpr size_t largest = 1U << 24U;
    std::vector<Bytes> sections;
    for (auto rest = file.subspan(std::min(file.size(), sizeof(Header))); !rest.empty();) {
        const size_t packed = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
        const uint64_t size = ZSTD_getFrameContentSize(rest.data(), rest.size());
        if (packed > rest.size() || size > largest) {
            break;
        }
        ZSTD_decompress(sections.emplace_back(size).data(), size, rest.data(), packed);
        rest = rest.subspan(packed);
    }
    return sections;
}

Bytes fileOf(std::vector<Bytes> sections, uint32_t version) {
    const size_t blocks = sections.size() - 1;
    const size_t sizes = sizeof(version1::Summary) + blocks * sizeof(version1::BlockCounts);
    for (size_t block = 0; block < blocks; ++block) {
        sections[block + 1] = frameOf(sections[block + 1]);
        for (size_t byte = 0; byte < sizeof(uint64_t) && sizes + byte * blocks + block < sections[0].size(); ++byte) {
            sections[0][sizes + byte * blocks + block] = static_cast<std::byte>(sections[block + 1].size() >> 8 * byte);
        }
    }
    sections[0] = frameOf(sections[0]);

    const Header header{magic, version, prt::countOf(sections[0])};
    const auto start = std::as_bytes(std::span(&header, 1));
    Bytes file(start.begin(), start.end());
    for (const Bytes& section : sections) {
        std::ranges::copy(section, std::back_inserter(file));
    }
    return file;
}

} // namespace aglow::tests
