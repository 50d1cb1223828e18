#pragma once

#include "assets/model.h"

namespace aglow::assets {

/// The model's first camera. Failing that, a view from inside if it is a room or a hall, else one from above a corner.
Viewpoint defaultViewpoint(const Model& model);

} // namespace aglow::assets
