// Meshes whose vertices move. Their BLASes keep their topology, and the GPU refits them.
#pragma once

#include "gpu/mirrored_buffer.h"
#include "scene/geometry/meshes.h"

namespace aglow::scene {

// These check what they are given.
Pose poseOf(const MeshData& mesh, const Attribute<3>& positions, const Attribute<3>& normals);
Pose poseOf(const gpu::Device& device, const MeshData& mesh, const GpuVertices& vertices);

class Deformer {
public:
    Deformer(Meshes& meshes, BlasStore& store)
        : meshes_(meshes), store_(store), dueNodes_(store.device, "scene.deformed") {}

    /// Puts these meshes into their poses. After the buffers have been uploaded.
    void record(gpu::Recorder& recorder, std::span<const MeshHandle> handles, const gpu::SpecConstants& specConstants);
    uint64_t version() const { return version_; } ///< Grows with each pose that is recorded.

private:
    void moveVertices(gpu::Recorder& recorder, MeshData& mesh, const gpu::SpecConstants& specConstants);

    Meshes& meshes_;
    BlasStore& store_;
    gpu::MirroredBuffer<uint32_t> dueNodes_;
    uint64_t version_ = 0;
};

} // namespace aglow::scene
