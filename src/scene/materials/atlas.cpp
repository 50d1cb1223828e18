#include "scene/materials/atlas.h"

#include "gpu/image_binding.h"
#include "scene/materials/mips.h"
#include "scene/shaders.h"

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
      maxLayers_(layersWithin(options, device.limits.maxImageArrayLayers)), tiles_(maxLayers_ * unitsIn(layerSize_)) {}

template <typename Fill>
Range Atlas::add(uvec2 size, const Fill& fill) {
    const uint32_t longer = std::max(size.x, size.y);
    require(size.x != 0 && size.y != 0 && longer <= largestTexture, "a texture's sides must be 1 to 32,768 pixels");
    const uint32_t wanted = std::clamp(std::bit_ceil(longer), unitTexels, layerSize_);
    for (uint32_t side = wanted; side >= unitTexels; side /= 2) {
        if (const std::optional<Range> tile = tiles_.allocate(unitsIn(side), unitsIn(side))) {
            try {
                if (side < wanted) {
                    device_.log(LogLevel::Warning,
                                "textureBytes are used up: a texture is shrunk to " + std::to_string(side) + " pixels");
                }
                fill(pending_[tile->first] = {*tile});
            } catch (...) {
                release(*tile);
                throw;
            }
            usedLayers_ = std::max(usedLayers_, cornerOf(*tile).z + 1);
            return *tile;
        }
    }
    throw Failure(ErrorCode::LimitExceeded, "no room for another texture: raise textureBytes or lower textureSize");
}

Range Atlas::add(const Texture& texture) {
    require(texture.pixels.size() == size_t{texture.width} * texture.height * 4,
            "a texture needs four bytes for each pixel");
    return add({texture.width, texture.height},
               [&](Pending& pending) { pending.mips = squareMipChain(texture, sizeOf(pending.tile)); });
}

Range Atlas::add(const GpuTexture& texture) {
    gpu::bindingOf(texture.image, "texture's");
    require(!texture.isSrgbInUnorm || texture.content != TextureContent::Data, "a texture of data cannot be sRGB");
    return add({texture.width, texture.height}, [&](Pending& pending) { pending.source = texture; });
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
    const uint32_t layers = std::clamp(hasTextures ? usedLayers_ * 3 / 2 : usedLayers_, 1U, maxLayers_);
    gpu::Image grown(device_, "scene.textures",
                     {.format = VK_FORMAT_R8G8B8A8_SRGB,
                      .width = size,
                      .height = size,
                      .layers = layers,
                      .levels = static_cast<uint32_t>(std::bit_width(size)),
                      .storage = false,
                      .secondFormat = VK_FORMAT_R8G8B8A8_UNORM});
    recorder.clear(grown);
    if (hasTextures) {
        recorder.copy(image_, grown);
    }
    image_ = std::move(grown);
}

gpu::Buffer Atlas::mipsOf(gpu::Recorder& recorder, const Pending& texture) const {
    TileConstants level{.sourceSize = {texture.source.width, texture.source.height},
                        .size = sizeOf(texture.tile),
                        .isData = texture.source.content == TextureContent::Data ? 1U : 0U,
                        .hasCoverage = texture.source.content == TextureContent::ColorAndCoverage ? 1U : 0U,
                        .isSrgbInUnorm = texture.source.isSrgbInUnorm ? 1U : 0U};
    gpu::Buffer mips(device_, "scene.textures", VkDeviceSize{level.size} * level.size * 16 / 3);
    for (; level.size != 0; level.size /= 2) {
        recorder.pass(shaders::tile)
            .reads(gpu::bindingOf(texture.source.image, "texture's"), gpu::Binding(device_.linearSampler()))
            .writes(mips)
            .constants(level)
            .run(level.size, level.size);
        level.sourceSize = uvec2(0);
        level.first += level.size * level.size;
    }
    return mips;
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
        if (texture.mips.empty()) {
            recorder.copy(mipsOf(recorder, texture), image_, regions);
        } else {
            recorder.upload(image_, std::as_bytes(std::span(texture.mips)), regions);
        }
    }
    pending_.clear();
}

} // namespace aglow::scene
