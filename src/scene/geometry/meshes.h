#pragma once

#include <aglow/scene.h>

#include "base/handle_pool.h"
#include "gpu/mirrored_buffer.h"
#include "scene/geometry/packing.h"

namespace aglow::scene {

/// Where a BLAS lies in the buffers of nodes and triangles.
struct Blas {
    Range nodes;
    Range triangles;

    // With ray queries it has no nodes, and the driver's structure instead.
    gpu::AccelerationStructure structure{};
    uint32_t opaqueCount = 0; ///< Its first triangles, which stop every ray.
    bool needsRefit = false;

    /// What tracing it begins with: its first node, or with ray queries its first triangle.
    uint32_t root() const { return nodes.count != 0 ? nodes.first : firstTriangle(); }
    uint32_t firstTriangle() const { return triangles.count != 0 ? triangles.first : bvh::NO_CHILD; }
};

/// New positions for a mesh's vertices, until they are on the GPU.
struct Pose {
    Aabb bounds{};
    std::vector<vec3> values{}; ///< Positions, then any normals. Empty if they are on the GPU.
    GpuAttribute positions{}, normals{};
};

/// What a mesh needs once it has begun to deform.
struct Deformation {
    std::vector<std::vector<uint32_t>> levels; ///< Its nodes, from the root down.
    gpu::Buffer values{};
};

/// The parts of a prepared mesh that have not been uploaded yet.
struct UnsentRanges {
    Range vertices, indices, triangles, nodes;
};

/// A tight box around a mesh as it was added, which need not follow the axes.
struct MeshShape {
    glm::mat3 edges{0};
    vec3 coverage{0}; ///< The triangles' area as projected along each edge, over that of the box. A full sheet has 1.
};

struct MeshData {
    std::vector<vec3> positions;
    Range vertices{};
    Range indices{}; ///< Of the triangles that have an area.
    Aabb bounds;
    float area = 0;
    uint64_t fingerprint = 0; ///< Of its triangles' corners.
    uint32_t users = 0;
    Blas blas{};                      ///< Built when it is first needed.
    std::optional<MeshShape> shape{}; ///< Measured when it is first needed.

    bool keepsOwnBlas = false;
    UnsentRanges unsent{};
    std::optional<Pose> pose{};
    std::optional<Deformation> deformation{};
    /// It has finished uploading or has a new pose, and its instances have not been updated yet.
    bool instancesAreStale = false;

    bool isResident() const {
        return (unsent.vertices.count | unsent.indices.count | unsent.triangles.count | unsent.nodes.count) == 0;
    }

    uint32_t triangleCount() const { return indices.count / 3; }
    /// From a vertex to the one that holds its emissive coordinates and its tangent.
    uint32_t extraVertexStep() const { return vertices.count - static_cast<uint32_t>(positions.size()); }
};

/// Vertices and indices.
class Meshes {
public:
    explicit Meshes(gpu::Device& device) : vertices(device, "scene.vertices"), indices(device, "scene.indices") {}

    /// Checks a mesh and copies it into the buffers.
    MeshData copy(const Mesh& mesh);
    MeshData insert(const PackedMesh& mesh); ///< Sends nothing yet.
    void release(MeshData& mesh);

    /// Triangle `i` of a mesh, transformed.
    Triangle triangle(const MeshData& mesh, uint32_t i, const dmat4& transform, uint32_t instance) const;
    void appendTriangles(const MeshData& mesh, const dmat4& transform, uint32_t instance,
                         std::vector<Triangle>& triangles) const;

    MeshData& operator[](MeshHandle handle) { return pool[handle]; }
    const MeshData& operator[](MeshHandle handle) const { return pool[handle]; }

    HandlePool<MeshHandle, MeshData> pool{"mesh"};
    gpu::MirroredBuffer<Vertex> vertices;
    gpu::MirroredBuffer<uint32_t> indices;
};

} // namespace aglow::scene
