#pragma once

#include "assets/gltf_file.h"

namespace aglow::assets {

/// The sets of texture coordinates that a material's textures use.
struct UvSets {
    int albedo = 0;
    int emissive = 0; ///< Also for any other texture that does not use the albedo's.
    bool needsTangents = false;
};

/// Adds a glTF's materials in their order, then its default one, and the textures that they use.
std::vector<UvSets> readMaterials(const std::shared_ptr<const tinygltf::Model>& gltf, References& references,
                                  Model& model);

} // namespace aglow::assets
