// What a model is made of.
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
    std::vector<vec2> emissiveUvs;
};

struct ModelTexture {
    std::string name;
    std::string encoded;     ///< The file's bytes, until they are decoded.
    BytePicture picture;     ///< Empty if they could not be.
    std::string encodedMask; ///< Another file's, which gives its alpha.
};

struct ModelMaterial {
    Material material; ///< Without texture handles.
    std::optional<size_t> albedoTexture;
    std::optional<size_t> emissiveTexture;
};

/// Instances of one name form one object.
struct ModelInstance {
    std::string name;
    size_t mesh = 0;
    size_t material = 0;
    dmat4 worldFromMesh{1};
    size_t node = 0;
    bool dynamic = false;
};

struct ModelLight {
    Light light;
    std::string name;
    size_t node = 0;
};

struct Viewpoint {
    dvec3 eye{0, 0, 1};
    dvec3 target{0};
    dvec3 up{0, 1, 0};
    double fovDegrees = 60; ///< Vertical.
    double height = 0;      ///< Of an orthographic view; 0 for a perspective one.

    bool operator==(const Viewpoint&) const = default;
};

struct ModelCamera {
    std::string name;
    Viewpoint viewpoint;
    size_t node = 0;
    std::string otherName; ///< glTF names a camera and its node apart.
};

} // namespace aglow::assets
