#include "scene/geometry/meshes.h"

namespace aglow::scene {
namespace {

uvec4 relocated(uvec4 corners, uvec2 bases) {
    return corners + bases.x;
}

} // namespace

Meshes::Meshes(gpu::Device& device)
    : vertices(device, "scene.vertices", sizeof(Vertex)),
      indices(device, "scene.indices", sizeof(uvec4), gpu::relocateEach<uvec4, relocated>) {}

MeshData Meshes::insert(const std::shared_ptr<const PackedMesh>& mesh) {
    MeshData data{.geometry = mesh->geometry, .bounds = mesh->geometry->bounds};
    try {
        data.vertices = vertices.add(mesh, mesh->vertices);
        data.indices = indices.add(mesh->geometry, mesh->geometry->quads);
    } catch (...) {
        release(data);
        throw;
    }
    return data;
}

bool Meshes::send(MeshData& mesh, uint64_t& budget) {
    vertices.send(mesh.vertices, budget);
    indices.send(mesh.indices, budget, {mesh.vertices.range.first, 0});
    return mesh.vertices.isResident() && mesh.indices.isResident();
}

void Meshes::release(MeshData& mesh) noexcept {
    vertices.release(mesh.vertices);
    indices.release(mesh.indices);
}

} // namespace aglow::scene
