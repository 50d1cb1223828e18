#include "assets/assimp_materials.h"

#include "assets/files.h"

#include <assimp/scene.h>
#include <fmt/format.h>

#include <map>

namespace aglow::assets {
namespace {

std::string textureName(const aiMaterial& source, aiTextureType type) {
    aiString stored;
    return source.GetTexture(type, 0, &stored) == aiReturn_SUCCESS ? stored.C_Str() : "";
}

vec3 colorOf(const aiMaterial& source, const char* key, unsigned type, unsigned index) {
    aiColor3D color(0.0F);
    source.Get(key, type, index, color);
    return {color.r, color.g, color.b};
}

TextureUse useOf(const aiMaterial& source, aiTextureType type) {
    int wrapU = aiTextureMapMode_Wrap;
    int wrapV = aiTextureMapMode_Wrap;
    aiUVTransform map;
    source.Get(AI_MATKEY_MAPPINGMODE_U(type, 0), wrapU);
    source.Get(AI_MATKEY_MAPPINGMODE_V(type, 0), wrapV);
    source.Get(AI_MATKEY_UVTRANSFORM(type, 0), map);
    const auto wrapOf = [](int mode) { return mode == aiTextureMapMode_Clamp ? Wrap::Clamp : Wrap::Repeat; };
    // These formats count v from the bottom.
    return {.wrapU = wrapOf(wrapU),
            .wrapV = wrapOf(wrapV),
            .textureFromUv = {map.mScaling.x, 0, map.mTranslation.x, 0, map.mScaling.y,
                              1 - map.mScaling.y - map.mTranslation.y}};
}

class MaterialReader {
public:
    MaterialReader(const aiScene& scene, Model& model) : scene_(scene), model_(model) {}

    ModelMaterial read(const aiMaterial& source, const std::string& extension) {
        const std::string mask = textureName(source, aiTextureType_OPACITY);
        ModelMaterial result{.albedoTexture = textureOf(textureName(source, aiTextureType_DIFFUSE), mask),
                             .emissiveTexture = textureOf(textureName(source, aiTextureType_EMISSIVE), "")};
        vec3 albedo = colorOf(source, AI_MATKEY_COLOR_DIFFUSE);
        vec3 emission = colorOf(source, AI_MATKEY_COLOR_EMISSIVE);
        // In FBX a texture takes its colour's place; in OBJ it multiplies one that is given.
        const bool isTextured = result.albedoTexture && !model_.textures[*result.albedoTexture].encoded.empty();
        if (isTextured && (extension != ".obj" || albedo.r < 0)) {
            albedo = vec3(1);
        } else if (albedo.r < 0 || extension == ".ply") {
            albedo = vec3(scene_.mNumMeshes != 0 && scene_.mMeshes[0]->HasVertexColors(0) ? 1 : 0.6F);
        }
        if (result.emissiveTexture && emission == vec3(0)) {
            emission = vec3(1);
        }
        float opacity = 1;
        source.Get(AI_MATKEY_OPACITY, opacity);
        result.material = {.albedo = toRgb(glm::clamp(albedo, 0.0F, 1.0F)),
                           .albedoTexture = useOf(source, aiTextureType_DIFFUSE),
                           .alpha = std::clamp(opacity, 0.0F, 1.0F),
                           .alphaCutoff = opacity < 1 || !mask.empty() ? 0.5F : 0.0F,
                           .emission = toRgb(glm::max(emission, 0.0F)),
                           .emissiveTexture = useOf(source, aiTextureType_EMISSIVE)};
        return result;
    }

private:
    std::optional<size_t> textureOf(const std::string& name, const std::string& mask) {
        const auto [entry, isNew] = textures_.try_emplace({name, mask});
        if (isNew) {
            ModelTexture texture{name.empty() ? mask : name, bytesOf(name), {}, mask == name ? "" : bytesOf(mask)};
            if (!texture.encoded.empty() || !texture.encodedMask.empty()) {
                entry->second = model_.textures.size();
                model_.textures.push_back(std::move(texture));
            }
        }
        return entry->second;
    }

    std::string bytesOf(const std::string& name) {
        if (name.empty()) {
            return {};
        }
        if (const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str());
            embedded != nullptr && embedded->mHeight == 0) {
            return {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth};
        }
        try {
            std::string bytes =
                readFile(model_.files.emplace_back(findReferenced(model_.files[0].parent_path(), name)));
            if (bytes.empty()) {
                throw std::runtime_error(name + " is empty");
            }
            return bytes;
        } catch (const std::runtime_error& failure) {
            model_.warnings.push_back(fmt::format("a texture is left out: {}", failure.what()));
            return {};
        }
    }

    const aiScene& scene_;
    Model& model_;
    std::map<std::pair<std::string, std::string>, std::optional<size_t>> textures_;
};

} // namespace

void readMaterials(const aiScene& scene, const std::string& extension, Model& model) {
    MaterialReader reader(scene, model);
    for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
        model.materials.push_back(reader.read(*material, extension));
    }
}

} // namespace aglow::assets
