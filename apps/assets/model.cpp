#include "assets/model.h"

#include "base/failure.h"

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

std::vector<WorldBox> Model::instanceBounds() const {
    std::vector<Aabb> ofMesh(meshes.size());
    std::ranges::transform(meshes, ofMesh.begin(), boundsOf);
    std::vector<WorldBox> boxes(instances.size());
    std::ranges::transform(instances, boxes.begin(), [&](const ModelInstance& instance) {
        return transformBox(instance.worldFromMesh, ofMesh[instance.mesh]);
    });
    return boxes;
}

WorldBox Model::bounds() const {
    WorldBox all;
    std::ranges::for_each(instanceBounds(), [&](const WorldBox& box) { all.grow(box); });
    return instances.empty() ? WorldBox{dvec3(0), dvec3(0)} : all;
}

bool Model::hasOwnLight() const {
    return std::ranges::any_of(lights, [](const ModelLight& entry) { return entry.light.intensity != Rgb{}; }) ||
           std::ranges::any_of(instances, [&](const ModelInstance& instance) {
               return materials[instance.material].material.emission != Rgb{};
           });
}

SceneOptions sceneOptionsFor(const Model& model) {
    SceneOptions options;
    for (const ModelTexture& texture : model.textures) {
        options.textureSize =
            std::max({options.textureSize, std::bit_ceil(texture.image.width), std::bit_ceil(texture.image.height)});
    }
    return options;
}

Instance ModelHandles::describe(const ModelInstance& instance) const {
    return {meshes[instance.mesh], materials[instance.material], toTransform(instance.worldFromMesh), instance.dynamic,
            instance.castsShadow};
}

ModelHandles addToScene(const Model& model, Scene& scene, bool alphaMasks) {
    std::vector<TextureHandle> textures;
    for (const ModelTexture& texture : model.textures) {
        const ByteImage& image = texture.image;
        textures.push_back(orThrow(scene.addTexture(
            {image.width, image.height, image.pixels, texture.source.magFilter, texture.source.content})));
    }

    ModelHandles handles;
    for (const ModelMaterial& source : model.materials) {
        Material material = source.material;
        material.albedoTexture.texture = source.albedoTexture ? textures[*source.albedoTexture] : TextureHandle{};
        material.emissiveTexture.texture = source.emissiveTexture ? textures[*source.emissiveTexture] : TextureHandle{};
        for (const FinishMap& map : source.maps) {
            (material.*map.slot).texture = textures[map.texture];
        }
        const bool hasGlass =
            material.alpha == 0 ||
            (source.albedoTexture && model.textures[*source.albedoTexture].source.transmissionFactor > 0);
        if (!alphaMasks && !hasGlass) {
            material.alphaCutoff = 0;
            material.blendsAlpha = false;
        }
        handles.materials.push_back(orThrow(scene.addMaterial(material)));
        handles.materialValues.push_back(material);
    }

    handles.meshes.resize(model.meshes.size());
    for (const ModelInstance& instance : model.instances) {
        if (const ModelMesh& mesh = model.meshes[instance.mesh]; !handles.meshes[instance.mesh]) {
            handles.meshes[instance.mesh] = orThrow(scene.addMesh(
                {mesh.positions, mesh.normals, mesh.uvs, mesh.colors, mesh.indices, mesh.emissiveUvs, mesh.tangents}));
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
