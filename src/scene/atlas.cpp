#include "scene/atlas.h"

#include "scene/mips.h"

#include <algorithm>
#include <bit>

namespace aglow::scene {
namespace {

constexpr uint32_t unitTexels = 16;
constexpr uint32_t largestTexture = 32768;

uint32_t unitsIn(uint32_t size) {
    return (size / unitTexels) * (size / unitTexels);
}

uint32_t evenBits(uint32_t bits) {
    uint32_t packed = 0;
    for (uint32_t i = 0; i < 16; ++i) {
        packed |= (bits >> (2 * i) & 1U) << i;
    }
    return packed;
}

uint32_t layersWithin(const SceneOptions& options, uint32_t deviceLayers) {
    require(std::has_single_bit(options.textureSize) && options.textureSize >= unitTexels &&
                options.textureSize <= 4096,
            "textureSize must be a power of two from 16 to 4096");
    const uint64_t layerBytes = uint64_t{options.textureSize} * options.textureSize * 16 / 3;
    return static_cast<uint32_t>(std::clamp<uint64_t>(options.textureBytes / layerBytes, 1, deviceLayers));
}

} // namespace

Atlas::Atlas(gpu::Device& device, const SceneOptions& options)
    : device_(device), layerSize_(options.textureSize),
      mostLayers_(layersWithin(options, device.limits.maxImageArrayLayers)), tiles_(mostLayers_ * unitsIn(layerSize_)) {
}

Range Atlas::add(const Texture& texture) {
    const uint32_t longer = std::max(texture.width, texture.height);
    require(texture.width != 0 && texture.height != 0 && longer <= largestTexture,
            "a texture's sides must be 1 to 32,768 pixels");
    require(texture.pixels.size() == size_t{texture.width} * texture.height * 4,
            "a texture needs four bytes for each pixel");
    for (uint32_t size = std::clamp(std::bit_ceil(longer), unitTexels, layerSize_); size >= unitTexels; size /= 2) {
        if (const std::optional<Range> tile = tiles_.allocate(unitsIn(size), unitsIn(size))) {
            pending_[tile->first] = {*tile, squareMipChain(texture, size)};
            usedLayers_ = std::max(usedLayers_, cornerOf(*tile).z + 1);
            return *tile;
        }
    }
    throw Failure(ErrorCode::LimitExceeded, "no room for another texture: raise textureBytes or lower textureSize");
}

void Atlas::release(Range tile) {
    pending_.erase(tile.first);
    tiles_.release(tile);
}

uvec3 Atlas::cornerOf(Range tile) const {
    const uint32_t unit = tile.first % unitsIn(layerSize_);
    return {evenBits(unit) * unitTexels, evenBits(unit >> 1U) * unitTexels, tile.first / unitsIn(layerSize_)};
}

uint32_t Atlas::sizeOf(Range tile) {
    return unitTexels << (std::countr_zero(tile.count) / 2);
}

void Atlas::grow(gpu::Recorder& recorder) {
    const uint32_t size = usedLayers_ != 0 ? layerSize_ : 1;
    const bool hasTextures = image_ && image_.shape().width == layerSize_;
    const uint32_t layers = std::clamp(hasTextures ? usedLayers_ * 3 / 2 : usedLayers_, 1U, mostLayers_);
    gpu::Image grown(device_, "scene.textures",
                     {.format = VK_FORMAT_R8G8B8A8_SRGB,
                      .width = size,
                      .height = size,
                      .layers = layers,
                      .levels = static_cast<uint32_t>(std::bit_width(size)),
                      .storage = false});
    recorder.clear(grown);
    if (hasTextures) {
        recorder.copy(image_, grown);
    }
    image_ = std::move(grown);
}

void Atlas::upload(gpu::Recorder& recorder) {
    if (!image_ || (usedLayers_ != 0 && (image_.shape().width != layerSize_ || image_.shape().layers < usedLayers_))) {
        grow(recorder);
    }
    for (const auto& [first, texture] : pending_) {
        const uvec3 corner = cornerOf(texture.tile);
        std::vector<VkBufferImageCopy> regions;
        VkDeviceSize offset = 0;
        for (uint32_t level = 0, size = sizeOf(texture.tile); size != 0; ++level, size /= 2) {
            const ivec3 at(corner >> level);
            regions.push_back({.bufferOffset = offset,
                               .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, corner.z, 1},
                               .imageOffset = {at.x, at.y, 0},
                               .imageExtent = {size, size, 1}});
            offset += VkDeviceSize{size} * size * 4;
        }
        recorder.upload(image_, std::as_bytes(std::span(texture.mips)), regions);
    }
    pending_.clear();
}

} // namespace aglow::scene
