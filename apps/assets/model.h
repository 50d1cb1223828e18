#pragma once

#include "assets/rig.h"

namespace aglow::assets {

enum class MaterialModel {
    Pbr,
    Diffuse, ///< Every surface is Lambert, and either opaque or a hole.
};

/// A scene as a file holds it, before there is any GPU.
struct Model {
    std::vector<ModelMesh> meshes;
    std::vector<ModelTexture> textures;
    std::vector<ModelMaterial> materials;
    std::vector<ModelInstance> instances;
    std::vector<ModelLight> lights;
    std::vector<ModelCamera> cameras;
    Rig rig;
    MaterialModel materialModel = MaterialModel::Pbr; ///< That it is being loaded for.
    size_t hiddenObjects = 0;                         ///< That the file marks so, and that are left out.
    std::vector<std::filesystem::path> files; ///< Its own, then all that it names, whether they were read or not.
    std::vector<std::string> warnings;
    std::vector<std::string> notices; ///< What is worth knowing, and no fault.

    size_t triangleCount() const;
    std::vector<WorldBox> instanceBounds() const;
    WorldBox bounds() const;
    bool hasOwnLight() const; ///< Any lamp or emitter, however weak.
};

Aabb boundsOf(const ModelMesh& mesh);

enum class Up { Y, Z };

struct LoadOptions {
    Up up = Up::Y;   ///< The file's axis that becomes Y.
    float scale = 1; ///< Lamps grow with it, so that the light stays as it was.
    MaterialModel materials = MaterialModel::Pbr;

    bool operator==(const LoadOptions&) const = default;
};

/// A .gltf, .glb, .obj, .fbx or .ply file, or the name of a built-in scene. Its objects, materials and lights get
/// unique names.
Model loadModel(const std::string& fileOrName, const LoadOptions& options = {});

/// Scene options under which none of a loaded model's textures is shrunk any further.
SceneOptions sceneOptionsFor(const Model& model);

/// A model's parts in a Scene, in the model's order.
struct ModelHandles {
    std::vector<MaterialHandle> materials;
    std::vector<Material> materialValues;
    std::vector<MeshHandle> meshes;
    std::vector<InstanceHandle> instances; ///< None while one is scaled to nothing.
    std::vector<LightHandle> lights;

    Instance describe(const ModelInstance& instance) const;
};

/// Without `alphaMasks` everything but glass is opaque.
ModelHandles addToScene(const Model& model, Scene& scene, bool alphaMasks = true);

} // namespace aglow::assets
