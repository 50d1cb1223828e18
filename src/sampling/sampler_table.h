#pragma once

#include <cstdint>
#include <span>

namespace aglow::sampling {

/// What <aglow/shaders/shadow_sampler.glsl> reads.
std::span<const uint32_t> samplerTable();

} // namespace aglow::sampling
