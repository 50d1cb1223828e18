#include "assets/data_maps.h"

namespace aglow::assets {
namespace {

uint8_t byteOf(float value) {
    return static_cast<uint8_t>(std::lround(255 * value));
}

// A JPEG's grey may be a little off. No normal map comes near it, since a flat normal is blue.
bool isGrey(const ByteImage& image) {
    for (size_t i = 0; i < image.pixels.size(); i += 4) {
        if (std::abs(image.pixels[i] - image.pixels[i + 2]) > 16 ||
            std::abs(image.pixels[i + 1] - image.pixels[i + 2]) > 16) {
            return false;
        }
    }
    return true;
}

// No format gives the heights a unit. Here white stands above black by a hundredth of the image's width.
ByteImage normalsFromHeights(const ByteImage& heights) {
    const size_t width = heights.width;
    const size_t height = heights.height;
    const float texelsPerStep = 0.01F * static_cast<float>(width) / 255;
    const auto at = [&](size_t x, size_t y) {
        return texelsPerStep * static_cast<float>(heights.pixels[4 * (y % height * width + x % width)]);
    };
    ByteImage normals = heights;
    for (size_t i = 0; i < width * height; ++i) {
        const size_t x = width + i % width;
        const size_t y = height + i / width;
        const vec3 normal = glm::normalize(vec3(at(x - 1, y) - at(x + 1, y), at(x, y + 1) - at(x, y - 1), 2));
        for (int channel = 0; channel < 3; ++channel) {
            normals.pixels[4 * i + channel] = byteOf(0.5F + 0.5F * normal[channel]);
        }
    }
    return normals;
}

} // namespace

void convertData(ByteImage& image, const TextureSource& source) {
    if (source.conversion == DataConversion::NormalsOrHeights && isGrey(image)) {
        image = normalsFromHeights(image);
    }
    if (source.conversion == DataConversion::Glossiness || source.conversion == DataConversion::GlossinessInAlpha) {
        const size_t channel = source.conversion == DataConversion::Glossiness ? 1 : 3;
        for (size_t i = 0; i < image.pixels.size(); i += 4) {
            image.pixels[i + 1] = byteOf(1 - source.glossiness * static_cast<float>(image.pixels[i + channel]) / 255);
        }
    }
}

} // namespace aglow::assets
