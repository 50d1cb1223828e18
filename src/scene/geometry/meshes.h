#pragma once

#include <aglow/scene.h>

#include "base/handle_pool.h"
#include "base/index_list.h"
#include "scene/accel/blas_store.h"
#include "scene/geometry/packing.h"

namespace aglow::scene {

/// New positions for a mesh's vertices, until they are on the GPU.
struct Pose {
    Aabb bounds{};
    std::vector<vec3> values{}; ///< Positions, then any normals. Empty if they are on the GPU.
    GpuAttribute positions{}, normals{};
};

/// A tight box around a mesh as it was added, which need not follow the axes.
struct MeshShape {
    glm::mat3 edges{0};
    vec3 coverage{0}; ///< The triangles' area as projected along each edge, over that of the box. A full sheet has 1.
};

struct MeshData {
    std::shared_ptr<const MeshGeometry> geometry;
    gpu::PoolBlock vertices{}, indices{};
    Aabb bounds{};                    ///< In its present pose.
    IndexList users{};                ///< Its instances.
    Blas blas{};                      ///< Its own, while it needs one.
    std::optional<MeshShape> shape{}; ///< Measured when it is first needed.

    bool keepsOwnBlas = false;
    bool isArriving = false;       ///< It was prepared, and some of it has yet to be uploaded.
    bool isRefining = false;       ///< A better BLAS is on its way.
    uint32_t lastAskedByChunk = 0; ///< The last that has asked whether an instance still needs its BLAS.
    bool deforms = false;
    std::optional<Pose> pose{};
    gpu::Buffer poseValues{};

    uint32_t triangleCount() const { return geometry->triangleCount; }
    uint32_t vertexCount() const { return static_cast<uint32_t>(geometry->positions.size()); }
    /// From a vertex to the one that holds its emissive coordinates and its tangent.
    uint32_t extraVertexStep() const { return vertices.range.count - vertexCount(); }
};

/// The meshes, and their vertices and indices on the GPU.
class Meshes {
public:
    explicit Meshes(gpu::Device& device);

    MeshData insert(const std::shared_ptr<const PackedMesh>& mesh); ///< Makes room for it, and sends nothing yet.
    /// Queues as much of it as `budget` has bytes for. Returns whether that was all.
    bool send(MeshData& mesh, uint64_t& budget);
    void release(MeshData& mesh) noexcept;

    MeshData& operator[](MeshHandle handle) { return pool[handle]; }
    const MeshData& operator[](MeshHandle handle) const { return pool[handle]; }

    HandlePool<MeshHandle, MeshData> pool{"mesh"};
    IndexLinks userLinks;
    gpu::PoolBuffer vertices;
    gpu::PoolBuffer indices; ///< A row for each quad.
};

} // namespace aglow::scene
