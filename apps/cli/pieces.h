#pragma once

#include "assets/model.h"

namespace aglow::app {

/// The same shapes in `pieces` times the triangles, as a load for `bench`. Meshes that bend stay as they are.
void cutTriangles(assets::Model& model, uint32_t pieces);

} // namespace aglow::app
