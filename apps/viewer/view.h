#pragma once

#include "common/request.h"

namespace aglow::app {

/// Runs the viewer until its window is closed.
void view(Request request);

} // namespace aglow::app
