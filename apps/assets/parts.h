// What a model is made of.
#pragma once

#include <aglow/scene.h>

#include "assets/images.h"
#include "assets/viewpoint.h"

#include <functional>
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
    std::vector<vec4> tangents;
};

/// An image's file, which is read only when it is decoded.
struct ImageSource {
    std::string name;                  ///< No other image of the model has it.
    std::function<std::string()> read; ///< Empty for no image. Any thread may call it, and it may throw.
};

/// How an image of data becomes what a Material reads.
enum class DataConversion {
    None,
    GlossinessInAlpha, ///< To roughness.
    Glossiness,        ///< The same, from a grey image.
    NormalsOrHeights,  ///< To normals, if it is grey. Files name both a bump map.
};

/// The images that are combined into one texture.
struct TextureSource {
    ImageSource color;
    ImageSource opacity; ///< Its alpha, or else its grey, replaces the colour's alpha.

    /// Where these make glass, the texture has a hole. They multiply the red and the blue of their images.
    float transmissionFactor = 0, metallicFactor = 0;
    ImageSource transmission, metallic;
    bool ignoresAlpha = false; ///< Only glass makes holes.

    TextureFilter magFilter = TextureFilter::Linear;
    TextureContent content = TextureContent::Color;
    DataConversion conversion = DataConversion::None;
    float glossiness = 1; ///< Multiplies a glossiness before it is converted.
};

/// Clamps a file's number to the range from 0 to 1. NaN becomes 0.
inline float saturate(double number) {
    return static_cast<float>(std::fmin(std::fmax(number, 0.0), 1.0));
}

/// The roughness whose highlight is as wide as a Phong exponent's: roughness^2 = alpha = sqrt(2 / (exponent + 2)).
inline float roughnessFromPhong(float exponent) {
    return std::pow(2 / (exponent + 2), 0.25F);
}

/// Only what is not metal lets light through, as glTF's KHR_materials_transmission says.
inline bool isGlass(float transmission, float metallic) {
    return transmission * (1 - metallic) >= 0.5F;
}

/// For formats that give glass a colour of its own. Here the albedo tints it, so the two are mixed.
inline void makeGlass(Material& material, float transmission, const vec3& tint) {
    material.transmission = transmission;
    material.albedo =
        toRgb(glm::clamp(glm::mix(toGlm(material.albedo), glm::clamp(tint, 0.0F, 1.0F), transmission), 0.0F, 1.0F));
    material.alpha = 1; // The opacity that is written beside it stands for the same glass.
}

struct ModelTexture {
    ByteImage image;
    TextureSource source; ///< Its images are gone once they are decoded.
};

/// A texture of a material, other than its albedo's and its emission's.
struct FinishMap {
    TextureUse Material::*slot = nullptr;
    size_t texture = 0;
};

struct ModelMaterial {
    Material material; ///< Without texture handles.
    std::optional<size_t> albedoTexture;
    std::optional<size_t> emissiveTexture;
    std::optional<Rgb> untexturedAlbedo; ///< Replaces the albedo if its texture cannot be read.
    bool textureReplacesColors = false;  ///< A scan holds the same colour in its texture and in its vertices.
    std::vector<FinishMap> maps{};
    std::string name{};
};

/// Instances of one name form one object.
struct ModelInstance {
    std::string name;
    size_t mesh = 0;
    size_t material = 0;
    dmat4 worldFromMesh{1};
    size_t node = 0;
    bool dynamic = false;
    bool castsShadow = true;
};

struct ModelLight {
    Light light;
    std::string name;
    size_t node = 0;
};

struct ModelCamera {
    std::string name;
    Viewpoint viewpoint;
    size_t node = 0;
    std::string otherName; ///< glTF names a camera and its node apart.
};

} // namespace aglow::assets
