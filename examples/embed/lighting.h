// With lighting.cpp, all that this renderer knows of Aglow.
#pragma once

#include "raster.h"

#include <aglow/aglow.h>

struct Lighting {
    Lighting(const Gpu& gpu, const Level& level);

    /// Fills the sun's mask, the irradiance, the reflections and the radiance map, and returns the probes' descriptor
    /// set.
    VkDescriptorSet record(VkCommandBuffer commands, const Level& level, const Targets& targets);

    aglow::Context context;
    aglow::Scene scene;
    aglow::Ddgi ddgi;
    aglow::Resolve resolve;
    aglow::Reflections reflections;
    aglow::Shadows shadows;
    std::vector<aglow::InstanceHandle> instances;
};
