#include "scene/materials/materials.h"

#include "base/math.h"
#include "scene/materials/mips.h"

namespace aglow::scene {

static_assert(static_cast<uint32_t>(Wrap::Repeat) == WRAP_REPEAT && static_cast<uint32_t>(Wrap::Clamp) == WRAP_CLAMP &&
              static_cast<uint32_t>(Wrap::Mirror) == WRAP_MIRROR);

// Interpolation and filtering round alpha, which must not make a hole of a value that is exactly at the cutoff.
constexpr float alphaRounding = 1e-4F;

namespace {

constexpr std::array colorTextures{&Material::albedoTexture, &Material::emissiveTexture,
                                   &Material::specularColorTexture};
constexpr std::array dataTextures{&Material::metallicTexture, &Material::roughnessTexture,
                                  &Material::transmissionTexture, &Material::normalTexture};

void requireKnown(TextureContent content) {
    require(content >= TextureContent::Color && content <= TextureContent::Data, "there is no such TextureContent");
}

// Fresnel's reflectance at normal incidence, tinted as in glTF's KHR_materials_specular.
vec3 dielectricF0Of(const Material& material) {
    const float amplitude = (material.ior - 1) / (material.ior + 1);
    return amplitude * amplitude * toGlm(material.specularColor);
}

uint32_t flagsOf(const Material& material) {
    return (material.doubleSided ? DOUBLE_SIDED : 0) | (material.blendsAlpha ? BLENDS_ALPHA : 0) |
           (material.unlit ? UNLIT : 0) | (material.cullsBackFaces && !material.doubleSided ? CULLS_BACK_FACES : 0);
}

} // namespace

Materials::Materials(gpu::Device& device, const SceneOptions& options)
    : atlas(device, options), records(device, "scene.materials") {
    records.set(recordIndex({}), checkedRecord(default_.description));
}

TextureHandle Materials::addTexture(const Texture& texture) {
    requireKnown(texture.content);
    textures_.reserve();
    LuminanceMap luminance = LuminanceMap::allocate(); // Before the tile, so that nothing fails once that is taken.
    const Range tile = atlas.add(texture);
    luminance.fill(atlas.unsentMips(tile), Atlas::sizeOf(tile));
    const uvec2 blocks = glm::min(uvec2(texture.width, texture.height), Atlas::sizeOf(tile));
    return textures_.add({tile, isEnlargedInBlocks(texture) ? blocks : uvec2(0), texture.magFilter, texture.content,
                          std::move(luminance)});
}

TextureHandle Materials::addTexture(const GpuTexture& texture) {
    requireKnown(texture.content);
    textures_.reserve();
    return textures_.add({.tile = atlas.add(texture), .content = texture.content});
}

void Materials::removeTexture(TextureHandle handle) {
    require(textures_[handle].users == 0, "a material still uses this texture");
    atlas.release(textures_[handle].tile);
    textures_.remove(handle);
}

TextureRecord Materials::checkedRecord(const TextureUse& use) const {
    if (!use.texture) {
        return {};
    }
    const std::array<float, 6>& m = use.textureFromUv;
    require(std::ranges::all_of(m, [](float x) { return std::isfinite(x); }), "textureFromUv is not finite");
    const TextureData& texture = textures_[use.texture];
    const vec3 corner = atlas.cornerOf(texture.tile);
    return {.uRow = {m[0], m[1], m[2]},
            .sampling = static_cast<uint32_t>(use.wrapU) | static_cast<uint32_t>(use.wrapV) << 2U |
                        (texture.magFilter == TextureFilter::Nearest ? NEAREST_FILTER : 0) |
                        (use.usesEmissiveUvs ? USES_EXTRA_UVS : 0) |
                        (texture.content == TextureContent::ColorAndCoverage ? WEIGHTED_BY_ALPHA : 0),
            .vRow = {m[3], m[4], m[5]},
            .blocks = texture.blocks.x | texture.blocks.y << 16U,
            .corner = {vec2(corner) / static_cast<float>(atlas.layerSize()), corner.z},
            .texels = static_cast<float>(Atlas::sizeOf(texture.tile))};
}

void Materials::requireContents(const Material& material) const {
    const auto isData = [&](TextureHandle texture) { return textures_[texture].content == TextureContent::Data; };
    for (const auto slot : colorTextures) {
        require(!(material.*slot).texture || !isData((material.*slot).texture),
                "a texture of colour must not be TextureContent::Data");
    }
    for (const auto slot : dataTextures) {
        require(!(material.*slot).texture || isData((material.*slot).texture),
                "a texture of metalness, roughness, transmission or normals must be TextureContent::Data");
    }
    require(!material.albedoTexture.usesEmissiveUvs, "the albedo's texture cannot use the emissive coordinates");
}

MaterialRecord Materials::checkedRecord(const Material& material) const {
    require(isWithin(toGlm(material.albedo), 0, 1), "a material's albedo must be 0 to 1");
    require(isLight(material.emission), "a material's emission must be finite and not negative");
    require(material.alpha >= 0 && material.alpha <= 1 && material.alphaCutoff >= 0,
            "a material's alpha must be 0 to 1, and its cutoff not negative");
    require(isWithin(vec3(material.metallic, material.roughness, material.specular), 0, 1) &&
                isWithin(vec3(material.transmission), 0, 1),
            "a material's metallic, roughness, specular and transmission must be 0 to 1");
    require(material.ior == 0 || isWithin(vec3(material.ior), 1, 1e6), "a material's ior must be 0, or 1 to 1e6");
    require(isLight(material.specularColor), "a material's specularColor must be finite and not negative");
    require(isWithin(vec3(material.normalScale), -1e6, 1e6), "a material's normalScale must be within 1e6 of 0");
    requireContents(material);
    return {.albedo = toGlm(material.albedo),
            .alphaThreshold = (1 - alphaRounding) * cutoffOf(material) / std::max(material.alpha, 1e-6F),
            .emission = toGlm(material.emission),
            .flags = flagsOf(material),
            .albedoTexture = checkedRecord(material.albedoTexture),
            .emissiveTexture = checkedRecord(material.emissiveTexture),
            .alpha = material.alpha,
            .transmission = material.transmission,
            .metallic = material.metallic,
            .roughness = material.roughness,
            .dielectricF0 = dielectricF0Of(material),
            .specular = material.specular,
            .normalScale = material.normalScale,
            .metallicTexture = checkedRecord(material.metallicTexture),
            .roughnessTexture = checkedRecord(material.roughnessTexture),
            .transmissionTexture = checkedRecord(material.transmissionTexture),
            .normalTexture = checkedRecord(material.normalTexture),
            .specularTexture = checkedRecord(material.specularTexture),
            .specularColorTexture = checkedRecord(material.specularColorTexture)};
}

void Materials::noteFeatures(const Material& material) {
    const bool isSpecular = material.metallic > 0 || material.specular > 0;
    const bool isTransparent = material.blendsAlpha || material.transmission > 0;
    features_.specular |= isSpecular;
    features_.normalMaps |= static_cast<bool>(material.normalTexture.texture);
    features_.transparency |= isTransparent;
    features_.transparentSpecular |= isSpecular && isTransparent;
    features_.unlit |= material.unlit;
    features_.culling |= (flagsOf(material) & CULLS_BACK_FACES) != 0;
}

void Materials::countUses(const Material& material, int change) {
    const auto count = [&](TextureUse Material::*slot) {
        if (const TextureHandle texture = (material.*slot).texture) {
            textures_[texture].users += change;
        }
    };
    std::ranges::for_each(colorTextures, count);
    std::ranges::for_each(dataTextures, count);
    count(&Material::specularTexture);
}

MaterialHandle Materials::add(const Material& material) {
    const MaterialRecord record = checkedRecord(material);
    records.reserve(materials_.reserve() + 2);
    const MaterialHandle handle = materials_.add({material});
    records.set(recordIndex(handle), record);
    countUses(material, +1);
    noteFeatures(material);
    return handle;
}

void Materials::set(MaterialHandle handle, const Material& material) {
    Material& current = materials_[handle].description;
    records.set(recordIndex(handle), checkedRecord(material));
    countUses(current, -1);
    countUses(material, +1);
    noteFeatures(material);
    current = material;
}

void Materials::remove(MaterialHandle handle) {
    require(materials_[handle].users.count == 0, "an instance still uses this material");
    countUses(materials_[handle].description, -1);
    materials_.remove(handle);
}

} // namespace aglow::scene
