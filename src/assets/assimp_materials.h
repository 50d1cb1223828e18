#pragma once

#include "assets/model.h"

struct aiScene;

namespace aglow::assets {

/// What a material library is made to say before each material, since Assimp does not tell a missing colour from grey.
constexpr std::string_view noColorGiven = "\nKd -1 -1 -1";

/// Adds a scene's materials in their order, and the textures that they use. `extension` is such as ".fbx".
void readMaterials(const aiScene& scene, const std::string& extension, Model& model);

} // namespace aglow::assets
