#include "assets/model.h"

#include "assets/files.h"
#include "assets/loaders.h"
#include "gpu/failure.h"
#include "gpu/parallel.h"

#include <fmt/format.h>

#include <bit>

namespace aglow::assets {
namespace {

Model loadFile(const std::filesystem::path& path) {
    const std::string extension = lowerCaseExtension(path);
    if (extension == ".gltf" || extension == ".glb") {
        return loadGltf(path);
    }
    if (extension == ".obj") {
        return loadObj(path);
    }
    throw std::runtime_error("a scene is a .gltf, .glb or .obj file, or one of the built-in cornell and atrium");
}

void decodeTextures(Model& model) {
    std::vector<std::string> failures(model.textures.size());
    forEachInParallel(model.textures.size(), [&](size_t i) {
        ModelTexture& texture = model.textures[i];
        try {
            texture.picture = decodePicture(std::exchange(texture.encoded, {}));
        } catch (const std::runtime_error& failure) {
            failures[i] = fmt::format("texture {} is left out: {}", texture.name, failure.what());
        }
    });
    std::ranges::copy_if(failures, std::back_inserter(model.warnings), [](const std::string& s) { return !s.empty(); });
}

void checkGeometry(Model& model) {
    // Scaling a node to nothing is a common way to hide it.
    std::erase_if(model.instances, [&](const ModelInstance& instance) {
        const bool flattened = !isInvertible(toTransform(instance.worldFromMesh));
        if (flattened) {
            model.warnings.push_back(fmt::format("\"{}\" is left out: its transform is singular", instance.name));
        }
        return flattened || model.meshes[instance.mesh].indices.empty();
    });
    if (model.instances.empty()) {
        throw std::runtime_error("it holds no triangles");
    }
    for (const ModelMesh& mesh : model.meshes) {
        if (std::ranges::any_of(mesh.indices, [&](uint32_t index) { return index >= mesh.positions.size(); })) {
            throw std::runtime_error("a triangle's index is past its mesh's vertices");
        }
        if (!std::ranges::all_of(mesh.positions, [](const vec3& position) { return isPlace(position); })) {
            throw std::runtime_error("a vertex is NaN or beyond 1e12");
        }
    }
}

} // namespace

size_t Model::triangleCount() const {
    size_t count = 0;
    for (const ModelInstance& instance : instances) {
        count += meshes[instance.mesh].indices.size() / 3;
    }
    return count;
}

WorldBox Model::bounds() const {
    std::vector<Aabb> ofMesh(meshes.size());
    for (size_t i = 0; i < meshes.size(); ++i) {
        for (const uint32_t index : meshes[i].indices) {
            ofMesh[i].grow(meshes[i].positions[index]);
        }
    }
    WorldBox box;
    for (const ModelInstance& instance : instances) {
        box.grow(transformBox(instance.worldFromMesh, ofMesh[instance.mesh]));
    }
    return box;
}

bool Model::hasOwnLight() const {
    return std::ranges::any_of(lights, [](const Light& light) { return light.intensity != Rgb{}; }) ||
           std::ranges::any_of(instances, [&](const ModelInstance& instance) {
               return materials[instance.material].material.emission != Rgb{};
           });
}

Model loadModel(const std::string& fileOrName) {
    if (fileOrName == "cornell") {
        return buildCornellBox();
    }
    if (fileOrName == "atrium") {
        return buildAtrium();
    }
    try {
        Model model = loadFile(fileOrName);
        checkGeometry(model);
        decodeTextures(model);
        return model;
    } catch (const std::exception& failure) {
        const std::string cause = failure.what();
        const bool namesFile = cause.starts_with("cannot read " + fileOrName + ":");
        throw std::runtime_error(namesFile ? cause : fmt::format("{}: {}", fileOrName, cause));
    }
}

SceneOptions sceneOptionsFor(const Model& model) {
    const auto sideOf = [](const ModelTexture& texture) {
        return std::bit_ceil(std::max({texture.picture.width, texture.picture.height, 16U}));
    };
    SceneOptions options{.textureSize = 2048};
    const auto bytesNeeded = [&] {
        uint64_t texels = 0;
        for (const ModelTexture& texture : model.textures) {
            const uint64_t side = std::min(sideOf(texture), options.textureSize);
            texels += side * side;
        }
        return texels * 16 / 3;
    };
    const auto isLarge = [&](const ModelTexture& texture) { return sideOf(texture) >= options.textureSize; };
    while (options.textureSize > 256 &&
           (bytesNeeded() > options.textureBytes * 3 / 4 ||
            (options.textureSize > 1024 && std::ranges::none_of(model.textures, isLarge)))) {
        options.textureSize /= 2;
    }
    return options;
}

ModelHandles addToScene(const Model& model, Scene& scene, bool alphaMasks) {
    std::vector<TextureHandle> textures;
    for (const ModelTexture& texture : model.textures) {
        const BytePicture& picture = texture.picture;
        textures.push_back(picture.pixels.empty()
                               ? TextureHandle{}
                               : orThrow(scene.addTexture({picture.width, picture.height, picture.pixels})));
    }

    ModelHandles handles;
    for (const ModelMaterial& source : model.materials) {
        Material material = source.material;
        material.albedoTexture.texture = source.albedoTexture ? textures[*source.albedoTexture] : TextureHandle{};
        material.emissiveTexture.texture = source.emissiveTexture ? textures[*source.emissiveTexture] : TextureHandle{};
        if (!alphaMasks && material.alpha > 0) {
            material.alphaCutoff = 0;
        }
        handles.materials.push_back(orThrow(scene.addMaterial(material)));
        handles.materialValues.push_back(material);
    }

    std::vector<MeshHandle> meshes(model.meshes.size());
    for (const ModelInstance& instance : model.instances) {
        if (const ModelMesh& mesh = model.meshes[instance.mesh]; !meshes[instance.mesh]) {
            meshes[instance.mesh] =
                orThrow(scene.addMesh({mesh.positions, mesh.normals, mesh.uvs, mesh.colors, mesh.indices}));
        }
        handles.instances.push_back(orThrow(scene.addInstance({.mesh = meshes[instance.mesh],
                                                               .material = handles.materials[instance.material],
                                                               .worldFromMesh = toTransform(instance.worldFromMesh)})));
    }
    for (const Light& light : model.lights) {
        handles.lights.push_back(orThrow(scene.addLight(light)));
    }
    return handles;
}

} // namespace aglow::assets
