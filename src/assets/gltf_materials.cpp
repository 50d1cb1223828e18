#include "assets/gltf_materials.h"

#include "assets/files.h"

#include <map>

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

const tinygltf::Value& transformMember(const tinygltf::TextureInfo& info, const std::string& member) {
    return extensionMember(info.extensions, "KHR_texture_transform", member);
}

int uvSetOf(const tinygltf::TextureInfo& info) {
    const tinygltf::Value& overridden = transformMember(info, "texCoord");
    return overridden.IsInt() ? overridden.GetNumberAsInt() : info.texCoord;
}

// Older files keep their colour in an extension.
tinygltf::PbrMetallicRoughness surfaceOf(const tinygltf::Material& source) {
    tinygltf::PbrMetallicRoughness surface = source.pbrMetallicRoughness;
    const std::string older = "KHR_materials_pbrSpecularGlossiness";
    if (const tinygltf::Value& factor = extensionMember(source.extensions, older, "diffuseFactor");
        factor.ArrayLen() == 4) {
        surface.baseColorFactor = {numberOr(factor.Get(0), 1), numberOr(factor.Get(1), 1), numberOr(factor.Get(2), 1),
                                   numberOr(factor.Get(3), 1)};
    }
    if (const tinygltf::Value& texture = extensionMember(source.extensions, older, "diffuseTexture");
        texture.Has("index")) {
        surface.baseColorTexture.index = texture.Get("index").GetNumberAsInt();
        surface.baseColorTexture.texCoord = texture.Get("texCoord").GetNumberAsInt();
    }
    return surface;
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
    MaterialReader(const tinygltf::Model& gltf, Model& model) : gltf_(gltf), model_(model) {}

    ModelMaterial read(const tinygltf::Material& source) {
        const tinygltf::PbrMetallicRoughness surface = surfaceOf(source);
        const std::vector<double>& base = surface.baseColorFactor;
        const std::vector<double>& glow = source.emissiveFactor;
        const vec4 color =
            base.size() == 4 ? glm::clamp(vec4(base[0], base[1], base[2], base[3]), 0.0F, 1.0F) : vec4(1);
        const float strength =
            numberOr(extensionMember(source.extensions, "KHR_materials_emissive_strength", "emissiveStrength"), 1);

        ModelMaterial result;
        Material& material = result.material;
        material.albedo = toRgb(color);
        material.emission =
            glow.size() == 3 ? toRgb(glm::max(vec3(glow[0], glow[1], glow[2]) * strength, 0.0F)) : Rgb{};
        material.doubleSided = source.doubleSided;
        if (source.alphaMode == "MASK" || source.alphaMode == "BLEND") {
            material.alpha = color.a;
            material.alphaCutoff = source.alphaMode == "MASK" ? static_cast<float>(source.alphaCutoff) : 0.5F;
        }
        if (numberOr(extensionMember(source.extensions, "KHR_materials_transmission", "transmissionFactor"), 0) >=
            0.5F) {
            material.alpha = 0;
            material.alphaCutoff = 0.5F;
        }
        result.albedoTexture = read(surface.baseColorTexture, material.albedoTexture);
        result.emissiveTexture = read(source.emissiveTexture, material.emissiveTexture);
        const int emissiveSet = uvSetOf(source.emissiveTexture);
        const int albedoSet = result.albedoTexture ? uvSetOf(surface.baseColorTexture) : emissiveSet;
        uvSets.push_back({albedoSet, result.emissiveTexture ? emissiveSet : albedoSet});
        return result;
    }

    std::vector<UvSets> uvSets; ///< Of those that it has read.

private:
    std::optional<size_t> read(const tinygltf::TextureInfo& info, TextureUse& use) {
        if (info.index < 0) {
            return std::nullopt;
        }
        const tinygltf::Texture& texture = itemOf(gltf_.textures, info.index, "texture");
        use.textureFromUv = textureFromUv(info);
        if (texture.sampler >= 0) {
            use.wrapU = wrapOf(itemOf(gltf_.samplers, texture.sampler, "sampler").wrapS);
            use.wrapV = wrapOf(itemOf(gltf_.samplers, texture.sampler, "sampler").wrapT);
        }
        const tinygltf::Value& webp = extensionMember(texture.extensions, "EXT_texture_webp", "source");
        const int image = webp.IsInt() ? webp.GetNumberAsInt() : texture.source;
        if (image >= 0 && !textureOfImage_.contains(image)) {
            textureOfImage_[image] = add(itemOf(gltf_.images, image, "image"), image);
        }
        return textureOfImage_[image];
    }

    std::optional<size_t> add(const tinygltf::Image& image, int index) {
        const bool isFile = !image.uri.empty() && !image.uri.starts_with("data:");
        const std::string name = isFile ? unescapedUri(image.uri) : fmt::format("{} \"{}\"", index, image.name);
        std::string bytes(image.bufferView >= 0 ? bytesOfView(gltf_, image.bufferView) : "");
        try {
            bytes = image.uri.empty() ? std::move(bytes) : bytesOfUri(image.uri, model_);
            if (bytes.empty()) {
                throw std::runtime_error("it is empty");
            }
        } catch (const std::runtime_error& failure) {
            model_.warnings.push_back(fmt::format("texture {} is left out: {}", name, failure.what()));
            return std::nullopt;
        }
        model_.textures.push_back({name, std::move(bytes)});
        return model_.textures.size() - 1;
    }

    const tinygltf::Model& gltf_;
    Model& model_;
    std::map<int, std::optional<size_t>> textureOfImage_;
};

} // namespace

std::vector<UvSets> readMaterials(const tinygltf::Model& gltf, Model& model) {
    MaterialReader reader(gltf, model);
    for (const tinygltf::Material& material : gltf.materials) {
        model.materials.push_back(reader.read(material));
    }
    model.materials.push_back(reader.read(tinygltf::Material()));
    return reader.uvSets;
}

} // namespace aglow::assets
