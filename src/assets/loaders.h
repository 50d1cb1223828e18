// One loader for each kind of source. `loadModel` checks what they return, and decodes its textures.
#pragma once

#include "assets/model.h"

namespace aglow::assets {

Model loadGltf(const std::filesystem::path& path);
Model loadObj(const std::filesystem::path& path);

Model buildCornellBox();
Model buildAtrium();

} // namespace aglow::assets
