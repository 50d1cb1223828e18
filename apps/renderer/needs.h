#pragma once

#include "gpu/capabilities.h"

namespace aglow::renderer {

/// What the renderer's own shaders need. Only their storage images go beyond what the library's do.
inline constexpr gpu::Needs rendererNeeds{
    .storageBuffers = 14, .storageImages = 10, .sampledImages = 12, .uniformBuffers = 2, .groupThreads = 64};

} // namespace aglow::renderer
