#pragma once

#include <aglow/bake.h>

#include "renderer/vulkan_device.h"

namespace aglow::renderer {

/// Records one step of a Baker in a frame of its own, and waits for it.
BakeProgress runBakeStep(VulkanDevice& vulkan, Scene& scene, Baker& baker);

/// Runs a Baker to its end, as an application would. After each step, `progress` gets the fraction that is done.
Bake bake(VulkanDevice& vulkan, Scene& scene, const BakeOptions& options,
          const std::function<void(float)>& progress = {});

} // namespace aglow::renderer
