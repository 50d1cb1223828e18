#include "scene/accel/accel.h"

#include "base/workers.h"

namespace aglow::scene {
namespace {

Affine rowsOf(const vec3& x, const vec3& y, const vec3& z, const vec3& origin) {
    return {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}};
}

Affine translationBy(const vec3& offset) {
    return rowsOf({1, 0, 0}, {0, 1, 0}, {0, 0, 1}, offset);
}

Aabb boxInTlas(const WorldBox& bounds, const dvec3& origin, const Affine& worldFromMesh) {
    const Aabb box{bounds.min - origin, bounds.max - origin};
    // The padding covers the rounding of a ray that is transformed into mesh space.
    const vec3 offset(worldFromMesh.x.w, worldFromMesh.y.w, worldFromMesh.z.w);
    return box.padded(1e-6F * largest(glm::max(glm::max(-box.min, box.max), glm::abs(offset))));
}

} // namespace

Accel::Accel(gpu::Device& device, Meshes& meshes, Instances& instances, bool streams)
    : store(device), instanceRecords(device, "scene.instances"), meshes_(meshes), instances_(instances),
      chunks_(store, meshes, instances, stale_, streams), meshBlases_(store, meshes, stale_), tlas_(store.nodes),
      hardware_(store) {}

void Accel::reserve(uint32_t instance) {
    instanceRecords.requireRoom(instance + 1);
    chunks_.reserve(instance);
    motions_.resize(std::max<size_t>(motions_.size(), instance + 1));
}

void Accel::added(uint32_t instance) {
    stale_.add(instance);
    chunks_.offer(instance);
}

void Accel::moved(uint32_t instance) {
    motions_[instance].hasMoved = motions_[instance].hasRecord;
    chunks_.withdraw(instance);
    added(instance);
}

void Accel::flagsChanged(uint32_t instance) {
    stale_.add(instance);
    chunks_.flagsChanged(instance);
}

void Accel::removed(uint32_t instance) {
    stale_.add(instance);
    chunks_.withdraw(instance);
    tlas_.tree.remove(instance);
}

void Accel::forgetMotion(uint32_t instance) {
    motions_[instance] = {};
}

HardwareAccel::Leaf Accel::leafOf(uint32_t index) {
    if (Chunk* chunk = chunks_.placedBy(index)) {
        return {.blas = &chunk->blas, .asksShader = chunk->flagsHaveChanged};
    }
    const InstanceData* instance = instances_.at(index);
    if (instance == nullptr || chunks_.chunkOf(index) != 0) {
        return {};
    }
    MeshData& mesh = meshes_[instance->description.mesh];
    return {mesh.triangleCount() != 0 && !mesh.isArriving ? &mesh.blas : nullptr, mesh.deforms};
}

InstanceRecord Accel::recordOf(const Chunk& chunk) const {
    return {.worldFromMesh = translationBy(chunk.anchor - origin_),
            .meshFromWorld = translationBy(origin_ - chunk.anchor),
            .root = chunk.blas.root(),
            .flags = CHUNK,
            .extraVertexStep = chunk.blas.opaqueCount};
}

InstanceRecord Accel::recordOf(uint32_t index, const InstanceData& instance) const {
    const Transform& now = instance.description.worldFromMesh;
    const MeshData& mesh = meshes_[instance.description.mesh];
    const bool moved = motions_[index].hasMoved || mesh.pose;
    const uint32_t chunk = chunks_.chunkOf(index);
    const dvec3 x = toGlm(now.x);
    const dvec3 y = toGlm(now.y);
    const dvec3 z = toGlm(now.z);
    const dvec3 origin = toGlm(now.origin) - origin_;
    const double volume = glm::dot(x, glm::cross(y, z));
    const auto inverseRow = [&, scale = 1 / volume](const dvec3& normal) {
        return vec4(normal * scale, -glm::dot(normal, origin) * scale);
    };
    const uint32_t flags = (moved ? MOVED : 0) | (instance.description.dynamic ? STATIC_RAY : 0) |
                           (mesh.deforms ? DEFORMS : 0) | (volume < 0 ? MIRRORS : 0) |
                           (instance.isProp ? WALL_RAY : 0) | (chunk != 0 ? MERGED : 0);
    return {.worldFromMesh = rowsOf(toGlm(now.x), toGlm(now.y), toGlm(now.z), origin),
            .meshFromWorld = {inverseRow(glm::cross(y, z)), inverseRow(glm::cross(z, x)), inverseRow(glm::cross(x, y))},
            .root = chunk != 0 ? chunk : mesh.blas.root(),
            .material = instance.material,
            .flags = instance.flags | flags,
            .extraVertexStep = mesh.extraVertexStep()};
}

void Accel::bringUpToDate(uint32_t index) {
    const bool isLeaf = leafOf(index).blas != nullptr;
    InstanceRecord record{.flags = ANY_RAY};
    WorldBox bounds;
    if (const InstanceData* instance = instances_.at(index)) {
        if (MeshData& mesh = meshes_[instance->description.mesh]; isLeaf) {
            buildBlas(mesh);
            store.sendAll(mesh.blas);
            if (mesh.blas.isQuick && !chunks_.willMerge(index)) {
                meshBlases_.refine(instance->description.mesh);
            }
        }
        record = recordOf(index, *instance);
        bounds = instance->bounds;
        motions_[index] = {.hasRecord = true};
    } else if (const Chunk* chunk = chunks_.placedBy(index)) {
        record = recordOf(*chunk);
        bounds = chunk->bounds;
    }
    instanceRecords.set(index, record);
    hasHadLeaves_ |= isLeaf;
    if (isLeaf && !store.device.vk.rayQuery) {
        tlas_.tree.set(index, boxInTlas(bounds, origin_, record.worldFromMesh));
    } else {
        tlas_.tree.remove(index);
    }
}

void Accel::update(const dvec3& origin, uint64_t budget) {
    if (origin != origin_) {
        tlas_.tree.shift(std::exchange(origin_, origin) - origin);
        for (uint32_t index = 0; index < instanceRecords.items().size(); ++index) {
            stale_.add(index);
        }
    }
    meshBlases_.update(budget);
    chunks_.update(origin_, isLoading_, budget);
    version_ += stale_.indices().empty() ? 0 : 1;
    if (isLoading_) {
        instanceRecords.leaveRoomFor(instances_.indexCount() + instances_.indexCount() / 8);
    }
    std::ranges::for_each(stale_.indices(), [&](uint32_t index) { bringUpToDate(index); });
    tlas_.update(store.device.workers());
}

void Accel::upload(gpu::Recorder& recorder) {
    store.quads.upload(recorder);
    store.nodes.upload(recorder);
    tlas_.upload(recorder);
    instanceRecords.upload(recorder);
}

void Accel::recordHardware(gpu::Recorder& recorder) {
    if (!stale_.indices().empty() || recordedChunksVersion_ != chunks_.version()) {
        Chunk* main = chunks_.main();
        std::vector<HardwareAccel::Leaf> leaves;
        leaves.reserve(stale_.indices().size() + 1);
        std::ranges::for_each(stale_.indices(), [&](uint32_t index) { leaves.push_back(leafOf(index)); });
        leaves.push_back(main != nullptr ? HardwareAccel::Leaf{&main->blas, false, main->flagsHaveChanged}
                                         : HardwareAccel::Leaf());
        hardware_.recordBlases(recorder, leaves);
        for (auto leaf = leaves.begin(); const uint32_t index : stale_.indices()) {
            hardware_.set(index, instanceRecords.items()[index], *leaf++);
        }
        hardware_.set(STATIC_BLAS_INDEX, main != nullptr ? recordOf(*main) : InstanceRecord(), leaves.back());
        recordedChunksVersion_ = chunks_.version();
    }
    hardware_.recordTlas(recorder);
}

void Accel::record(gpu::Recorder& recorder, const gpu::SpecConstants& specConstants) {
    chunks_.recordFlags(recorder, instanceRecords.buffer(), specConstants);
    if (store.device.vk.rayQuery) {
        recordHardware(recorder);
    }
    // An instance that has moved stays on the list, so that its MOVED flag is cleared once it stops.
    stale_.keepOnly([&](uint32_t index) { return (instanceRecords.items()[index].flags & MOVED) != 0; });
    isLoading_ = false;
}

void Accel::describe(SceneConstants& constants) const {
    chunks_.describe(constants);
    constants.tlasRoot = tlas_.root();
}

} // namespace aglow::scene
