#pragma once

namespace aglow::scene {

/// What any of a scene's materials has had so far, beyond being an opaque Lambert surface.
struct MaterialFeatures {
    bool specular = false; ///< A metal, or a non-metal that reflects.
    bool normalMaps = false;
    bool transparency = false;
    bool transparentSpecular = false; ///< Both in one material.
    bool unlit = false;
    bool culling = false;

    bool any() const { return specular || normalMaps || transparency || unlit || culling; }
    bool operator==(const MaterialFeatures&) const = default;
};

} // namespace aglow::scene
