#pragma once

#include "assets/model.h"

namespace aglow::assets {

/// The model's first camera. Failing that, a view from inside if it is a room or a hall, else one from above a corner.
Viewpoint defaultViewpoint(const Model& model);

/// The default one, then others at eye level among its walls, far from each other. There may be fewer than `count`.
std::vector<Viewpoint> viewpointsInside(const Model& model, size_t count);

} // namespace aglow::assets
