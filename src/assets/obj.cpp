// OBJ, through Assimp.
#include "assets/files.h"
#include "assets/loaders.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <map>

namespace aglow::assets {
namespace {

// Opens only regular files, and remembers the material libraries that it could not.
class RegularFiles : public Assimp::DefaultIOSystem {
public:
    explicit RegularFiles(std::string& firstMissing) : firstMissing_(firstMissing) {}

    bool Exists(const char* path) const override {
        std::error_code ignored;
        return std::filesystem::is_regular_file(path, ignored);
    }

    Assimp::IOStream* Open(const char* path, const char* mode) override {
        if (Exists(path)) {
            return DefaultIOSystem::Open(path, mode);
        }
        firstMissing_ = firstMissing_.empty() ? path : firstMissing_;
        return nullptr;
    }

private:
    std::string& firstMissing_;
};

vec3 toGlm(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

ModelMesh meshOf(const aiMesh& source) {
    ModelMesh mesh;
    for (unsigned i = 0; i < source.mNumVertices; ++i) {
        mesh.positions.push_back(toGlm(source.mVertices[i]));
        if (source.HasNormals()) {
            mesh.normals.push_back(toGlm(source.mNormals[i]));
        }
        if (source.HasTextureCoords(0)) {
            mesh.uvs.emplace_back(source.mTextureCoords[0][i].x, 1 - source.mTextureCoords[0][i].y);
        }
        if (source.HasVertexColors(0)) {
            const aiColor4D& color = source.mColors[0][i];
            mesh.colors.emplace_back(color.r, color.g, color.b, color.a);
        }
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices == 3) {
            mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
        }
    }
    return mesh;
}

class MaterialReader {
public:
    MaterialReader(std::filesystem::path folder, Model& model) : folder_(std::move(folder)), model_(model) {}

    ModelMaterial read(const aiMaterial& source) {
        aiColor3D diffuse(0.6F);
        aiColor3D emissive(0.0F);
        float opacity = 1;
        source.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse);
        source.Get(AI_MATKEY_COLOR_EMISSIVE, emissive);
        source.Get(AI_MATKEY_OPACITY, opacity);
        const bool masked = opacity < 1 || source.GetTextureCount(aiTextureType_OPACITY) != 0;
        return {{.albedo = toRgb(glm::clamp(vec3(diffuse.r, diffuse.g, diffuse.b), 0.0F, 1.0F)),
                 .alpha = std::clamp(opacity, 0.0F, 1.0F),
                 .alphaCutoff = masked ? 0.5F : 0.0F,
                 .emission = toRgb(glm::max(vec3(emissive.r, emissive.g, emissive.b), 0.0F))},
                textureOf(source, aiTextureType_DIFFUSE),
                textureOf(source, aiTextureType_EMISSIVE)};
    }

private:
    std::optional<size_t> textureOf(const aiMaterial& source, aiTextureType type) {
        aiString stored;
        if (source.GetTexture(type, 0, &stored) != aiReturn_SUCCESS) {
            return std::nullopt;
        }
        std::string name = stored.C_Str();
        std::ranges::replace(name, '\\', '/');
        const auto [entry, isNew] = textures_.try_emplace(name);
        if (isNew) {
            try {
                model_.textures.push_back({name, readFile(folder_ / name), {}});
                entry->second = model_.textures.size() - 1;
            } catch (const std::runtime_error& failure) {
                model_.warnings.push_back(fmt::format("a texture is left out: {}", failure.what()));
            }
        }
        return entry->second;
    }

    std::filesystem::path folder_;
    Model& model_;
    std::map<std::string, std::optional<size_t>> textures_;
};

} // namespace

Model loadObj(const std::filesystem::path& path) {
    requireReadable(path);
    std::string missing;
    Assimp::Importer importer;
    importer.SetIOHandler(new RegularFiles(missing)); // The importer owns it.
    const aiScene* scene = importer.ReadFile(path.string(), aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
    if (scene == nullptr) {
        throw std::runtime_error(importer.GetErrorString());
    }

    Model model;
    if (!missing.empty()) {
        model.warnings.push_back(fmt::format("the material library {} is missing", missing));
    }
    MaterialReader materials(path.parent_path(), model);
    for (const aiMaterial* material : std::span(scene->mMaterials, scene->mNumMaterials)) {
        model.materials.push_back(materials.read(*material));
    }
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        model.instances.push_back({mesh->mName.C_Str(), model.meshes.size(), mesh->mMaterialIndex});
        model.meshes.push_back(meshOf(*mesh));
    }
    return model;
}

} // namespace aglow::assets
