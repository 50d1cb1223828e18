#include "renderer/frame_images.h"

namespace aglow::renderer {

FrameImages::FrameImages(gpu::Device& device, uvec2 size, bool isReference,
                         const scene::MaterialFeatures& materialFeatures)
    : features(materialFeatures), hasReflectingLayers(features.transparentSpecular && !isReference),
      rayOrigins(device, "renderer.images", isReference ? size_t{size.x} * size.y * sizeof(uvec4) : 0) {
    constexpr VkFormat halves = VK_FORMAT_R16G16B16A16_SFLOAT;
    constexpr VkFormat floats = VK_FORMAT_R32G32B32A32_SFLOAT;
    const auto create = [&](VkFormat format, bool isNeeded = true) {
        return gpu::Image(device, "renderer.images", {format, isNeeded ? size.x : 1, isNeeded ? size.y : 1});
    };
    normals = create(halves);
    depths = create(VK_FORMAT_R32_SFLOAT);
    albedos = create(halves);
    radiances = create(floats);
    sunMask = create(features.transparency ? halves : VK_FORMAT_A2B10G10R10_UNORM_PACK32);
    direct = create(floats);
    indirect = create(floats);

    mappedNormals = create(halves, features.any());
    f0s = create(halves, features.any());
    f90s = create(halves, features.any());
    highlights = create(floats, features.specular && !isReference);
    reflections = create(floats, features.specular && !isReference);

    layerDepths = create(VK_FORMAT_R32_SFLOAT, hasReflectingLayers);
    layerNormals = create(halves, hasReflectingLayers);
    layerReflections = create(floats, hasReflectingLayers);
}

} // namespace aglow::renderer
