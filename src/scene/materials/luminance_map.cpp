#include "scene/materials/luminance_map.h"

#include <glm/gtc/color_space.hpp>

namespace aglow::scene {
namespace {

// A triangle's samples can miss a glowing detail, so it also gets this fraction of the whole texture's mean.
constexpr float floorFraction = 0.01F;

float wrapped(float u, Wrap mode) {
    const float mirrored = 1 - std::abs(1 - 2 * glm::fract(u / 2));
    return mode == Wrap::Repeat ? glm::fract(u) : mode == Wrap::Mirror ? mirrored : std::clamp(u, 0.0F, 1.0F);
}

} // namespace

LuminanceMap LuminanceMap::allocate() {
    LuminanceMap map;
    map.texels_.resize(size_t{maxSide} * maxSide);
    return map;
}

void LuminanceMap::fill(std::span<const uint8_t> mips, uint32_t size) {
    for (side_ = size; side_ > maxSide; side_ /= 2) {
        mips = mips.subspan(size_t{4} * side_ * side_);
    }
    mean_ = 0;
    for (size_t i = 0; i < size_t{side_} * side_; ++i) {
        texels_[i] = luminance(glm::convertSRGBToLinear(vec3(mips[4 * i], mips[4 * i + 1], mips[4 * i + 2]) / 255.0F));
        mean_ += texels_[i] / static_cast<float>(side_ * side_);
    }
}

float LuminanceMap::meanOver(const std::array<vec2, 3>& uvs, const TextureUse& use) const {
    const std::array<float, 6>& m = use.textureFromUv;
    const glm::mat3x2 textureFromUv({m[0], m[3]}, {m[1], m[4]}, {m[2], m[5]});
    const vec2 corner = textureFromUv * vec3(uvs[0], 1);
    const glm::mat2 edges = glm::mat2(textureFromUv) * glm::mat2(uvs[1] - uvs[0], uvs[2] - uvs[0]);
    const float longestEdge = std::max(glm::length(edges[0]), glm::length(edges[1]));
    if (side_ == 0 || !std::isfinite(longestEdge + corner.x + corner.y)) {
        return mean_;
    }

    // A grid over the parallelogram of the two edges, with about a point for each texel, is folded onto the triangle.
    const auto side = static_cast<float>(side_);
    const auto steps = static_cast<uint32_t>(std::clamp(std::ceil(longestEdge * side), 2.0F, side));
    float sum = 0;
    for (uint32_t i = 0; i < steps * steps; ++i) {
        const vec2 point = (vec2(uvec2(i % steps, i / steps)) + 1.0F / 3) / static_cast<float>(steps);
        const vec2 uv = corner + edges * (point.x + point.y > 1 ? 1.0F - point : point);
        const uvec2 texel = glm::min(side * vec2(wrapped(uv.x, use.wrapU), wrapped(uv.y, use.wrapV)), side - 1);
        sum += texels_[texel.y * side_ + texel.x];
    }
    return sum / static_cast<float>(steps * steps) + floorFraction * mean_;
}

} // namespace aglow::scene
