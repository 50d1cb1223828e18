// Unpacks and repacks a bake's sections, so that tests can damage their contents and still pass the checksums.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace aglow::tests {

using Bytes = std::vector<std::byte>;

/// The index and the blocks, unpacked, as far as they can be.
std::vector<Bytes> sectionsOf(std::span<const std::byte> file);

/// Packs them again, and enters the blocks' new sizes in the index.
Bytes fileOf(std::vector<Bytes> sections, uint32_t version);

} // namespace aglow::tests
