#pragma once

#include "common/report.h"
#include "common/settings.h"

namespace aglow::app {

/// The error of the last frame that `bench` measures with these settings, under the keys that `check` gives a view.
///
/// A run is deterministic, so this repeats it in a new session, with the direct and the indirect light in images of
/// their own. It then holds the scene at that frame's instant, and traces the reference.
Json errorOfBench(Settings settings);

} // namespace aglow::app
