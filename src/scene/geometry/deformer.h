// Meshes whose vertices move. Their BLASes keep their topology, and the GPU refits them.
#pragma once

#include "scene/accel/accel.h"

namespace aglow::scene {

// These check what they are given.
Pose poseOf(const MeshData& mesh, const Attribute<3>& positions, const Attribute<3>& normals);
Pose poseOf(const gpu::Device& device, const MeshData& mesh, const GpuVertices& vertices);

class Deformer {
public:
    Deformer(gpu::Device& device, Meshes& meshes, Accel& accel)
        : meshes_(meshes), accel_(accel), dueNodes_(device, "scene.deformed") {}

    /// Before the first pose of a mesh is uploaded.
    void begin(MeshData& mesh);

    /// Puts each mesh that has a pose into it. After the buffers have been uploaded.
    void record(gpu::Recorder& recorder);
    uint64_t version() const { return version_; } ///< Grows with each pose that is recorded.

private:
    void moveVertices(gpu::Recorder& recorder, MeshData& mesh);

    Meshes& meshes_;
    Accel& accel_;
    gpu::MirroredBuffer<uint32_t> dueNodes_;
    uint64_t version_ = 0;
};

} // namespace aglow::scene
