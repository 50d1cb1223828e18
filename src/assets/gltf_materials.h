#pragma once

#include "assets/model.h"

#include <tiny_gltf.h>

namespace aglow::assets {

/// Adds a glTF's materials in their order, then its default one, and the textures that they use.
void readMaterials(const tinygltf::Model& gltf, Model& model);

/// The set of texture coordinates that a material's textures use.
int uvSetOf(const tinygltf::Material& material);

/// A member of one of an object's extensions, or a null value.
const tinygltf::Value& extensionMember(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                       const std::string& member);

} // namespace aglow::assets
