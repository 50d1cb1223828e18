// Tells movers that are walls from those that are props, for MoverKind::Automatic. It holds in any unit of length.
#pragma once

#include "scene/geometry/meshes.h"

namespace aglow::scene {

MeshShape measureShape(const MeshGeometry& mesh);

/// Whether it could close an opening or hold a room, in a scene with that mean free path.
bool actsAsWall(const MeshShape& shape, const Transform& worldFromMesh, double freePath);

} // namespace aglow::scene
