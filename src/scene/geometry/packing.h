// The work on a mesh that needs no scene, and so may be done on any thread.
#pragma once

#include <aglow/scene.h>

#include "scene/accel/blas_builder.h"

namespace aglow::scene {

struct PackedMesh {
    std::shared_ptr<const MeshGeometry> geometry;
    std::vector<Vertex> vertices{}; ///< Twice over if it has emissive coordinates or tangents.
    BuiltBlas blas{};               ///< Only if it was prepared.
};

inline size_t indexCountOf(const Mesh& mesh) {
    return mesh.indices.count != 0 ? mesh.indices.count : mesh.positions.count;
}

// These check what they read.
PackedMesh pack(Mesh mesh, const Workers& workers);
std::vector<vec3> positionsOf(const Attribute<3>& attribute);
std::vector<vec3> normalsOf(const Attribute<3>& attribute, size_t vertexCount);

} // namespace aglow::scene
