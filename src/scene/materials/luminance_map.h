#pragma once

#include <aglow/scene.h>

#include "base/math.h"

#include <vector>

namespace aglow::scene {

/// A small copy of a texture's luminance, which tells the CPU how brightly each triangle of an emitter glows.
/// The default one is white. It stands for a GpuTexture, whose texels the CPU never sees.
class LuminanceMap {
public:
    static LuminanceMap allocate();
    /// Takes a level of a square mip chain in sRGB, whose finest level has the side `size`. It cannot fail.
    void fill(std::span<const uint8_t> mips, uint32_t size);

    /// The mean over a triangle with these texture coordinates. It is above 0 unless the whole texture is black.
    float meanOver(const std::array<vec2, 3>& uvs, const TextureUse& use) const;

private:
    static constexpr uint32_t maxSide = 64;

    std::vector<float> texels_;
    uint32_t side_ = 0;
    float mean_ = 1;
};

} // namespace aglow::scene
