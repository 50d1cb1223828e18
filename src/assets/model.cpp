#include "assets/model.h"

#include "gpu/failure.h"

#include <bit>

namespace aglow::assets {

Aabb boundsOf(const ModelMesh& mesh) {
    Aabb box;
    for (const uint32_t index : mesh.indices) {
        box.grow(mesh.positions[index]);
    }
    return box;
}

size_t Model::triangleCount() const {
    size_t count = 0;
    for (const ModelInstance& instance : instances) {
        count += meshes[instance.mesh].indices.size() / 3;
    }
    return count;
}

WorldBox Model::bounds() const {
    std::vector<Aabb> ofMesh(meshes.size());
    std::ranges::transform(meshes, ofMesh.begin(), boundsOf);
    WorldBox box;
    for (const ModelInstance& instance : instances) {
        box.grow(transformBox(instance.worldFromMesh, ofMesh[instance.mesh]));
    }
    return box;
}

bool Model::hasOwnLight() const {
    return std::ranges::any_of(lights, [](const ModelLight& entry) { return entry.light.intensity != Rgb{}; }) ||
           std::ranges::any_of(instances, [&](const ModelInstance& instance) {
               return materials[instance.material].material.emission != Rgb{};
           });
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

Instance ModelHandles::describe(const ModelInstance& instance) const {
    return {meshes[instance.mesh], materials[instance.material], toTransform(instance.worldFromMesh), instance.dynamic};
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

    handles.meshes.resize(model.meshes.size());
    for (const ModelInstance& instance : model.instances) {
        if (const ModelMesh& mesh = model.meshes[instance.mesh]; !handles.meshes[instance.mesh]) {
            handles.meshes[instance.mesh] = orThrow(
                scene.addMesh({mesh.positions, mesh.normals, mesh.uvs, mesh.colors, mesh.indices, mesh.emissiveUvs}));
        }
        const Instance described = handles.describe(instance);
        const bool isHidden = instance.dynamic && !isInvertible(described.worldFromMesh);
        handles.instances.push_back(isHidden ? InstanceHandle() : orThrow(scene.addInstance(described)));
    }
    for (const ModelLight& entry : model.lights) {
        handles.lights.push_back(orThrow(scene.addLight(entry.light)));
    }
    return handles;
}

} // namespace aglow::assets
