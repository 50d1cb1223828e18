#include "assets/fbx_materials.h"

#include "assets/textures.h"

#include <assimp/commonMetaData.h>
#include <assimp/scene.h>

#include <bit>
#include <cstring>

namespace aglow::assets {
namespace {

// The properties in which a program's physically based material keeps its base colour.
struct BaseColorNames {
    std::string_view color, weight, map, usesMap;
};

constexpr std::array<BaseColorNames, 4> baseColorNames{{
    // 3ds Max's Physical Material, and its PBR materials.
    {"3dsMax|Parameters|base_color", "3dsMax|Parameters|base_weight", "3dsMax|Parameters|base_color_map",
     "3dsMax|Parameters|base_color_map_on"},
    {"3dsMax|main|basecolor", "", "3dsMax|main|base_color_map", ""},
    // Maya's Arnold and Standard Surface, and its Stingray PBS.
    {"Maya|baseColor", "Maya|base", "Maya|baseColor", ""},
    {"Maya|base_color", "", "Maya|TEX_color_map", "Maya|use_color_map"},
}};

// The same for the rest of such a material. A map's name is followed by "|file".
struct FinishNames {
    std::string_view roughness, roughnessMap, isGlossiness, metallic, metallicMap, transmission, glassTint, normalMap;
};

constexpr std::array<FinishNames, 4> finishNames{{
    {"3dsMax|Parameters|roughness", "3dsMax|Parameters|roughness_map", "3dsMax|Parameters|roughness_inv",
     "3dsMax|Parameters|metalness", "3dsMax|Parameters|metalness_map", "3dsMax|Parameters|transparency",
     "3dsMax|Parameters|trans_color", "3dsMax|Parameters|bump_map"},
    {"3dsMax|main|roughness", "3dsMax|main|roughness_map", "", "3dsMax|main|metalness", "3dsMax|main|metalness_map", "",
     "", "3dsMax|main|norm_map"},
    {"Maya|specularRoughness", "Maya|specularRoughness", "", "Maya|metalness", "Maya|metalness", "Maya|transmission",
     "Maya|transmissionColor", "Maya|normalCamera"},
    {"Maya|roughness", "Maya|TEX_roughness_map", "", "Maya|metallic", "Maya|TEX_metallic_map", "", "",
     "Maya|TEX_normal_map"},
}};

// Where Assimp keeps a texture's file and its transform.
struct Slot {
    std::string fileKey = _AI_MATKEY_TEXTURE_BASE;
    std::string transformKey = _AI_MATKEY_UVTRANSFORM_BASE;
    aiTextureType type = aiTextureType_UNKNOWN;
};

// It hands on the properties that it does not know under such keys.
std::string rawKey(std::string_view property) {
    return "$raw." + std::string(property);
}

Slot rawSlot(std::string_view property) {
    return {rawKey(property) + "|file", rawKey(property) + "|uvtrafo"};
}

std::string fileIn(const aiMaterial& source, const Slot& slot) {
    aiString stored;
    return source.Get(slot.fileKey.c_str(), slot.type, 0, stored) == aiReturn_SUCCESS ? stored.C_Str() : "";
}

// By its whole key. Assimp 6's own lookup takes any key that begins so, such as "Maya|baseColor" for "Maya|base".
std::vector<float> numbersOf(const aiMaterial& source, std::string_view key) {
    std::vector<float> numbers;
    for (const aiMaterialProperty* property : std::span(source.mProperties, source.mNumProperties)) {
        const bool isNumbers = property->mType == aiPTI_Float || property->mType == aiPTI_Integer;
        for (size_t at = 0; isNumbers && key == property->mKey.C_Str() && at + 4 <= property->mDataLength; at += 4) {
            int32_t bits = 0;
            std::memcpy(&bits, property->mData + at, sizeof(bits));
            numbers.push_back(property->mType == aiPTI_Float ? std::bit_cast<float>(bits) : static_cast<float>(bits));
        }
    }
    return numbers;
}

float numberOf(const aiMaterial& source, std::string_view key, float fallback) {
    const std::vector<float> numbers = numbersOf(source, key);
    return numbers.empty() ? fallback : numbers[0];
}

std::optional<vec3> colorOf(const aiMaterial& source, std::string_view key) {
    const std::vector<float> numbers = numbersOf(source, key);
    return numbers.size() >= 3 ? std::optional(vec3(numbers[0], numbers[1], numbers[2])) : std::nullopt;
}

TextureUse useOf(const aiMaterial& source, const Slot& slot) {
    aiUVTransform map;
    source.Get(slot.transformKey.c_str(), slot.type, 0, map);
    return {.textureFromUv =
                textureFromUpwardUv({map.mScaling.x, map.mScaling.y}, {map.mTranslation.x, map.mTranslation.y})};
}

struct BaseColor {
    vec3 color{0};
    float weight = 1;
    Slot slot{.type = aiTextureType_DIFFUSE};
};

BaseColor baseColorOf(const aiMaterial& source) {
    BaseColor base{colorOf(source, "$clr.diffuse").value_or(vec3(0))};
    for (const BaseColorNames& names : baseColorNames) {
        const Slot slot = rawSlot(names.map);
        if (!fileIn(source, slot).empty() && numberOf(source, rawKey(names.usesMap), 1) != 0) {
            base.slot = slot;
        }
        base.color = colorOf(source, rawKey(names.color)).value_or(base.color);
        base.weight = numberOf(source, rawKey(names.weight), base.weight);
    }
    return base;
}

// Null for FBX's own kind of material.
const FinishNames* finishNamesOf(const aiMaterial& source) {
    for (const FinishNames& names : finishNames) {
        if (!numbersOf(source, rawKey(names.roughness)).empty()) {
            return &names;
        }
    }
    return nullptr;
}

class FbxMaterialReader {
public:
    FbxMaterialReader(const aiScene& scene, References& references, Model& model)
        : references_(references), model_(model) {
        aiString creator;
        isFromBlender_ = scene.mMetaData != nullptr && scene.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, creator) &&
                         std::string_view(creator.C_Str()).starts_with("Blender");
        for (size_t index = 0; const aiTexture* texture : std::span(scene.mTextures, scene.mNumTextures)) {
            const auto bytes = std::make_shared<const std::string>(reinterpret_cast<const char*>(texture->pcData),
                                                                   texture->mHeight == 0 ? texture->mWidth : 0);
            const std::string number = "*" + std::to_string(index++);
            const ImageSource image{number + " " + texture->mFilename.C_Str(), [bytes] { return *bytes; }};
            for (const char* name :
                 {number.c_str(), texture->mFilename.C_Str(), aiScene::GetShortFilename(texture->mFilename.C_Str())}) {
                embedded_.try_emplace(name, image);
            }
        }
    }

    ModelMaterial read(const aiMaterial& source) {
        mentionFiles(source);
        const BaseColor base = baseColorOf(source);
        const Slot emissiveSlot{.type = aiTextureType_EMISSIVE};
        const std::string color = fileIn(source, base.slot);
        const std::string mask = fileIn(source, {.type = aiTextureType_OPACITY});
        ModelMaterial result{.albedoTexture = addTexture(model_, {imageOf(color), imageOf(mask == color ? "" : mask)}),
                             .emissiveTexture = addTexture(model_, {imageOf(fileIn(source, emissiveSlot))})};

        // A texture takes its colour's place, and some programs then write the colour as black.
        const auto albedoOf = [&](const vec3& own) { return toRgb(glm::clamp(base.weight * own, 0.0F, 1.0F)); };
        if (!color.empty()) {
            result.untexturedAlbedo = albedoOf(base.color == vec3(0) ? vec3(0.6F) : base.color);
        }
        const vec3 emission = colorOf(source, "$clr.emissive").value_or(vec3(0));
        const float opacity = numberOf(source, "$mat.opacity", 1);
        result.material = {
            .albedo = albedoOf(color.empty() ? base.color : vec3(1)),
            .albedoTexture = useOf(source, base.slot),
            .alpha = std::clamp(opacity, 0.0F, 1.0F),
            .emission = toRgb(result.emissiveTexture && emission == vec3(0) ? vec3(1) : glm::max(emission, 0.0F)),
            .emissiveTexture = useOf(source, emissiveSlot),
            .blendsAlpha = opacity < 1 || !mask.empty()};
        if (model_.materialModel == MaterialModel::Pbr) {
            addFinish(source, result);
        }
        return result;
    }

private:
    bool addMap(const aiMaterial& source, const Slot& slot, TextureUse Material::*target, ModelMaterial& result,
                DataConversion conversion = DataConversion::None) {
        return addFinishMap(model_, result, target, {.color = imageOf(fileIn(source, slot)), .conversion = conversion},
                            useOf(source, slot));
    }

    void addFinish(const aiMaterial& source, ModelMaterial& result) {
        const FinishNames* own = finishNamesOf(source);
        own != nullptr ? addPhysicalFinish(source, *own, result) : addPhongFinish(source, result);
        for (const Slot& slot : {Slot{.type = aiTextureType_NORMALS}, rawSlot(own != nullptr ? own->normalMap : ""),
                                 Slot{.type = aiTextureType_HEIGHT}}) {
            if (addMap(source, slot, &Material::normalTexture, result, DataConversion::NormalsOrHeights)) {
                break;
            }
        }
    }

    // A map takes its number's place.
    void addPhysicalFinish(const aiMaterial& source, const FinishNames& names, ModelMaterial& result) {
        const auto fraction = [&](std::string_view name) { return saturate(numberOf(source, rawKey(name), 0)); };
        const bool isGlossiness = fraction(names.isGlossiness) != 0;
        Material& material = result.material;
        material.specular = 1;
        material.metallic = addMap(source, rawSlot(names.metallicMap), &Material::metallicTexture, result)
                                ? 1
                                : fraction(names.metallic);
        material.roughness = isGlossiness ? 1 - fraction(names.roughness) : fraction(names.roughness);
        if (addMap(source, rawSlot(names.roughnessMap), &Material::roughnessTexture, result,
                   isGlossiness ? DataConversion::Glossiness : DataConversion::None)) {
            material.roughness = 1;
        }
        if (fraction(names.transmission) > 0) {
            makeGlass(material, fraction(names.transmission),
                      colorOf(source, rawKey(names.glassTint)).value_or(vec3(1)));
            material.blendsAlpha = !fileIn(source, {.type = aiTextureType_OPACITY}).empty();
        }
    }

    // FBX's own material has a Phong highlight. Blender writes its own into that: the reflection's factor is then the
    // metalness, and the shininess 100 (1 - roughness)^2.
    void addPhongFinish(const aiMaterial& source, ModelMaterial& result) {
        const float exponent = std::fmax(numberOf(source, "$mat.shininess", 0), 0.0F);
        const float factor = saturate(numberOf(source, "$mat.shinpercent", 1));
        const Slot shininess{.type = aiTextureType_SHININESS};
        Material& material = result.material;
        if (isFromBlender_) {
            material.specular = saturate(4 * factor);
            material.roughness = addMap(source, shininess, &Material::roughnessTexture, result)
                                     ? 1
                                     : saturate(1 - std::sqrt(exponent) / 10);
            material.metallic = addMap(source, {.type = aiTextureType_METALNESS}, &Material::metallicTexture, result)
                                    ? 1
                                    : saturate(numberOf(source, "$mat.reflectivity", 0));
            return;
        }
        // The colour scales a non-metal's reflectance, of which 0.5 is the usual one.
        const bool hasMap = addMap(source, {.type = aiTextureType_SPECULAR}, &Material::specularColorTexture, result);
        const vec3 color = 2 * factor * (hasMap ? vec3(1) : colorOf(source, "$clr.specular").value_or(vec3(0)));
        if (isWithin(color, 0, 1e6) && color != vec3(0)) {
            material.specular = 1;
            material.specularColor = toRgb(color);
            material.roughness =
                addMap(source, shininess, &Material::roughnessTexture, result, DataConversion::Glossiness)
                    ? 1
                    : roughnessFromPhong(exponent);
        }
    }

    ImageSource imageOf(const std::string& name) {
        const auto image = embedded_.find(embedded_.contains(name) ? name : aiScene::GetShortFilename(name.c_str()));
        return image != embedded_.end() && !name.empty() ? image->second
                                                         : references_.image(name, references_.folder());
    }

    // Also the maps that Aglow has no use for.
    void mentionFiles(const aiMaterial& source) {
        for (const aiMaterialProperty* property : std::span(source.mProperties, source.mNumProperties)) {
            const std::string key = property->mKey.C_Str();
            if (aiString name;
                (key == _AI_MATKEY_TEXTURE_BASE || key.ends_with("|file")) && property->mType == aiPTI_String &&
                source.Get(key.c_str(), property->mSemantic, property->mIndex, name) == aiReturn_SUCCESS) {
                references_.find(name.C_Str(), references_.folder());
            }
        }
    }

    References& references_;
    Model& model_;
    std::map<std::string, ImageSource> embedded_;
    bool isFromBlender_ = false;
};

} // namespace

void readMaterials(const aiScene& scene, References& references, Model& model) {
    FbxMaterialReader reader(scene, references, model);
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        model.materials.push_back(reader.read(*material));
        model.materials.back().name = material->GetName().C_Str();
    }
}

} // namespace aglow::assets
