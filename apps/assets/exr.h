// OpenEXR images, in any compression.
#pragma once

#include "assets/images.h"

namespace aglow::assets {

FloatImage decodeExr(const std::string& bytes);
std::string encodeExr(const FloatImage& image,
                      std::span<const float> alpha); ///< In 32-bit floats. `alpha` may be empty.

} // namespace aglow::assets
