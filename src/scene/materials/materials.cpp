#include "scene/materials/materials.h"

#include "base/math.h"
#include "scene/materials/mips.h"

namespace aglow::scene {

static_assert(static_cast<uint32_t>(Wrap::Repeat) == WRAP_REPEAT && static_cast<uint32_t>(Wrap::Clamp) == WRAP_CLAMP &&
              static_cast<uint32_t>(Wrap::Mirror) == WRAP_MIRROR);

// Interpolation and filtering round alpha, which must not make a hole of a value that is exactly at the cutoff.
constexpr float alphaRounding = 1e-4F;

Materials::Materials(gpu::Device& device, const SceneOptions& options)
    : atlas(device, options), records(device, "scene.materials") {
    records.set(recordIndex({}), checkedRecord(default_.description));
}

TextureHandle Materials::addTexture(const Texture& texture) {
    textures_.reserve();
    LuminanceMap luminance = LuminanceMap::allocate(); // Before the tile, so that nothing fails once that is taken.
    const Range tile = atlas.add(texture);
    luminance.fill(atlas.unsentMips(tile), Atlas::sizeOf(tile));
    const uvec2 blocks = glm::min(uvec2(texture.width, texture.height), Atlas::sizeOf(tile));
    return textures_.add(
        {tile, isEnlargedInBlocks(texture) ? blocks : uvec2(0), texture.magFilter, std::move(luminance)});
}

TextureHandle Materials::addTexture(const GpuTexture& texture) {
    textures_.reserve();
    return textures_.add({atlas.add(texture)});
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
                        (texture.magFilter == TextureFilter::Nearest ? NEAREST_FILTER : 0),
            .vRow = {m[3], m[4], m[5]},
            .blocks = texture.blocks.x | texture.blocks.y << 16U,
            .corner = {vec2(corner) / static_cast<float>(atlas.layerSize()), corner.z},
            .texels = static_cast<float>(Atlas::sizeOf(texture.tile))};
}

MaterialRecord Materials::checkedRecord(const Material& material) const {
    require(isWithin(toGlm(material.albedo), 0, 1), "a material's albedo must be 0 to 1");
    require(isLight(material.emission), "a material's emission must be finite and not negative");
    require(material.alpha >= 0 && material.alpha <= 1 && material.alphaCutoff >= 0,
            "a material's alpha must be 0 to 1, and its cutoff not negative");
    return {.albedo = toGlm(material.albedo),
            .alphaThreshold = (1 - alphaRounding) * material.alphaCutoff / std::max(material.alpha, 1e-6F),
            .emission = toGlm(material.emission),
            .doubleSided = material.doubleSided ? 1U : 0U,
            .albedoTexture = checkedRecord(material.albedoTexture),
            .emissiveTexture = checkedRecord(material.emissiveTexture)};
}

void Materials::countUses(const Material& material, int change) {
    for (const TextureHandle texture : {material.albedoTexture.texture, material.emissiveTexture.texture}) {
        if (texture) {
            textures_[texture].users += change;
        }
    }
}

MaterialHandle Materials::add(const Material& material) {
    const MaterialRecord record = checkedRecord(material);
    records.reserve(materials_.reserve() + 2);
    const MaterialHandle handle = materials_.add({material});
    records.set(recordIndex(handle), record);
    countUses(material, +1);
    return handle;
}

void Materials::set(MaterialHandle handle, const Material& material) {
    Material& current = materials_[handle].description;
    records.set(recordIndex(handle), checkedRecord(material));
    countUses(current, -1);
    countUses(material, +1);
    current = material;
}

void Materials::remove(MaterialHandle handle) {
    require(materials_[handle].users == 0, "an instance still uses this material");
    countUses(materials_[handle].description, -1);
    materials_.remove(handle);
}

} // namespace aglow::scene
