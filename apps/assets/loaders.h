// One loader for each kind of source. They leave each part in its node's space, and textures encoded.
#pragma once

#include "assets/references.h"

namespace aglow::assets {

void loadGltf(const std::filesystem::path& path, References& references, Model& model);
void loadFbx(const std::filesystem::path& path, References& references, Model& model);
void loadObj(const std::filesystem::path& path, References& references, Model& model);
void loadPly(const std::filesystem::path& path, References& references, Model& model);

Model buildCornellBox();
Model buildAtrium();
Model buildLobby(); ///< The atrium's building, with a polished floor, metal and glass.

} // namespace aglow::assets
