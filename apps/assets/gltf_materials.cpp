#include "assets/gltf_materials.h"

#include "assets/textures.h"
#include "assets/words.h"

namespace aglow::assets {
namespace {

float numberOr(const tinygltf::Value& value, float fallback) {
    return value.IsNumber() ? static_cast<float>(value.GetNumberAsDouble()) : fallback;
}

vec2 pairOr(const tinygltf::Value& value, float fallback) {
    return value.ArrayLen() == 2 ? vec2(numberOr(value.Get(0), fallback), numberOr(value.Get(1), fallback))
                                 : vec2(fallback);
}

Wrap wrapOf(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) {
        return Wrap::Clamp;
    }
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::Mirror : Wrap::Repeat;
}

const tinygltf::Value& transformMember(const tinygltf::TextureInfo& info, std::string_view member) {
    return extensionMember(info.extensions, "KHR_texture_transform", member);
}

int uvSetOf(const tinygltf::TextureInfo& info) {
    const tinygltf::Value& overridden = transformMember(info, "texCoord");
    return overridden.IsInt() ? overridden.GetNumberAsInt() : info.texCoord;
}

// A use of a texture within an extension, which the parser leaves as it is written.
tinygltf::TextureInfo infoOf(const tinygltf::Value& value) {
    tinygltf::TextureInfo info;
    if (value.Has("index")) {
        info.index = indexIn(value.Get("index"));
        info.texCoord = std::max(indexIn(value.Get("texCoord")), 0);
        info.extensions = value.Get("extensions").Get<tinygltf::Value::Object>();
    }
    return info;
}

vec4 colorOrWhite(const tinygltf::Value& value) {
    vec4 color(1);
    for (int i = 0; i < std::min(static_cast<int>(value.ArrayLen()), 4); ++i) {
        color[i] = std::max(numberOr(value.Get(i), 1), 0.0F);
    }
    return color;
}

// A texture other than the albedo's and the emission's, as the file names it.
struct NamedMap {
    TextureUse Material::*slot = nullptr;
    tinygltf::TextureInfo info;
    TextureSource source{};
};

// A material as the file describes it, with its textures still by their names.
struct Described {
    Material material;
    vec4 color{1};
    tinygltf::TextureInfo albedo;
    std::vector<NamedMap> maps;
};

// Older files have a diffuse and a specular colour. An ior of 0 makes the second the reflectance itself.
Described specularGlossinessOf(const tinygltf::Material& source, const std::string& extension) {
    const auto member = [&](const char* name) -> const tinygltf::Value& {
        return extensionMember(source.extensions, extension, name);
    };
    const float glossiness = saturate(numberOr(member("glossinessFactor"), 1));
    const tinygltf::TextureInfo map = infoOf(member("specularGlossinessTexture"));
    const tinygltf::TextureInfo diffuse = infoOf(member("diffuseTexture"));
    const std::vector<double>& base = source.pbrMetallicRoughness.baseColorFactor;
    const bool fallsBack = member("diffuseFactor").ArrayLen() != 4 && base.size() == 4;
    return {.material = {.roughness = map.index >= 0 ? 1 : 1 - glossiness,
                         .specular = 1,
                         .ior = 0,
                         .specularColor = toRgb(colorOrWhite(member("specularFactor")))},
            .color = fallsBack ? vec4(base[0], base[1], base[2], base[3]) : colorOrWhite(member("diffuseFactor")),
            .albedo = diffuse.index >= 0 ? diffuse : source.pbrMetallicRoughness.baseColorTexture,
            .maps = {{&Material::roughnessTexture,
                      map,
                      {.conversion = DataConversion::GlossinessInAlpha, .glossiness = glossiness}},
                     {&Material::specularColorTexture, map}}};
}

Described metallicRoughnessOf(const tinygltf::Material& source) {
    const auto member = [&](const char* extension, const char* name) -> const tinygltf::Value& {
        return extensionMember(source.extensions, std::string("KHR_materials_") + extension, name);
    };
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    const std::vector<double>& base = pbr.baseColorFactor;
    const float ior = numberOr(member("ior", "ior"), Material().ior);
    Described described{
        .material = {.metallic = saturate(pbr.metallicFactor),
                     .roughness = saturate(pbr.roughnessFactor),
                     .specular = saturate(numberOr(member("specular", "specularFactor"), 1)),
                     .transmission = saturate(numberOr(member("transmission", "transmissionFactor"), 0)),
                     .ior = ior == 0 ? 0 : std::clamp(ior, 1.0F, 1e6F),
                     .specularColor = toRgb(glm::min(colorOrWhite(member("specular", "specularColorFactor")), 1e6F))},
        .color = base.size() == 4 ? vec4(base[0], base[1], base[2], base[3]) : vec4(1),
        .albedo = pbr.baseColorTexture};
    // A texture whose factor is 0 changes nothing.
    const auto add = [&](float factor, TextureUse Material::*slot, const tinygltf::TextureInfo& info) {
        if (factor > 0) {
            described.maps.push_back({slot, info});
        }
    };
    const Material& material = described.material;
    add(material.transmission, &Material::transmissionTexture, infoOf(member("transmission", "transmissionTexture")));
    add(material.metallic, &Material::metallicTexture, pbr.metallicRoughnessTexture);
    add(material.roughness, &Material::roughnessTexture, pbr.metallicRoughnessTexture);
    add(material.specular, &Material::specularTexture, infoOf(member("specular", "specularTexture")));
    add(material.specular, &Material::specularColorTexture, infoOf(member("specular", "specularColorTexture")));
    return described;
}

Described describe(const tinygltf::Material& source) {
    const std::string older = "KHR_materials_pbrSpecularGlossiness";
    Described described =
        source.extensions.contains(older) ? specularGlossinessOf(source, older) : metallicRoughnessOf(source);
    tinygltf::TextureInfo normals;
    normals.index = source.normalTexture.index;
    normals.texCoord = source.normalTexture.texCoord;
    normals.extensions = source.normalTexture.extensions;
    described.maps.push_back({&Material::normalTexture, normals});
    if (source.extensions.contains("KHR_materials_unlit")) {
        described.material = {.unlit = true};
        described.maps.clear();
    }
    std::erase_if(described.maps, [](const NamedMap& map) { return map.info.index < 0; });

    Material& material = described.material;
    const vec4 color = glm::clamp(described.color, 0.0F, 1.0F);
    const std::vector<double>& glow = source.emissiveFactor;
    const float strength =
        numberOr(extensionMember(source.extensions, "KHR_materials_emissive_strength", "emissiveStrength"), 1);
    material.albedo = toRgb(color);
    material.emission = glow.size() == 3 ? toRgb(glm::max(vec3(glow[0], glow[1], glow[2]) * strength, 0.0F)) : Rgb{};
    material.doubleSided = source.doubleSided;
    material.cullsBackFaces = !source.doubleSided;
    material.normalScale = static_cast<float>(std::clamp(source.normalTexture.scale, -1e6, 1e6));
    material.blendsAlpha = source.alphaMode == "BLEND";
    material.alphaCutoff = source.alphaMode == "MASK" ? static_cast<float>(source.alphaCutoff) : 0;
    material.alpha = source.alphaMode == "MASK" || material.blendsAlpha ? color.a : 1;
    return described;
}

// A mesh keeps two sets. The first is the albedo's, and the second is the emission's or else the next that is needed.
UvSets uvSetsOf(const Described& described, const tinygltf::TextureInfo& emissive) {
    const tinygltf::TextureInfo& first = described.albedo.index >= 0 ? described.albedo
                                         : !described.maps.empty()   ? described.maps[0].info
                                                                     : emissive;
    UvSets sets{uvSetOf(first), emissive.index >= 0 ? uvSetOf(emissive) : uvSetOf(first)};
    for (const NamedMap& map : described.maps) {
        sets.emissive = emissive.index < 0 && sets.emissive == sets.albedo ? uvSetOf(map.info) : sets.emissive;
        sets.needsTangents |= map.slot == &Material::normalTexture;
    }
    return sets;
}

std::array<float, 6> textureFromUv(const tinygltf::TextureInfo& info) {
    const vec2 offset = pairOr(transformMember(info, "offset"), 0);
    const vec2 scale = pairOr(transformMember(info, "scale"), 1);
    const float angle = numberOr(transformMember(info, "rotation"), 0);
    const float c = std::cos(angle);
    const float s = std::sin(angle);
    return {c * scale.x, s * scale.y, offset.x, -s * scale.x, c * scale.y, offset.y};
}

class MaterialReader {
public:
    MaterialReader(std::shared_ptr<const tinygltf::Model> gltf, References& references, Model& model)
        : gltf_(std::move(gltf)), references_(references), model_(model) {}

    ModelMaterial read(const tinygltf::Material& source) {
        const Described described = describe(source);
        const UvSets sets = uvSets.emplace_back(uvSetsOf(described, source.emissiveTexture));
        ModelMaterial result{.material = described.material,
                             .albedoTexture = addTexture(model_, sourceOf(described.albedo, {})),
                             .emissiveTexture = addTexture(model_, sourceOf(source.emissiveTexture, {})),
                             .name = source.name};
        if (result.material.unlit && model_.materialModel == MaterialModel::Pbr) { // Its emission is only a fallback.
            result.material.emission = {};
            result.emissiveTexture.reset();
        }
        result.material.albedoTexture = useOf(described.albedo);
        result.material.emissiveTexture = useOf(source.emissiveTexture);
        for (const NamedMap& map : described.maps) {
            TextureUse use = useOf(map.info);
            use.usesEmissiveUvs = uvSetOf(map.info) != sets.albedo;
            if (!use.usesEmissiveUvs || uvSetOf(map.info) == sets.emissive) {
                addFinishMap(model_, result, map.slot, sourceOf(map.info, map.source), use);
            } else {
                result.material.metallic = map.slot == &Material::metallicTexture ? 0 : result.material.metallic;
                overmapped.insert('"' + source.name + '"');
            }
        }
        return result;
    }

    std::vector<UvSets> uvSets;       ///< Of those that it has read.
    std::set<std::string> overmapped; ///< The names of those that use more sets than a mesh keeps.

private:
    // Extensions offer the image in other formats. Those that Aglow cannot decode are tried last, and named then.
    ImageSource imageOf(const tinygltf::TextureInfo& info) {
        if (info.index < 0) {
            return {};
        }
        const tinygltf::Texture& texture = itemOf(gltf_->textures, info.index, "texture");
        int image = texture.source;
        for (const auto& [extension, members] : texture.extensions) {
            const tinygltf::Value& offered = extensionMember(texture.extensions, extension, "source");
            image =
                offered.IsInt() && (image < 0 || extension == "EXT_texture_webp") ? offered.GetNumberAsInt() : image;
        }
        return image >= 0 ? assets::imageOf(gltf_, image, references_) : ImageSource();
    }

    tinygltf::Sampler samplerOf(const tinygltf::TextureInfo& info) const {
        const int index = info.index >= 0 ? itemOf(gltf_->textures, info.index, "texture").sampler : -1;
        return index >= 0 ? itemOf(gltf_->samplers, index, "sampler") : tinygltf::Sampler();
    }

    TextureSource sourceOf(const tinygltf::TextureInfo& info, TextureSource source) {
        source.color = imageOf(info);
        source.magFilter = samplerOf(info).magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST ? TextureFilter::Nearest
                                                                                        : TextureFilter::Linear;
        return source;
    }

    TextureUse useOf(const tinygltf::TextureInfo& info) const {
        return {{}, wrapOf(samplerOf(info).wrapS), wrapOf(samplerOf(info).wrapT), textureFromUv(info)};
    }

    std::shared_ptr<const tinygltf::Model> gltf_;
    References& references_;
    Model& model_;
};

} // namespace

std::vector<UvSets> readMaterials(const std::shared_ptr<const tinygltf::Model>& gltf, References& references,
                                  Model& model) {
    MaterialReader reader(gltf, references, model);
    for (const tinygltf::Material& material : gltf->materials) {
        model.materials.push_back(reader.read(material));
    }
    model.materials.push_back(reader.read(tinygltf::Material()));
    if (!reader.overmapped.empty() && model.materialModel == MaterialModel::Pbr) {
        model.warnings.push_back(fmt::format(
            "some textures of {} are left out: they must use the coordinates of its base colour or of its emission",
            firstFew(std::vector(reader.overmapped.begin(), reader.overmapped.end()))));
    }
    return reader.uvSets;
}

} // namespace aglow::assets
