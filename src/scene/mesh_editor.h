#pragma once

#include "scene/geometry/deformer.h"
#include "scene/instance_editor.h"

namespace aglow::scene {

/// Makes every edit of a mesh, uploads prepared meshes within their budget, and keeps the instances in step.
/// An edit that throws has changed nothing.
class MeshEditor {
public:
    MeshEditor(gpu::Device& device, Meshes& meshes, Accel& accel, InstanceEditor& instances, uint64_t uploadBytes);

    MeshHandle add(const Mesh& mesh);
    MeshHandle addPrepared(const PackedMesh& mesh);
    void set(MeshHandle handle, const Mesh& mesh);
    void deform(MeshHandle handle, Pose pose);
    void remove(MeshHandle handle);
    uint32_t queuedCount() const { return static_cast<uint32_t>(uploadQueue_.size()); }
    uint64_t poseVersion() const { return deformer_.version(); }

    /// Each frame: `update` before the BLASes are built, and `recordPoses` after the buffers are uploaded.
    void update();
    void recordPoses(gpu::Recorder& recorder);

private:
    void release(MeshHandle handle);
    void advanceUploads();

    Meshes& meshes_;
    Accel& accel_;
    InstanceEditor& instances_;
    Deformer deformer_;
    uint64_t uploadBytes_;
    std::vector<MeshHandle> uploadQueue_; // Oldest first.
    bool anyMeshChanged_ = false;         // One has finished uploading, or has a new pose.
};

} // namespace aglow::scene
