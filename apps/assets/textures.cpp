#include "assets/textures.h"

#include "assets/data_maps.h"
#include "assets/size_limits.h"
#include "assets/words.h"
#include "base/workers.h"
#include "scene/materials/mips.h"

#include <bit>
#include <map>
#include <mutex>

namespace aglow::assets {
namespace {

constexpr uint32_t largestSide = 2048;
constexpr uint32_t smallestSide = 16;
constexpr uint64_t decodingBytes = 640ULL << 20U; // For all the images that are being decoded at one time.
constexpr uint64_t decodingBytesPerPixel = 12;    // The file, the decoder's rows, and the result.

std::array<const ImageSource*, 4> imagesOf(const TextureSource& source) {
    return {&source.color, &source.opacity, &source.transmission, &source.metallic};
}

// Points the materials at their textures' new indices.
void renumber(Model& model, std::span<const std::optional<size_t>> newIndex) {
    for (ModelMaterial& entry : model.materials) {
        for (std::optional<size_t>* texture : {&entry.albedoTexture, &entry.emissiveTexture}) {
            *texture = *texture ? newIndex[**texture] : std::nullopt;
        }
        std::erase_if(entry.maps, [&](const FinishMap& map) { return !newIndex[map.texture]; });
        std::ranges::for_each(entry.maps, [&](FinishMap& map) { map.texture = newIndex[map.texture].value_or(0); });
    }
}

// The alpha of an albedo's texture is coverage only if its material has holes.
void markCoverage(Model& model) {
    for (const ModelMaterial& entry : model.materials) {
        if (entry.albedoTexture && (entry.material.alphaCutoff > 0 || entry.material.blendsAlpha)) {
            model.textures[*entry.albedoTexture].source.content = TextureContent::ColorAndCoverage;
        }
    }
}

// Keeps one of each set of equal textures that a material uses.
void mergeEqualTextures(Model& model) {
    const auto keyOf = [](const TextureSource& s) {
        return std::tuple(s.color.name, s.opacity.name, s.transmission.name, s.metallic.name, s.transmissionFactor,
                          s.metallicFactor, s.ignoresAlpha, s.magFilter, s.content, s.conversion, s.glossiness);
    };
    std::vector<bool> isUsed(model.textures.size());
    for (const ModelMaterial& entry : model.materials) {
        for (const std::optional<size_t> texture : {entry.albedoTexture, entry.emissiveTexture}) {
            if (texture) {
                isUsed[*texture] = true;
            }
        }
        std::ranges::for_each(entry.maps, [&](const FinishMap& map) { isUsed[map.texture] = true; });
    }
    std::map<decltype(keyOf({})), size_t> indices;
    std::vector<std::optional<size_t>> newIndex;
    for (ModelTexture& texture : std::exchange(model.textures, {})) {
        if (!isUsed[newIndex.size()]) {
            newIndex.emplace_back();
            continue;
        }
        const auto [entry, isNew] = indices.try_emplace(keyOf(texture.source), model.textures.size());
        newIndex.emplace_back(entry->second);
        if (isNew) {
            model.textures.push_back(std::move(texture));
        }
    }
    renumber(model, newIndex);
}

// The atlas holds each texture as a square with mip levels. A quarter of it is kept for the gaps between them.
uint32_t sideThatFits(std::span<const uvec2> sizes) {
    const auto bytesAt = [&](uint32_t limit) {
        uint64_t texels = 0;
        for (const uvec2 size : sizes) {
            const uint64_t side = std::clamp(std::bit_ceil(std::max(size.x, size.y)), smallestSide, limit);
            texels += side * side;
        }
        return texels * 16 / 3;
    };
    uint32_t side = largestSide;
    while (side > smallestSide && bytesAt(side) > SceneOptions().textureBytes * 3 / 4) {
        side /= 2;
    }
    return side;
}

// A mask is its image's alpha, or its grey if all of that is opaque.
size_t maskChannelOf(const ByteImage& image) {
    for (size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) {
        if (image.pixels[alpha] != 255) {
            return 3;
        }
    }
    return 0;
}

// The image's nearest texel to pixel `i` of one that has `size`. White if it is empty.
const uint8_t* texelFor(const ByteImage& image, size_t i, uvec2 size) {
    static constexpr std::array<uint8_t, 4> white{255, 255, 255, 255};
    const size_t x = i % size.x * image.width / size.x;
    const size_t y = i / size.x * image.height / size.y;
    return image.pixels.empty() ? white.data() : &image.pixels[4 * (y * image.width + x)];
}

// Any thread may use it.
class Decoder {
public:
    /// Of its largest image, by their headers alone.
    static uvec2 sizeOf(const TextureSource& source) {
        uvec2 size(0);
        for (const ImageSource* imageSource : imagesOf(source)) {
            try {
                size = glm::max(size, imageSource->read ? imageSize(imageSource->read()) : uvec2(0));
                imageSideLimit.require(std::max(size.x, size.y));
            } catch (const std::length_error& excess) {
                throw std::runtime_error(fmt::format("texture {}: {}", imageSource->name, excess.what()));
            } catch (const std::runtime_error&) { // `decode` will meet it again, and report it.
            }
        }
        return size;
    }

    explicit Decoder(uint32_t side) : side_(side) {}

    /// Also says whether it has a colour image.
    std::pair<ByteImage, bool> decode(const TextureSource& source) {
        ByteImage color = layer(source.color, {}, source.content);
        convertData(color, source);
        const ByteImage opacity = layer(source.opacity, maskChannelOf);
        const ByteImage transmission = layer(source.transmission, [](const ByteImage&) { return 0; });
        const ByteImage metallic = layer(source.metallic, [](const ByteImage&) { return 2; });
        const bool hasColor = !color.pixels.empty();
        if (opacity.pixels.empty() && source.transmissionFactor == 0) {
            return {std::move(color), hasColor};
        }
        const uvec2 size(std::max({color.width, opacity.width, transmission.width, metallic.width, 1U}),
                         std::max({color.height, opacity.height, transmission.height, metallic.height, 1U}));
        ByteImage result{size.x, size.y, std::vector<uint8_t>(size_t{4} * size.x * size.y)};
        for (size_t i = 0; i < result.pixels.size() / 4; ++i) {
            const auto shareIn = [&](const ByteImage& mask) {
                return static_cast<float>(texelFor(mask, i, size)[3]) / 255;
            };
            uint8_t* texel = &result.pixels[4 * i];
            std::copy_n(texelFor(color, i, size), 4, texel);
            if (source.ignoresAlpha || !opacity.pixels.empty()) {
                texel[3] = texelFor(opacity, i, size)[3];
            }
            if (isGlass(source.transmissionFactor * shareIn(transmission), source.metallicFactor * shareIn(metallic))) {
                texel[3] = 0;
            }
        }
        return {std::move(result), hasColor};
    }

    std::vector<std::string> failures() const { return {failures_.begin(), failures_.end()}; }

private:
    // An image, shrunk. For data, `channelOf` picks the channel that is moved to alpha, which is averaged as it stands.
    ByteImage layer(const ImageSource& imageSource, const std::function<size_t(const ByteImage&)>& channelOf,
                    TextureContent content = TextureContent::Data) {
        ByteImage image;
        try {
            image = imageSource.read ? decodeImage(imageSource.read()) : ByteImage();
        } catch (const std::runtime_error& failure) {
            const std::scoped_lock lock(mutex_);
            failures_.insert(fmt::format("{} ({})", imageSource.name, failure.what()));
        }
        const size_t channel = channelOf ? channelOf(image) : 3;
        for (size_t i = 0; i < image.pixels.size() && channel != 3; i += 4) {
            image.pixels[i + 3] = image.pixels[i + channel];
        }
        const uvec2 size = glm::min(uvec2(image.width, image.height), side_);
        if (size == uvec2(image.width, image.height)) {
            return image;
        }
        return {size.x, size.y,
                scene::resized(
                    {.width = image.width, .height = image.height, .pixels = image.pixels, .content = content}, size)};
    }

    uint32_t side_;
    std::mutex mutex_;
    std::set<std::string> failures_;
};

// A factor that was meant for a texture must not stand alone: it would make a whole model white, glowing or metal.
void dropLoneFactors(ModelMaterial& entry, std::span<const uint8_t> hasColor) {
    Material& material = entry.material;
    if (entry.albedoTexture && hasColor[*entry.albedoTexture] == 0) {
        material.albedo = entry.untexturedAlbedo.value_or(material.albedo);
    }
    if (entry.emissiveTexture && hasColor[*entry.emissiveTexture] == 0) {
        material.emission = {};
    }
    for (const FinishMap& map : entry.maps) {
        if (hasColor[map.texture] == 0 && map.slot == &Material::metallicTexture) {
            material.metallic = 0;
        }
        if (hasColor[map.texture] == 0 && map.slot == &Material::specularColorTexture && material.ior == 0) {
            material.ior = Material().ior;
        }
    }
}

void fitMaterialsToTextures(Model& model, std::span<const uint8_t> hasColor) {
    for (const ModelInstance& instance : model.instances) {
        const ModelMaterial& entry = model.materials[instance.material];
        if (entry.textureReplacesColors && entry.albedoTexture && hasColor[*entry.albedoTexture] != 0) {
            model.meshes[instance.mesh].colors.clear();
        }
    }
    for (ModelMaterial& entry : model.materials) {
        dropLoneFactors(entry, hasColor);
    }
    std::vector<std::optional<size_t>> newIndex;
    for (ModelTexture& texture : std::exchange(model.textures, {})) {
        newIndex.push_back(texture.image.pixels.empty() ? std::nullopt : std::optional(model.textures.size()));
        if (newIndex.back()) {
            const TextureSource& source = texture.source; // Its images are let go, and with them the scene's buffers.
            model.textures.push_back({std::move(texture.image),
                                      {.transmissionFactor = source.transmissionFactor,
                                       .magFilter = source.magFilter,
                                       .content = source.content}});
        }
    }
    renumber(model, newIndex);
}

} // namespace

std::optional<size_t> addTexture(Model& model, TextureSource source) {
    if (std::ranges::none_of(imagesOf(source),
                             [](const ImageSource* imageSource) { return imageSource->read != nullptr; })) {
        return std::nullopt;
    }
    model.textures.push_back({{}, std::move(source)});
    return model.textures.size() - 1;
}

bool addFinishMap(Model& model, ModelMaterial& entry, TextureUse Material::*slot, TextureSource source,
                  const TextureUse& use) {
    source.content = slot == &Material::specularColorTexture ? TextureContent::Color : TextureContent::Data;
    const std::optional<size_t> texture = addTexture(model, std::move(source));
    if (texture) {
        entry.maps.push_back({slot, *texture});
        entry.material.*slot = use;
    }
    return texture.has_value();
}

ImageSource unreadableImage(std::string name, std::string cause) {
    return {std::move(name), [cause = std::move(cause)]() -> std::string { throw std::runtime_error(cause); }};
}

std::array<float, 6> textureFromUpwardUv(vec2 scale, vec2 offset) {
    return {scale.x, 0, offset.x, 0, scale.y, 1 - scale.y - offset.y};
}

void decodeTextures(Model& model) {
    markCoverage(model);
    mergeEqualTextures(model);
    textureLimit.require(model.textures.size());
    std::vector<uvec2> sizes(model.textures.size());
    uint64_t maxPixels = 1;
    for (size_t i = 0; i < sizes.size(); ++i) {
        sizes[i] = Decoder::sizeOf(model.textures[i].source);
        maxPixels = std::max(maxPixels, uint64_t{sizes[i].x} * sizes[i].y);
    }

    Decoder decoder(sideThatFits(sizes));
    std::vector<uint8_t> hasColor(sizes.size());
    const auto decode = [&](size_t i) {
        std::tie(model.textures[i].image, hasColor[i]) = decoder.decode(model.textures[i].source);
    };
    Workers{.maxThreads = decodingBytes / (maxPixels * decodingBytesPerPixel)}.forEach(sizes.size(), decode);
    fitMaterialsToTextures(model, hasColor);

    if (const std::vector<std::string> failures = decoder.failures(); !failures.empty()) {
        model.warnings.push_back(fmt::format(
            "{} left out: {}", failures.size() == 1 ? "a texture is" : fmt::format("{} textures are", failures.size()),
            firstFew(failures)));
    }
}

} // namespace aglow::assets
