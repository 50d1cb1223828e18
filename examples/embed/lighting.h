// With lighting.cpp, all that this renderer needs to know of Aglow.
#pragma once

#include "raster.h"

#include <aglow/aglow.h>

inline void must(const aglow::Status& status) {
    if (!status) {
        fail(status.error().message.c_str());
    }
}

template <typename Value>
aglow::Result<Value> must(aglow::Result<Value> result) {
    if (!result) {
        fail(result.error().message.c_str());
    }
    return result;
}

struct Lighting {
    using RunTask = decltype(aglow::ContextOptions::runTask);
    Lighting(const Gpu& gpu, const Level& level, const RunTask& runTask = {});

    aglow::MaterialHandle addPaint(const Block& block);
    void describeFrame(const Level& level, const Targets& targets);

    /// Fills the sun's mask, the irradiance, the reflections and the radiance map, and returns the probes' descriptor
    /// set.
    VkDescriptorSet record(VkCommandBuffer commands, const Level& level, const Targets& targets);

    aglow::Context context;
    aglow::Scene scene;
    aglow::Ddgi ddgi;
    aglow::Resolve resolve;
    aglow::Reflections reflections;
    aglow::Shadows shadows;
    std::vector<aglow::InstanceHandle> instances; ///< Of the level's first blocks.

    aglow::ResolveFrame resolveFrame;
    aglow::ReflectionFrame reflectionFrame;
    aglow::ShadowFrame shadowFrame;
    aglow::ShadowCascade cascade;
};
