#pragma once

#include <aglow/images.h>

#include "base/shared.h"
#include "gpu/resources.h"
#include "scene/material_features.h"

namespace aglow::renderer {

inline ImageView viewOf(const gpu::Image& image) {
    return {image.view(), VK_IMAGE_LAYOUT_GENERAL};
}

inline uvec2 sizeOf(const gpu::Image& image) {
    return {image.shape().width, image.shape().height};
}

/// The images that each frame fills anew. gbuffer.comp says what most of them hold.
/// Those that the scene's materials do not need are one pixel large.
struct FrameImages {
    FrameImages(gpu::Device& device, uvec2 size, bool isReference, const scene::MaterialFeatures& materialFeatures);

    /// With the normal maps, if there are any.
    const gpu::Image& shadingNormals() const { return features.any() ? mappedNormals : normals; }

    scene::MaterialFeatures features; ///< That they were made for.
    bool hasReflectingLayers;
    gpu::Buffer rayOrigins;
    gpu::Image normals, depths, albedos, radiances, sunMask, direct, indirect;
    gpu::Image mappedNormals, f0s, f90s, highlights, reflections;
    gpu::Image layerDepths, layerNormals, layerReflections;
};

} // namespace aglow::renderer
