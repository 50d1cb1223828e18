#include "assets/lambert.h"

#include "assets/textures.h"
#include "assets/words.h"

#include <fmt/format.h>

namespace aglow::assets {
namespace {

const TextureSource* sourceOf(const Model& model, const ModelMaterial& entry, TextureUse Material::*slot) {
    const auto map = std::ranges::find(entry.maps, slot, &FinishMap::slot);
    return map != entry.maps.end() ? &model.textures[map->texture].source : nullptr;
}

bool mapAlike(const TextureUse& a, const TextureUse& b) {
    return a.usesEmissiveUvs == b.usesEmissiveUvs && a.textureFromUv == b.textureFromUv;
}

// Where textures say which parts are glass, they cut holes into the albedo's texture. So all of them must be mapped
// alike, and it returns false if they are not.
bool cutOutGlass(Model& model, ModelMaterial& entry) {
    Material& material = entry.material;
    const TextureSource* transmission = sourceOf(model, entry, &Material::transmissionTexture);
    const TextureSource* metallic = isGlass(material.transmission, material.metallic)
                                        ? nullptr
                                        : sourceOf(model, entry, &Material::metallicTexture);
    if (!isGlass(material.transmission, metallic != nullptr ? 0 : material.metallic)) {
        return true;
    }
    if (transmission == nullptr && metallic == nullptr) {
        material.alpha = 0;
        material.alphaCutoff = 0.5F;
        return true;
    }
    const TextureUse& first = transmission != nullptr ? material.transmissionTexture : material.metallicTexture;
    const TextureUse use = entry.albedoTexture ? material.albedoTexture : first;
    if (use.usesEmissiveUvs || !mapAlike(first, use) ||
        (metallic != nullptr && !mapAlike(material.metallicTexture, use))) {
        return false;
    }
    TextureSource albedo =
        entry.albedoTexture
            ? model.textures[*entry.albedoTexture].source
            : TextureSource{.magFilter = (transmission != nullptr ? transmission : metallic)->magFilter};
    albedo.transmissionFactor = material.transmission;
    albedo.metallicFactor = metallic != nullptr ? material.metallic : 0;
    albedo.transmission = transmission != nullptr ? transmission->color : ImageSource();
    albedo.metallic = metallic != nullptr ? metallic->color : ImageSource();
    albedo.ignoresAlpha = material.alphaCutoff == 0;
    if (albedo.ignoresAlpha) {
        material.alpha = 1;
        material.alphaCutoff = 0.5F;
    }
    material.albedoTexture = use;
    entry.albedoTexture = addTexture(model, std::move(albedo));
    return true;
}

} // namespace

void makeLambert(Model& model) {
    std::vector<std::string> lostGlass;
    for (ModelMaterial& entry : model.materials) {
        const Material& full = entry.material;
        entry.material.alphaCutoff = full.blendsAlpha ? 0.5F : full.alphaCutoff;
        if (!cutOutGlass(model, entry)) {
            lostGlass.push_back('"' + entry.name + '"');
        }
        entry.material = Material{full.albedo,   full.albedoTexture,   full.alpha,      full.alphaCutoff,
                                  full.emission, full.emissiveTexture, full.doubleSided};
        entry.maps.clear();
    }
    for (ModelMesh& mesh : model.meshes) {
        mesh.tangents.clear();
    }
    if (!lostGlass.empty()) {
        model.warnings.push_back(
            fmt::format("the glass of {} is opaque: its textures need the same coordinates as the base colour's",
                        firstFew(lostGlass)));
    }
}

} // namespace aglow::assets
