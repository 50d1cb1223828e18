#pragma once

#include <aglow/scene.h>

#include "base/range_allocator.h"
#include "gpu/recorder.h"
#include "scene/records.h"

#include <map>

namespace aglow::scene {

/// All textures, as square tiles in one mipmapped array image: not every device can index an array of images.
/// It has two views, which read its bytes as sRGB colour and as linear data.
/// Tiles lie along a Morton curve, on which an aligned run of units is a square.
class Atlas {
public:
    Atlas(gpu::Device& device, const SceneOptions& options);

    Range add(const Texture& texture);
    Range add(const GpuTexture& texture);
    void release(Range tile);

    /// A texture's mip levels, from the finest, between `add` and `upload`. It is empty for a GpuTexture.
    std::span<const uint8_t> unsentMips(Range tile) const { return pending_.at(tile.first).mips; }

    uvec3 cornerOf(Range tile) const; ///< Texel and layer.
    static uint32_t sizeOf(Range tile);
    uint32_t layerSize() const { return layerSize_; }

    void upload(gpu::Recorder& recorder);
    const gpu::Image& image() const { return image_; }

private:
    struct Pending {
        Range tile;
        std::vector<uint8_t> mips{};
        GpuTexture source{}; ///< In place of them.
    };

    template <typename Fill>
    Range add(uvec2 size, const Fill& fill);
    gpu::Buffer mipsOf(gpu::Recorder& recorder, const Pending& texture) const;
    void grow(gpu::Recorder& recorder);

    gpu::Device& device_;
    uint32_t layerSize_;
    uint32_t maxLayers_;
    uint32_t usedLayers_ = 0;
    RangeAllocator tiles_;
    std::map<uint32_t, Pending> pending_;
    gpu::Image image_;
};

} // namespace aglow::scene
