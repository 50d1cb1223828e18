// Turns the images of data that files hold into those that a Material reads.
#pragma once

#include "assets/parts.h"

namespace aglow::assets {

/// Applies the source's conversion, in place.
void convertData(ByteImage& image, const TextureSource& source);

} // namespace aglow::assets
