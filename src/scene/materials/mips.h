#pragma once

#include <aglow/scene.h>

#include "base/shared.h"

#include <cstdint>
#include <vector>

namespace aglow::scene {

/// Whether enlarging it repeats each texel as a block. Blending would mix the colours of a palette or of pixel art.
bool isEnlargedInBlocks(const Texture& texture);

/// A texture's pixels at another size. Colour is averaged in linear light, and weighted by any coverage.
std::vector<uint8_t> resized(const Texture& texture, uvec2 size);

/// A texture stretched to a square of `size`, a power of two, followed by its halvings down to one texel.
std::vector<uint8_t> squareMipChain(const Texture& texture, uint32_t size);

} // namespace aglow::scene
