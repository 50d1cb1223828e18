// One loader for each kind of source. They leave each part in its node's space, and textures encoded.
#pragma once

#include "assets/model.h"

namespace aglow::assets {

Model loadGltf(const std::filesystem::path& path);
Model loadWithAssimp(const std::filesystem::path& path); ///< OBJ, FBX or PLY.

Model buildCornellBox();
Model buildAtrium();

} // namespace aglow::assets
