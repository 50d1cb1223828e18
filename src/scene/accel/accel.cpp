#include "scene/accel/accel.h"

namespace aglow::scene {
namespace {

// Further instances of a mesh may add this many triangles to the static BLAS. Beyond that they all share the mesh's own
// BLAS, which saves memory and traces more slowly.
constexpr uint64_t maxCopiedTriangles = 32768;

Affine rowsOf(const vec3& x, const vec3& y, const vec3& z, const vec3& origin) {
    return {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}};
}

// Copies a BVH into a range of the node buffer, turning its leaves into what `leafFor` returns.
template <typename LeafFor>
void copyNodes(const bvh::Bvh& bvh, gpu::MirroredBuffer<bvh::BvhNode>& nodes, Range range, const LeafFor& leafFor) {
    std::ranges::transform(bvh.nodes, nodes.fill(range).begin(), [&](bvh::BvhNode node) {
        for (int slot = 0; slot < 4 && node.children[slot] != bvh::NO_CHILD; ++slot) {
            node.children[slot] =
                bvh::isNode(node.children[slot]) ? range.first + node.children[slot] : leafFor(node.children[slot]);
        }
        return node;
    });
}

} // namespace

Accel::Accel(gpu::Device& device, Meshes& meshes, const Instances& instances)
    : nodes(device, "scene.nodes"), triangles(device, "scene.triangles"), instanceRecords(device, "scene.instances"),
      device_(device), meshes_(meshes), instances_(instances) {}

void Accel::reserve(uint32_t instance) {
    instanceRecords.requireRoom(instance + 1);
    staleInstances_.reserve(std::bit_ceil(size_t{instance} + 1));
    states_.resize(std::max<size_t>(states_.size(), instance + 1));
}

void Accel::markStale(uint32_t instance) {
    if (!std::exchange(states_[instance].isStale, true)) {
        staleInstances_.push_back(instance);
    }
}

void Accel::added(uint32_t instance) {
    markStale(instance);
    membersChanged_ = true;
}

void Accel::moved(uint32_t instance) {
    InstanceState& state = states_[instance];
    if (state.isInStaticBlas) {
        removed(instance);
    }
    state.hasMoved = state.hasRecord;
    markStale(instance);
    anyMoved_ = true;
}

void Accel::flagsChanged(uint32_t instance) {
    markStale(instance);
    staticFlagsChanged_ |= states_[instance].isInStaticBlas;
}

void Accel::removed(uint32_t instance) {
    // Its triangles stay in the static BLAS, hidden from all rays, so that nothing is rebuilt.
    staticFlagsChanged_ |= std::exchange(states_[instance].isInStaticBlas, false);
    membersChanged_ = true;
}

void Accel::forgetMotion(uint32_t instance) {
    states_[instance].hasRecord = states_[instance].hasMoved = false;
}

void Accel::release(Blas& blas) {
    nodes.release(blas.nodes);
    triangles.release(blas.triangles);
    blas = {};
}

void Accel::originMoved() {
    release(staticBlas_);
    instances_.forEach([&](uint32_t index, const InstanceData&) {
        states_[index].isInStaticBlas = false;
        added(index);
    });
}

uint32_t Accel::triangleCount(const InstanceData& instance) const {
    return meshes_[instance.description.mesh].triangleCount();
}

bool Accel::belongsInStaticBlas(const InstanceData& instance) const {
    const MeshData& mesh = meshes_[instance.description.mesh];
    return !instance.description.dynamic && !mesh.keepsOwnBlas &&
           uint64_t{mesh.users - 1} * mesh.triangleCount() <= maxCopiedTriangles;
}

// Static instances that were added later wait in the TLAS, and removed ones stay in the BLAS, hidden. It is rebuilt
// once the former have a quarter as many triangles as are in use, or the latter four times as many.
bool Accel::staticBlasNeedsRebuild() const {
    uint64_t waiting = 0;
    uint64_t inUse = 0;
    instances_.forEach([&](uint32_t index, const InstanceData& instance) {
        if (states_[index].isInStaticBlas) {
            inUse += triangleCount(instance);
        } else if (belongsInStaticBlas(instance)) {
            waiting += triangleCount(instance);
        }
    });
    const uint64_t hidden = (staticBlas_.triangles.count != 0 ? staticTriangleCount_ : 0) - inUse;
    return 4 * waiting > inUse || hidden > 4 * inUse;
}

Blas Accel::storeBlas(std::span<const Triangle> source, const bvh::Bvh& bvh) {
    Blas blas{.opaqueCount = static_cast<uint32_t>(source.size())};
    try {
        blas.triangles = triangles.add(device_.vk.rayQuery ? source.size() : bvh.order.size());
        blas.nodes = nodes.add(device_.vk.rayQuery ? 0 : bvh.nodes.size());
    } catch (...) {
        release(blas);
        throw;
    }
    if (device_.vk.rayQuery) {
        std::ranges::copy(source, triangles.fill(blas.triangles).begin());
    } else {
        std::ranges::transform(bvh.order, triangles.fill(blas.triangles).begin(),
                               [&](uint32_t i) { return source[i]; });
        copyNodes(bvh, nodes, blas.nodes, [&](uint32_t leaf) { return leaf + 4 * blas.triangles.first; });
    }
    return blas;
}

Blas Accel::buildBlas(std::span<const Triangle> source, bvh::BvhPreference preference) {
    Blas blas = storeBlas(source, device_.vk.rayQuery ? bvh::Bvh() : bvh::buildBvh(source, preference));
    triangles.edit(blas.triangles);
    nodes.edit(blas.nodes);
    return blas;
}

std::vector<Triangle> Accel::trianglesOf(const MeshData& mesh) const {
    std::vector<Triangle> own;
    own.reserve(mesh.triangleCount());
    meshes_.appendTriangles(mesh, dmat4(1), NO_INSTANCE, own);
    return own;
}

void Accel::adoptBlas(MeshData& mesh, const bvh::Bvh& bvh) {
    mesh.blas = storeBlas(trianglesOf(mesh), bvh);
}

void Accel::ensureBlas(MeshData& mesh) {
    if (mesh.blas.triangles.count == 0) {
        mesh.blas = buildBlas(trianglesOf(mesh), bvh::BvhPreference::Small);
    }
}

void Accel::buildStaticBlas() {
    release(staticBlas_);
    size_t total = 0;
    instances_.forEach([&](uint32_t index, const InstanceData& instance) {
        states_[index].isInStaticBlas = false;
        total += belongsInStaticBlas(instance) ? triangleCount(instance) : 0;
    });
    if (total > triangles.capacity()) {
        throw Failure(ErrorCode::LimitExceeded, "the static instances have " + std::to_string(total) +
                                                    " triangles, and the limit on this device is " +
                                                    std::to_string(triangles.capacity()) +
                                                    ": use fewer or simpler meshes");
    }
    device_.log(LogLevel::Info, "building the static BLAS, of " + std::to_string(total) + " triangles");

    std::vector<Triangle> merged;
    merged.reserve(total);
    instances_.forEach([&](uint32_t index, const InstanceData& instance) {
        if (belongsInStaticBlas(instance)) {
            meshes_.appendTriangles(meshes_[instance.description.mesh], relativeTo(instance.worldFromMesh(), origin_),
                                    index, merged);
        }
    });
    const bool hasRoomForDuplicates = total + meshes_.indices.items().size() / 3 <= triangles.capacity();
    staticBlas_ = buildBlas(merged, hasRoomForDuplicates ? bvh::BvhPreference::Fast : bvh::BvhPreference::Small);
    staticTriangleCount_ = total;
    instances_.forEach([&](uint32_t index, const InstanceData& instance) {
        states_[index].isInStaticBlas = belongsInStaticBlas(instance);
    });
    staticFlagsChanged_ = true;
}

void Accel::updateStaticFlags() {
    for (uint32_t i = staticBlas_.triangles.first; i < staticBlas_.triangles.end(); ++i) {
        const Triangle& triangle = triangles.items()[i];
        const uint32_t flags = isInStaticBlas(triangle.instance) ? instances_.at(triangle.instance)->flags : ANY_RAY;
        if (flags != triangle.flags) {
            triangles.edit({i, 1})[0].flags = flags;
            staticBlas_.structure = {};
        }
    }
    // The opaque triangles come first, as a geometry of their own, where the driver stops rays without asking the
    // shader.
    if (device_.vk.rayQuery && !staticBlas_.structure) {
        const std::span<Triangle> all = triangles.edit(staticBlas_.triangles);
        const auto isOpaque = [](const Triangle& triangle) { return triangle.flags == 0; };
        staticBlas_.opaqueCount =
            static_cast<uint32_t>(std::stable_partition(all.begin(), all.end(), isOpaque) - all.begin());
    }
}

Aabb Accel::boxInTlas(const InstanceData& instance) const {
    const Aabb box{instance.bounds.min - origin_, instance.bounds.max - origin_};
    // The padding covers the rounding of a ray that is transformed into mesh space.
    return box.padded(1e-6F * largest(glm::max(-box.min, box.max)));
}

void Accel::buildTlas() {
    std::vector<uint32_t> members;
    std::vector<Aabb> boxes;
    instances_.forEach([&](uint32_t index, const InstanceData& instance) {
        MeshData& mesh = meshes_[instance.description.mesh];
        if (states_[index].isInStaticBlas || mesh.triangleCount() == 0 || !mesh.isResident()) {
            return;
        }
        ensureBlas(mesh);
        markStale(index);
        members.push_back(index);
        boxes.push_back(states_[index].box);
    });

    nodes.release(tlasNodes_);
    hasInstances_ = !members.empty();
    if (hasInstances_ && !device_.vk.rayQuery) {
        const bvh::Bvh bvh = bvh::buildBvh(boxes, {.leafSize = 1, .stackRoom = bvh::TLAS_STACK});
        tlasNodes_ = nodes.add(bvh.nodes.size());
        copyNodes(bvh, nodes, tlasNodes_, [&](uint32_t leaf) {
            return bvh::INSTANCE_CHILD + members[bvh.order[(leaf & bvh::CHILD_PAYLOAD) / 4]];
        });
    }
    tlasAreaWhenBuilt_ = refitTlas();
}

// Returns the nodes' total area, which is their SAH cost.
float Accel::refitTlas() {
    const std::span<bvh::BvhNode> tlas = nodes.edit(tlasNodes_);
    std::vector<Aabb> boxes(tlas.size());
    float area = 0;
    for (size_t index = tlas.size(); index-- > 0;) {
        bvh::BvhNode& node = tlas[index];
        for (int slot = 0; const uint32_t child : std::bit_cast<std::array<uint32_t, 4>>(node.children)) {
            if (child != bvh::NO_CHILD) {
                bvh::setChildBox(node, slot++,
                                 bvh::isNode(child) ? boxes[child - tlasNodes_.first]
                                                    : states_[child & bvh::CHILD_PAYLOAD].box);
            }
        }
        boxes[index] = bvh::boundsOf(node);
        area += boxes[index].halfArea();
    }
    return area;
}

void Accel::writeRecord(uint32_t index, const InstanceData& instance) {
    const Transform& now = instance.description.worldFromMesh;
    const MeshData& mesh = meshes_[instance.description.mesh];
    const bool moved = states_[index].hasMoved || mesh.pose;
    const dvec3 x = toGlm(now.x);
    const dvec3 y = toGlm(now.y);
    const dvec3 z = toGlm(now.z);
    const dvec3 origin = toGlm(now.origin) - origin_;
    const double volume = glm::dot(x, glm::cross(y, z));
    const auto inverseRow = [&, scale = 1 / volume](const dvec3& normal) {
        return vec4(normal * scale, -glm::dot(normal, origin) * scale);
    };
    const uint32_t flags = (moved ? MOVED : 0) | (instance.description.dynamic ? STATIC_RAY : 0) |
                           (mesh.deformation ? DEFORMS : 0) | (volume < 0 ? MIRRORS : 0) |
                           (instance.isProp ? WALL_RAY : 0);
    instanceRecords.set(index, {.worldFromMesh = rowsOf(toGlm(now.x), toGlm(now.y), toGlm(now.z), origin),
                                .meshFromWorld = {inverseRow(glm::cross(y, z)), inverseRow(glm::cross(z, x)),
                                                  inverseRow(glm::cross(x, y))},
                                .root = mesh.blas.root(),
                                .material = instance.material,
                                .flags = instance.flags | flags,
                                .extraVertexStep = mesh.extraVertexStep()});
    states_[index].hasRecord = true;
    states_[index].hasMoved = false;
}

void Accel::update(const dvec3& origin) {
    origin_ = origin;
    version_ += membersChanged_ || !staleInstances_.empty() ? 1 : 0;
    if (membersChanged_ && staticBlasNeedsRebuild()) {
        buildStaticBlas();
    }
    if (staticFlagsChanged_) {
        updateStaticFlags();
    }
    for (const uint32_t index : staleInstances_) {
        states_[index].box = instances_.at(index) != nullptr ? boxInTlas(*instances_.at(index)) : Aabb();
    }
    // Moves only refit the TLAS, until that has doubled its cost.
    membersChanged_ = membersChanged_ || (anyMoved_ && refitTlas() > 2 * tlasAreaWhenBuilt_);
    if (membersChanged_) {
        buildTlas();
    }
    for (const uint32_t index : staleInstances_) {
        if (const InstanceData* instance = instances_.at(index); instance != nullptr) {
            writeRecord(index, *instance);
        }
    }
    // An instance that has moved stays on the list, so that its MOVED flag is cleared once it stops.
    std::erase_if(staleInstances_, [&](uint32_t index) {
        states_[index].isStale = instances_.at(index) != nullptr && (instanceRecords.items()[index].flags & MOVED) != 0;
        return !states_[index].isStale;
    });
    membersChanged_ = anyMoved_ = staticFlagsChanged_ = false;
}

} // namespace aglow::scene
