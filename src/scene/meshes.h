#pragma once

#include <aglow/scene.h>

#include "scene/math.h"
#include "scene/records.h"
#include "scene/slots.h"
#include "scene/stream.h"

#include <array>

namespace aglow::scene {

/// Where a tree lies in the node and triangle streams.
struct Tree {
    Range nodes;
    Range triangles;

    uint32_t root() const { return nodes.count != 0 ? nodes.first : NO_CHILD; }
};

struct MeshData {
    std::vector<vec3> positions;
    Range vertices;
    Range indices; ///< Of the triangles that have an area.
    Aabb bounds;
    float area = 0;
    uint64_t fingerprint = 0; ///< Of its triangles' corners.
    uint32_t users = 0;
    Tree tree; ///< Built when an instance first needs it.

    uint32_t triangleCount() const { return indices.count / 3; }
};

/// Vertices and indices.
class Meshes {
public:
    explicit Meshes(gpu::Device& device) : vertices(device, "scene.vertices"), indices(device, "scene.indices") {}

    /// Checks a mesh and copies it into the streams.
    MeshData copy(const Mesh& mesh);
    void release(MeshData& mesh);

    /// Triangle `i` of a mesh, transformed.
    Triangle triangle(const MeshData& mesh, uint32_t i, const dmat4& transform, uint32_t instance) const;

    Slots<MeshHandle, MeshData> slots{"mesh"};
    Stream<Vertex> vertices;
    Stream<uint32_t> indices;
};

} // namespace aglow::scene
