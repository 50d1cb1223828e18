// The work on a mesh that needs no scene, and so may be done on any thread.
#pragma once

#include <aglow/scene.h>

#include "bvh/bvh.h"
#include "scene/records.h"

namespace aglow::scene {

struct PackedMesh {
    std::vector<vec3> positions;
    std::vector<Vertex> vertices{};  ///< Twice over if it has emissive coordinates or tangents.
    std::vector<uint32_t> indices{}; ///< Of the triangles that have an area.
    Aabb bounds{};
    float area = 0;
    uint64_t fingerprint = 0; ///< Of its triangles' corners.
    bvh::Bvh bvh{};           ///< Only if it was prepared.
};

inline size_t indexCountOf(const Mesh& mesh) {
    return mesh.indices.count != 0 ? mesh.indices.count : mesh.positions.count;
}

// These check what they read.
PackedMesh pack(const Mesh& mesh);
std::vector<vec3> positionsOf(const Attribute<3>& attribute);
std::vector<vec3> normalsOf(const Attribute<3>& attribute, size_t vertexCount);

} // namespace aglow::scene
