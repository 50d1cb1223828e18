#pragma once

#include "viewer/selection.h"

namespace aglow::app {

/// A view that the selection fills, from a place where nothing hides it. Without a selection it is of the whole scene.
assets::Viewpoint viewpointFraming(Session& session, const Selection& selection);

} // namespace aglow::app
