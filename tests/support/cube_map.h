// An application's cube map, each face of one colour.
#pragma once

#include "gpu/device.h"

#include "base/access.h"
#include "renderer/vulkan_device.h"

#include <aglow/scene.h>

#include <vulkan/vulkan.h>

namespace aglow::tests {

class TestCubeMap {
public:
    explicit TestCubeMap(renderer::VulkanDevice& vulkan)
        : vulkan_(vulkan), resource_(*implOf(vulkan.context()), "tests.images") {
        const gpu::Functions& vk = resource_.device.vk;
        const VkImageCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                      .flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
                                      .imageType = VK_IMAGE_TYPE_2D,
                                      .format = VK_FORMAT_R16G16B16A16_SFLOAT,
                                      .extent = {64, 64, 1},
                                      .mipLevels = 1,
                                      .arrayLayers = 6,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
        resource_.image = {vk, vk.CreateImage, vk.DestroyImage, image, ""};
        VkMemoryRequirements requirements{};
        vkGetImageMemoryRequirements(vk.device, *resource_.image, &requirements);
        resource_.allocate(requirements, gpu::Memory::Gpu);
        vkBindImageMemory(vk.device, *resource_.image, resource_.allocation.memory, resource_.allocation.offset);
        const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = *resource_.image,
                                         .viewType = VK_IMAGE_VIEW_TYPE_CUBE,
                                         .format = image.format,
                                         .subresourceRange = gpu::wholeImage};
        resource_.view = {vk, vk.CreateImageView, vk.DestroyImageView, view, ""};
    }

    /// Fills face i, in the order +X, -X, +Y, -Y, +Z, -Z, with tint * faces[i].
    SkyCube paint(Rgb tint, const std::array<float, 6>& faces) const {
        vulkan_.waitUntilIdle();
        vulkan_.frame([&](VkCommandBuffer commands) {
            const VkImageMemoryBarrier fresh{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                             .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .image = *resource_.image,
                                             .subresourceRange = gpu::wholeImage};
            vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                                 nullptr, 0, nullptr, 1, &fresh);
            for (uint32_t face = 0; face < 6; ++face) {
                const float level = faces.at(face);
                const VkClearColorValue color{{tint.r * level, tint.g * level, tint.b * level, 0}};
                const VkImageSubresourceRange range{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, face, 1};
                vkCmdClearColorImage(commands, *resource_.image, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &range);
            }
        });
        return {{*resource_.view, VK_IMAGE_LAYOUT_GENERAL}};
    }

private:
    renderer::VulkanDevice& vulkan_;
    gpu::Resource resource_;
};

} // namespace aglow::tests
