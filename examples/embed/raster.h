// An ordinary forward renderer: a shadow map, a depth and normal pass, and a shading pass.
#pragma once

#include "gpu.h"
#include "level.h"

struct Targets {
    Targets(Gpu& gpu, VkExtent2D size, VkExtent2D radianceMapSize);

    Image shadowMap, depth, normals, color;
    Image sunMask, irradiance, reflections, radianceMap; ///< Aglow writes these.
};

class Raster {
public:
    Raster(Gpu& gpu, const Level& level, Targets& targets, VkDescriptorSetLayout probes);

    void drawDepths(VkCommandBuffer commands);
    void shade(VkCommandBuffer commands, VkDescriptorSet probes, bool readsProbes);

private:
    VkPipeline pipeline(std::span<const uint32_t> fragmentShader, VkFormat color);
    void draw(VkCommandBuffer commands, VkPipeline pipeline, const View& view, Image& depth, Image* color,
              bool readsProbes = false);

    Gpu& gpu_;
    const Level& level_;
    Targets& targets_;
    Buffer vertices_;
    VkDescriptorSet inputs_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    VkPipeline shadowing_ = VK_NULL_HANDLE, preparing_ = VK_NULL_HANDLE, shading_ = VK_NULL_HANDLE;
};
