#pragma once

#include "assets/model.h"

struct aiScene;

namespace aglow::assets {

/// Triangulated. It opens only regular files, and notes them and any warning in `model`.
std::shared_ptr<const aiScene> importWithAssimp(const std::filesystem::path& path, Model& model);

} // namespace aglow::assets
