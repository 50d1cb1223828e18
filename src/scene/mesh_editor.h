#pragma once

#include "scene/geometry/deformer.h"
#include "scene/instance_editor.h"

namespace aglow::scene {

/// Makes every edit of a mesh, uploads prepared meshes within their budget, and keeps the instances in step.
/// An edit that throws has changed nothing.
class MeshEditor {
public:
    MeshEditor(Meshes& meshes, Accel& accel, InstanceEditor& instances)
        : meshes_(meshes), accel_(accel), instances_(instances), deformer_(meshes, accel.store) {}

    MeshHandle add(const Mesh& mesh);
    MeshHandle addPrepared(const std::shared_ptr<const PackedMesh>& mesh);
    void set(MeshHandle handle, const Mesh& mesh);
    void deform(MeshHandle handle, Pose pose);
    void remove(MeshHandle handle);
    uint32_t arrivingCount() const { return static_cast<uint32_t>(arriving_.size()); }
    uint64_t poseVersion() const { return deformer_.version(); }

    /// Each frame: `update` before the BLASes are built, and `recordPoses` after the buffers are uploaded.
    void update(uint64_t& budget);
    void recordPoses(gpu::Recorder& recorder, const gpu::SpecConstants& specConstants);

private:
    MeshData copy(const Mesh& mesh);
    void release(MeshHandle handle);
    void release(MeshData& mesh) noexcept;

    Meshes& meshes_;
    Accel& accel_;
    InstanceEditor& instances_;
    Deformer deformer_;
    std::vector<MeshHandle> arriving_; // Oldest first.
    std::vector<MeshHandle> posed_;
};

} // namespace aglow::scene
