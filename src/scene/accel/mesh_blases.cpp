#include "scene/accel/mesh_blases.h"

#include "base/workers.h"

namespace aglow::scene {
namespace {

constexpr uint32_t maxRunningBuilds = 2;

} // namespace

void MeshBlases::build(MeshData& mesh, bool isLoading) {
    if (!mesh.blas) {
        const bool buildsWell = isLoading || mesh.triangleCount() <= maxTrianglesBuiltAtOnce;
        const auto preference = store_.orNone(buildsWell ? bvh::BvhPreference::Small : bvh::BvhPreference::Quick);
        mesh.blas =
            store_.add(buildBlas({{mesh.geometry}}, preference, store_.device.workers()), mesh.indices.range.first);
    }
}

void MeshBlases::refine(MeshHandle handle) {
    if (MeshData& mesh = meshes_[handle]; mesh.blas.isQuick && !mesh.isRefining) {
        refinements_.push_back({handle, mesh.geometry});
        mesh.isRefining = true;
    }
}

// One that only waits for a pose is not counted, since that may never come.
uint32_t MeshBlases::pendingCount() const {
    return static_cast<uint32_t>(std::ranges::count_if(
        refinements_, [](const Refinement& each) { return !each.blas || !each.blas.isResident(); }));
}

MeshData* MeshBlases::meshOf(const Refinement& refinement) {
    const bool isSame =
        meshes_.pool.contains(refinement.mesh) && meshes_[refinement.mesh].geometry == refinement.geometry.lock();
    return isSame ? &meshes_[refinement.mesh] : nullptr;
}

// Returns whether it has swapped the BLAS in. That holds the mesh as it was added, so one that deforms needs a pose.
bool MeshBlases::advance(Refinement& refinement, MeshData& mesh, uint64_t& budget) {
    if (isReady(refinement.building)) {
        try {
            refinement.blas = store_.add(refinement.building.get(), mesh.indices.range.first);
        } catch (const Failure&) { // The device cannot hold both, so the quick one stays.
            mesh.blas.isQuick = false;
        }
    }
    if (!refinement.blas || !store_.send(refinement.blas, budget) || (mesh.deforms && !mesh.pose)) {
        return false;
    }
    std::swap(mesh.blas, refinement.blas);
    meshes_.userLinks.forEach(mesh.users, [&](uint32_t instance) { stale_.add(instance); });
    return true;
}

void MeshBlases::update(uint64_t& budget) {
    uint32_t running = 0;
    for (auto each = refinements_.begin(); each != refinements_.end();) {
        MeshData* mesh = meshOf(*each);
        const bool isWanted = mesh != nullptr && mesh->blas.isQuick;
        // One that is no longer wanted still counts against the limit.
        const bool isRunning = each->building.valid() && !isReady(each->building);
        if (!isRunning && (!isWanted || advance(*each, *mesh, budget))) {
            if (mesh != nullptr) {
                mesh->isRefining = false;
            }
            store_.release(each->blas);
            each = refinements_.erase(each);
            continue;
        }
        if (!each->building.valid() && !each->blas && running < maxRunningBuilds) {
            each->building = store_.device.workers().start([geometry = mesh->geometry] {
                return buildBlas({{geometry}}, bvh::BvhPreference::Small, Workers::none());
            });
        }
        running += each++->building.valid() ? 1 : 0;
    }
}

} // namespace aglow::scene
