#include "scene/materials/mips.h"

#include "base/math.h"

#include <glm/gtc/color_space.hpp>

#include <array>

namespace aglow::scene {
namespace {

// Between a texel's bytes and the form in which texels are averaged: linear, and with the colour weighted by any
// coverage. It works by table.
class TexelCodec {
public:
    explicit TexelCodec(TextureContent content) : content_(content) {
        for (size_t i = 0; i < linear_.size(); ++i) {
            const float stored = static_cast<float>(i) / 255;
            linear_[i] = content == TextureContent::Data ? stored : glm::convertSRGBToLinear(vec3(stored)).x;
        }
        for (size_t i = 0; i < byteOfRoot_.size(); ++i) {
            const float root = (static_cast<float>(i) + 0.5F) / roots;
            const float encoded = glm::convertLinearToSRGB(vec3(root * root)).x;
            byteOfRoot_[i] = static_cast<uint8_t>(std::lround(255 * encoded));
        }
    }

    vec4 decode(const uint8_t* texel) const {
        const float alpha = static_cast<float>(texel[3]) / 255;
        return {vec3(linear_[texel[0]], linear_[texel[1]], linear_[texel[2]]) * weightOf(alpha), alpha};
    }

    void encode(const vec4& mean, uint8_t* texel) const {
        const vec3 color = glm::min(vec3(mean) / weightOf(mean.a), 1.0F);
        for (int channel = 0; channel < 3; ++channel) {
            texel[channel] = content_ == TextureContent::Data
                                 ? linearByte(color[channel])
                                 : byteOfRoot_[static_cast<size_t>(std::sqrt(color[channel]) * roots)];
        }
        texel[3] = linearByte(std::min(mean.a, 1.0F));
    }

private:
    static constexpr uint32_t roots = 1024;

    static uint8_t linearByte(float value) { return static_cast<uint8_t>(static_cast<uint32_t>(value * 510 + 1) / 2); }

    // Where all texels are holes, the small constant keeps their colour.
    float weightOf(float alpha) const { return content_ == TextureContent::ColorAndCoverage ? alpha + 1e-4F : 1; }

    TextureContent content_;
    std::array<float, 256> linear_{};
    std::array<uint8_t, roots + 1> byteOfRoot_{};
};

const uint8_t* texelAt(const Texture& texture, uvec2 at) {
    return &texture.pixels[(size_t{at.y} * texture.width + at.x) * 4];
}

// `at` is in texels, from the first one's centre.
vec4 bilinear(const TexelCodec& codec, const Texture& texture, vec2 at) {
    const uvec2 last(texture.width - 1, texture.height - 1);
    at = glm::clamp(at, vec2(0), vec2(last));
    const uvec2 low(at);
    const uvec2 high = glm::min(low + 1U, last);
    const auto row = [&](uint32_t y) {
        return glm::mix(codec.decode(texelAt(texture, {low.x, y})), codec.decode(texelAt(texture, {high.x, y})),
                        glm::fract(at.x));
    };
    return glm::mix(row(low.y), row(high.y), glm::fract(at.y));
}

// Samples the texture on a grid that is at least as fine as its own, and averages the samples within each new texel.
void stretch(const TexelCodec& codec, const Texture& texture, uvec2 size, uint8_t* target) {
    const uvec2 source(texture.width, texture.height);
    const uvec2 taps = ceilDiv(source, size);
    const uvec2 grid = taps * size;
    const glm::bvec2 repeats = glm::lessThan(source, isEnlargedInBlocks(texture) ? size : uvec2(0));
    const auto sample = [&](uvec2 point) {
        if (grid == source) {
            return codec.decode(texelAt(texture, point));
        }
        const vec2 at = (vec2(point) + 0.5F) / vec2(grid) * vec2(source);
        return bilinear(codec, texture, glm::mix(at - 0.5F, glm::floor(at), repeats));
    };
    for (uint32_t i = 0; i < size.x * size.y; ++i, target += 4) {
        const uvec2 first = uvec2(i % size.x, i / size.x) * taps;
        vec4 sum(0);
        for (uint32_t y = 0; y < taps.y; ++y) {
            for (uint32_t x = 0; x < taps.x; ++x) {
                sum += sample(first + uvec2(x, y));
            }
        }
        codec.encode(sum / static_cast<float>(taps.x * taps.y), target);
    }
}

void halve(const TexelCodec& codec, const Texture& level, uint8_t* target) {
    for (uint32_t y = 0; y < level.height; y += 2) {
        for (uint32_t x = 0; x < level.width; x += 2, target += 4) {
            const uint8_t* upper = texelAt(level, {x, y});
            const uint8_t* lower = texelAt(level, {x, y + 1});
            const vec4 sum =
                codec.decode(upper) + codec.decode(upper + 4) + codec.decode(lower) + codec.decode(lower + 4);
            codec.encode(sum * 0.25F, target);
        }
    }
}

// The GPU's filter does not weigh colour by alpha. So each hole takes the colour around it, from the next smaller
// level.
void fillHoles(std::span<uint8_t> chain, size_t size) {
    size_t smaller = chain.size() - 4; // Where that level begins.
    for (size_t side = 2; side <= size; side *= 2) {
        const size_t level = smaller - 4 * side * side;
        for (size_t i = 0; i < side * side; ++i) {
            if (chain[level + 4 * i + 3] == 0) {
                std::copy_n(&chain[smaller + 4 * (i / side / 2 * (side / 2) + i % side / 2)], 3, &chain[level + 4 * i]);
            }
        }
        smaller = level;
    }
}

} // namespace

bool isEnlargedInBlocks(const Texture& texture) {
    // In a larger texture no single texel stands for a whole surface, and blending gives smoother mip levels.
    constexpr uint32_t widestPalette = 128;
    return texture.magFilter == TextureFilter::Nearest || std::min(texture.width, texture.height) < widestPalette;
}

std::vector<uint8_t> resized(const Texture& texture, uvec2 size) {
    std::vector<uint8_t> pixels(size_t{size.x} * size.y * 4);
    stretch(TexelCodec(texture.content), texture, size, pixels.data());
    return pixels;
}

std::vector<uint8_t> squareMipChain(const Texture& texture, uint32_t size) {
    const TexelCodec codec(texture.content);
    std::vector<uint8_t> chain((size_t{size} * size * 4 - 1) / 3 * 4);
    if (texture.width == size && texture.height == size) {
        std::ranges::copy(texture.pixels, chain.begin());
    } else {
        stretch(codec, texture, uvec2(size), chain.data());
    }
    std::span<uint8_t> rest = chain;
    for (uint32_t side = size; side > 1; side /= 2) {
        const Texture level{side, side, rest.first(size_t{side} * side * 4)};
        rest = rest.subspan(level.pixels.size());
        halve(codec, level, rest.data());
    }
    if (texture.content == TextureContent::ColorAndCoverage) {
        fillHoles(chain, size);
    }
    return chain;
}

} // namespace aglow::scene
