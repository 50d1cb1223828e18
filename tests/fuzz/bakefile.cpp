// libFuzzer's target for the bake reader, and for the loader that trusts it. `./run fuzz` runs it.
#include "bakefile/bake_sections.h"

#include "bakefile/format.h"
#include "base/access.h"
#include "prt/data/tree.h"

#include <aglow/bakefile.h>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const auto file = aglow::BakeFile::fromMemory(std::as_bytes(std::span(data, size)));
    for (uint32_t number = 0; file && number < file->index().statistics().blocks; ++number) {
        file->index().blockBounds(number);
        if (const auto block = file->block(number)) {
            aglow::prt::treeOf(*implOf(*block), 0);
        }
    }
    return 0;
}

// Checksums stop nearly every plain mutation, so most are made inside a section.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
    std::vector<aglow::tests::Bytes> sections = aglow::tests::sectionsOf(std::as_bytes(std::span(data, size)));
    if (sections.empty() || seed % 8 == 0) {
        return LLVMFuzzerMutate(data, size, maxSize);
    }
    aglow::tests::Bytes& section = sections[seed / 64 % sections.size()];
    const size_t before = section.size();
    section.resize(before + 16);
    const size_t after = LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(section.data()), before, section.size());
    section.resize(seed % 8 == 1 ? after : before);

    const aglow::tests::Bytes file =
        aglow::tests::fileOf(std::move(sections), data[offsetof(aglow::bakefile::Header, version)]);
    const size_t kept = std::min(file.size(), maxSize);
    std::copy_n(file.begin(), kept, reinterpret_cast<std::byte*>(data));
    return kept;
}
// NOLINTEND(readability-identifier-naming)
