#pragma once

#include <aglow/resolve.h>

#include "assets/model.h"
#include "renderer/lighting.h"
#include "renderer/records.h"

namespace aglow::renderer {

/// What a picture shows. From `Cascades` on they are views of the probes.
enum class Aov {
    Color,
    Direct,
    Indirect,
    Irradiance,
    Shadow,
    Albedo,
    Normal,
    Cascades,
    Probes,
    ProbeStates,
    ProbeOffsets,
    ProbeTiers,
};

struct Shot {
    assets::Viewpoint viewpoint;
    Aov aov = Aov::Color;
    std::optional<float> exposureStops; ///< Automatic without.

    bool operator==(const Shot&) const = default;
};

/// One camera's picture of a lit scene.
class Renderer {
public:
    Renderer(Lighting& lighting, uvec2 size);

    /// Each frame, after the lighting's own `record`.
    void record(VkCommandBuffer commands, const Shot& shot);

    /// These wait for the last frame.
    assets::FloatPicture linearPicture(Host& host) const;
    assets::BytePicture displayPicture(Host& host) const;

private:
    float weightOfFrame(const Shot& shot);
    void recordSurfaces(VkCommandBuffer commands, const ViewConstants& view);
    void recordPicture(VkCommandBuffer commands, const ViewConstants& view);
    gpu::Buffer read(Host& host, const gpu::Image& image, size_t pixelBytes) const;

    Lighting& lighting_;
    gpu::Device& device_;
    uvec2 size_;
    Resolve resolve_;
    std::optional<Shot> lastShot_;
    uint32_t framesAveraged_ = 0;

    gpu::Buffer places_, histogram_, exposure_;
    gpu::Image normals_, depths_, albedos_, emissions_, direct_, indirect_, picture_, display_;
};

} // namespace aglow::renderer
