// The functions of Renderer that bring its results to the CPU, and wait for the GPU to do so.
#include "renderer/readback.h"
#include "renderer/renderer.h"

namespace aglow::renderer {

assets::FloatImage Renderer::downloadLinearImage(VulkanDevice& vulkan) const {
    const gpu::Buffer readback = readBack(vulkan, current_.colors, sizeof(vec4));
    assets::FloatImage image{size_.x, size_.y, {}};
    for (const vec4& pixel : readback.mapped<vec4>()) {
        image.pixels.insert(image.pixels.end(), {pixel.r, pixel.g, pixel.b});
    }
    return image;
}

assets::Image<float> Renderer::downloadAlpha(VulkanDevice& vulkan) const {
    assets::Image<float> image{size_.x, size_.y, std::vector<float>(size_t{size_.x} * size_.y, 1)};
    if (hasAlpha()) {
        const gpu::Buffer readback = readBack(vulkan, current_.alphas, sizeof(float));
        std::ranges::transform(readback.mapped<float>(), image.pixels.begin(),
                               [](float alpha) { return std::clamp(alpha, 0.0F, 1.0F); });
    }
    return image;
}

assets::ByteImage Renderer::downloadDisplayImage(VulkanDevice& vulkan) const {
    return display_.download(vulkan);
}

std::optional<dvec3> Renderer::pointAt(VulkanDevice& vulkan, uvec2 pixel) const {
    const double depth =
        readBack(vulkan, images_.depths, sizeof(float)).mapped<float>()[size_t{pixel.y} * size_.x + pixel.x];
    return depth > 0 ? std::optional(cameraModelOf(lastViewParams_->viewpoint, {}).pointAt(pixel, depth))
                     : std::nullopt;
}

std::optional<uint32_t> Renderer::instanceAt(VulkanDevice& vulkan, uvec2 pixel) const {
    const float instanceId =
        readBack(vulkan, current_.motions, sizeof(vec4)).mapped<vec4>()[size_t{pixel.y} * size_.x + pixel.x].w;
    return instanceId != 0 ? std::optional(static_cast<uint32_t>(std::abs(instanceId)) - 1) : std::nullopt;
}

std::vector<assets::ByteImage> Renderer::tonemapWithSharedExposure(VulkanDevice& vulkan,
                                                                   const std::vector<assets::FloatImage>& images,
                                                                   std::optional<float> exposureStops,
                                                                   const Look& look) {
    std::vector<assets::ByteImage> tonemapped;
    for (const assets::FloatImage& image : images) {
        std::vector<vec4> pixels;
        for (size_t i = 0; i < image.pixels.size(); i += 3) {
            pixels.emplace_back(image.pixels[i], image.pixels[i + 1], image.pixels[i + 2], 0);
        }
        vulkan.frame([&](VkCommandBuffer commands) {
            gpu::Recorder recorder(device_, commands, "renderer.upload");
            recorder.upload(current_.colors, std::as_bytes(std::span(pixels)));
            if (!hasImage_) {
                recorder.clear(images_.radiances);
            }
            display_.record(recorder, {.colors = &current_.colors,
                                       .radiances = &images_.radiances,
                                       .look = look,
                                       .exposureStops = exposureStops,
                                       .adaptation = tonemapped.empty() ? 1.0F : 0.0F});
        });
        tonemapped.push_back(downloadDisplayImage(vulkan));
    }
    return tonemapped;
}

} // namespace aglow::renderer
