#pragma once

#include <aglow/scene.h>

#include "assets/images.h"
#include "scene/math.h"

#include <optional>
#include <string>
#include <vector>

namespace aglow::assets {

struct ModelMesh {
    std::vector<vec3> positions;
    std::vector<vec3> normals;
    std::vector<vec2> uvs;
    std::vector<vec4> colors;
    std::vector<uint32_t> indices;
};

struct ModelTexture {
    std::string name;
    std::string encoded; ///< The file's bytes, until they are decoded.
    BytePicture picture; ///< Empty if they could not be.
};

struct ModelMaterial {
    Material material; ///< Without texture handles.
    std::optional<size_t> albedoTexture;
    std::optional<size_t> emissiveTexture;
};

struct ModelInstance {
    std::string name;
    size_t mesh = 0;
    size_t material = 0;
    dmat4 worldFromMesh{1};
};

struct Viewpoint {
    dvec3 eye{0, 0, 1};
    dvec3 target{0};
    dvec3 up{0, 1, 0};
    double fovDegrees = 60; ///< Vertical.

    bool operator==(const Viewpoint&) const = default;
};

struct ModelCamera {
    std::string name;
    Viewpoint viewpoint;
};

/// A scene as a file holds it, before there is any GPU.
struct Model {
    std::vector<ModelMesh> meshes;
    std::vector<ModelTexture> textures;
    std::vector<ModelMaterial> materials;
    std::vector<ModelInstance> instances;
    std::vector<Light> lights;
    std::vector<ModelCamera> cameras;
    std::vector<std::string> warnings;

    size_t triangleCount() const;
    WorldBox bounds() const;
    bool hasOwnLight() const;
};

/// A .gltf, .glb or .obj file, or the name of a built-in scene.
Model loadModel(const std::string& fileOrName);

/// Scene options under which all of a model's textures fit.
SceneOptions sceneOptionsFor(const Model& model);

/// A model's objects in a Scene, in the model's order.
struct ModelHandles {
    std::vector<MaterialHandle> materials;
    std::vector<Material> materialValues;
    std::vector<InstanceHandle> instances;
    std::vector<LightHandle> lights;
};

/// Without `alphaMasks` everything but glass is opaque.
ModelHandles addToScene(const Model& model, Scene& scene, bool alphaMasks = true);

} // namespace aglow::assets
