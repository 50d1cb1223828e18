// What Assimp drops from FBX's nodes: whether they are hidden, how far their shape keys are set, and the shapes of area
// lights.
#pragma once

#include "assets/fbx_records.h"

#include <map>
#include <string>

namespace aglow::assets {

struct FbxNode {
    bool isVisible = true;
    std::map<std::string, double> shapeWeights; ///< From 0 to 1, under each name that a version of Assimp gives it.
    bool hasRoundLight = false; ///< If it holds an area light, whether that is a sphere and no rectangle.
};

/// Depth first, in the file's order. Throws if they form a cycle.
std::vector<FbxNode> nodesOf(const FbxRecord& root);

} // namespace aglow::assets
