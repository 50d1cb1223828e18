#pragma once

#include "gpu/capabilities.h"

namespace aglow::renderer {

/// What the renderer's own shaders need, beyond what the library's do.
inline constexpr gpu::Needs rendererNeeds{.storageBuffers = 24, .storageImages = 10, .sampledImages = 16};

} // namespace aglow::renderer
