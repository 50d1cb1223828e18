#pragma once

#include <aglow/scene.h>

#include "base/math.h"
#include "renderer/vulkan_device.h"

namespace aglow::renderer {

struct CastRay {
    dvec3 origin{0};
    dvec3 direction{0, 0, -1}; ///< Of any length.
};

struct CastHit {
    dvec3 position{0}; ///< Just off the surface, so that another ray can start there.
    dvec3 normal{0};   ///< On the ray's side.
    double distance = 0;
    uint32_t instance = 0; ///< The index of its InstanceHandle.
    bool isBackFace = false;
};

/// Finds the first surface along each ray, in the scene as it is now. It submits a frame of its own, and waits for it.
std::vector<std::optional<CastHit>> castRays(VulkanDevice& vulkan, Scene& scene, std::span<const CastRay> rays);

} // namespace aglow::renderer
