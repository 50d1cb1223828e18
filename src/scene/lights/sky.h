#pragma once

#include <aglow/scene.h>

#include "gpu/mirrored_buffer.h"
#include "scene/atmosphere/sky_view.h"
#include "scene/change_log.h"
#include "scene/records.h"

namespace aglow::scene {

/// The light that rays find when they hit nothing.
class SkyLight {
public:
    SkyLight(gpu::Device& device, ChangeLog& changes);

    void set(const Sky& sky);
    void setImage(const SkyImage& image);
    void setCube(const SkyCube& cube);
    void setAtmosphere(const Atmosphere& atmosphere);
    ImageView atmosphereImage() const;

    void upload(gpu::Recorder& recorder);
    void describe(SceneConstants& constants) const;
    const gpu::Image& image() const { return image_; }
    uint64_t version() const { return uploadedVersion_; } ///< Grows with each change that reaches the GPU.

    /// For each cell of the image, row by row, the probability of sampling it or an earlier one.
    gpu::MirroredBuffer<float> cdf;

private:
    void uploadImage(gpu::Recorder& recorder);

    gpu::Device& device_;
    ChangeLog& changes_;
    Sky sky_;
    uint64_t version_ = 1, uploadedVersion_ = 0;
    uvec2 size_{1};
    uvec2 cells_{0};
    float scale_ = 1;                 // The image holds half floats, and this brings them back to their range.
    std::vector<uint64_t> unsent_{0}; // Its texels, until they are uploaded.
    std::optional<gpu::Binding> unreadCube_;
    bool isCube_ = false;
    std::optional<Atmosphere> atmosphere_;
    std::optional<SkyView> skyView_; // It outlasts the atmosphere, since the application may hold its image.
    gpu::Image image_;
};

} // namespace aglow::scene
