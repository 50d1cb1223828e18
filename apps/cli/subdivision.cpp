#include "cli/subdivision.h"

#include "assets/size_limits.h"
#include "base/workers.h"

namespace aglow::app {
namespace {

uint32_t addMidpoint(assets::ModelMesh& mesh, uint32_t a, uint32_t b) {
    const auto add = [&](auto& values) {
        if (!values.empty()) {
            values.push_back((values[a] + values[b]) / 2.0F);
        }
    };
    add(mesh.positions);
    add(mesh.normals);
    add(mesh.uvs);
    add(mesh.colors);
    add(mesh.emissiveUvs);
    add(mesh.tangents);
    return mesh.positions.size() - 1;
}

// Bisects a triangle's longest edge recursively, until there are `pieces` triangles.
void addPieces(assets::ModelMesh& mesh, uvec3 corners, uint32_t pieces) { // NOLINT(misc-no-recursion): it halves them
    if (pieces == 1) {
        mesh.indices.insert(mesh.indices.end(), {corners.x, corners.y, corners.z});
        return;
    }
    const auto length = [&](uint32_t a, uint32_t b) { return glm::distance(mesh.positions[a], mesh.positions[b]); };
    const int first =
        longestAxis(vec3(length(corners.x, corners.y), length(corners.y, corners.z), length(corners.z, corners.x)));
    const uvec3 turned(corners[first], corners[(first + 1) % 3], corners[(first + 2) % 3]);
    const uint32_t middle = addMidpoint(mesh, turned.x, turned.y);
    addPieces(mesh, {turned.x, middle, turned.z}, pieces / 2);
    addPieces(mesh, {middle, turned.y, turned.z}, pieces - pieces / 2);
}

} // namespace

void subdivideTriangles(assets::Model& model, uint32_t pieces) {
    uint64_t total = 0;
    std::vector<assets::ModelMesh*> rigid;
    for (size_t index = 0; index < model.meshes.size() && pieces > 1; ++index) {
        if (std::ranges::count(model.rig.shapes, index, &assets::Shape::mesh) == 0) {
            assets::triangleLimit.require(total +=
                                          rigid.emplace_back(&model.meshes[index])->indices.size() / 3 * pieces);
        }
    }
    Workers().forEach(rigid.size(), [&](size_t index) {
        assets::ModelMesh& mesh = *rigid[index];
        const std::vector<uint32_t> whole = std::exchange(mesh.indices, {});
        mesh.indices.reserve(whole.size() * pieces);
        for (size_t i = 0; i < whole.size(); i += 3) {
            addPieces(mesh, {whole[i], whole[i + 1], whole[i + 2]}, pieces);
        }
    });
}

} // namespace aglow::app
