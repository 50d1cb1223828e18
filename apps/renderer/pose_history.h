#pragma once

#include "scene/scene_view.h"

namespace aglow::renderer {

/// Keeps the triangles of deforming meshes from a camera's last frame, for motion vectors. Like the transforms, they
/// are copied on the GPU. Rigid meshes are left out, and nothing is copied in a frame in which no mesh deforms.
class PoseHistory {
public:
    explicit PoseHistory(gpu::Device& device);

    bool isEmpty() const { return triangles_.size() == 0; }

    // The two buffers that gbuffer.comp reads.
    const gpu::Buffer& ranges() const { return ranges_; }
    const gpu::Buffer& triangles() const { return triangles_; }

    /// Copies the current poses for the next frame, if they have changed.
    void remember(gpu::Recorder& recorder, const scene::SceneView& scene);

private:
    gpu::Buffer ranges_, triangles_;
    uint64_t version_ = 0;
};

} // namespace aglow::renderer
