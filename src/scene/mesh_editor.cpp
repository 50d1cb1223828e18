#include "scene/mesh_editor.h"

#include "base/workers.h"

namespace aglow::scene {

// Once frames are running, its BLAS is built here, so that the cost falls on the call that causes it and not on a
// frame.
MeshData MeshEditor::copy(const Mesh& mesh) {
    if (!mesh.baseVertex) {
        meshes_.vertices.requireRoom(mesh.positions.count);
    }
    accel_.store.quads.requireRoom(indexCountOf(mesh) / 6);
    MeshData data = meshes_.insert(std::make_shared<PackedMesh>(pack(mesh, accel_.store.device.workers())));
    try {
        uint64_t unlimited = ~uint64_t{0};
        meshes_.send(data, unlimited);
        if (!accel_.isLoading()) {
            accel_.buildBlas(data);
        }
    } catch (...) {
        release(data);
        throw;
    }
    return data;
}

MeshHandle MeshEditor::add(const Mesh& mesh) {
    meshes_.pool.reserve();
    return meshes_.pool.add(copy(mesh));
}

MeshHandle MeshEditor::addPrepared(const std::shared_ptr<const PackedMesh>& mesh) {
    meshes_.pool.reserve();
    arriving_.reserve(std::bit_ceil(arriving_.size() + 1));
    MeshData data = meshes_.insert(mesh);
    try {
        data.blas = accel_.store.add(mesh, mesh->blas, data.indices.range.first);
    } catch (...) {
        release(data);
        throw;
    }
    data.keepsOwnBlas = data.isArriving = true;
    return arriving_.emplace_back(meshes_.pool.add(std::move(data)));
}

void MeshEditor::set(MeshHandle handle, const Mesh& mesh) {
    MeshData& current = meshes_[handle];
    std::vector<uint32_t> users;
    meshes_.userLinks.forEach(current.users, [&](uint32_t index) { users.push_back(index); });
    MeshData replacement = copy(mesh);
    std::ranges::for_each(users, [&](uint32_t index) { instances_.detach(index); });
    release(handle);
    current = std::move(replacement);
    std::ranges::for_each(users, [&](uint32_t index) { instances_.attach(index); });
}

void MeshEditor::deform(MeshHandle handle, Pose pose) {
    MeshData& mesh = meshes_[handle];
    if (!mesh.pose) {
        posed_.push_back(handle);
    }
    mesh.bounds = mesh.triangleCount() != 0 ? pose.bounds : mesh.bounds;
    mesh.pose = std::move(pose);
}

void MeshEditor::remove(MeshHandle handle) {
    require(meshes_[handle].users.count == 0, "an instance still uses this mesh");
    release(handle);
    meshes_.pool.remove(handle);
}

void MeshEditor::release(MeshHandle handle) {
    std::erase(arriving_, handle);
    std::erase(posed_, handle);
    release(meshes_[handle]);
}

void MeshEditor::release(MeshData& mesh) noexcept {
    accel_.store.release(mesh.blas);
    meshes_.release(mesh);
}

void MeshEditor::update(uint64_t& budget) {
    for (const MeshHandle handle : arriving_) {
        MeshData& mesh = meshes_[handle];
        // A mesh with a pose cannot wait, since the application's vertices are valid for this frame only.
        uint64_t unlimited = ~uint64_t{0};
        uint64_t& allowed = mesh.pose ? unlimited : budget;
        if (mesh.isArriving && meshes_.send(mesh, allowed) && accel_.store.send(mesh.blas, allowed)) {
            mesh.isArriving = false;
            instances_.meshChanged(handle);
        }
    }
    std::erase_if(arriving_, [&](MeshHandle handle) { return !meshes_[handle].isArriving; });

    for (const MeshHandle handle : posed_) {
        MeshData& mesh = meshes_[handle];
        accel_.buildBlas(mesh);
        accel_.store.sendAll(mesh.blas);
        instances_.meshChanged(handle);
        if (!std::exchange(mesh.deforms, true)) {
            mesh.keepsOwnBlas = true;
            mesh.blas.structure = {}; // One that can be refitted takes its place.
        }
    }
}

void MeshEditor::recordPoses(gpu::Recorder& recorder, const gpu::SpecConstants& specConstants) {
    if (!posed_.empty()) {
        deformer_.record(recorder, posed_, specConstants);
        posed_.clear();
    }
}

} // namespace aglow::scene
