#pragma once

#include "base/shared.h"

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace aglow::assets {

/// Rows from the top, without padding.
template <typename Channel>
struct Image {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<Channel> pixels;
};

using ByteImage = Image<uint8_t>; ///< RGBA, sRGB.
using FloatImage = Image<float>;  ///< RGB, linear.

/// PNG, JPEG, WebP, TGA or BMP. One that is too large is a std::length_error.
ByteImage decodeImage(std::string bytes);
uvec2 imageSize(std::string_view bytes); ///< From its header alone.

/// .hdr or .exr. Values that are negative or NaN become 0.
FloatImage readLinearImage(const std::filesystem::path& path);

void writePng(const std::filesystem::path& path, const ByteImage& image);

/// To embed in a page.
std::string pngDataUri(const ByteImage& image);
std::string webpDataUri(const ByteImage& image); ///< Lossy, and about a tenth of the size for a rendered picture.

/// .exr or .pfm, in 32-bit floats. Only .exr can have `alpha`: one value for each pixel, by which `image` is
/// premultiplied.
void writeLinearImage(const std::filesystem::path& path, const FloatImage& image, std::span<const float> alpha = {});

} // namespace aglow::assets
