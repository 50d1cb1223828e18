#pragma once

#include <aglow/scene.h>

#include <cstdint>
#include <vector>

namespace aglow::scene {

/// A texture stretched to a square of `size`, a power of two, followed by its halvings down to one texel.
/// Colour is averaged in linear light.
std::vector<uint8_t> squareMipChain(const Texture& texture, uint32_t size);

} // namespace aglow::scene
