#include "assets/shapes.h"

#include <numbers>

namespace aglow::assets {

void addQuad(ModelMesh& mesh, const vec3& corner, const vec3& u, const vec3& v) {
    addSheet(mesh, uvec2(1), [&](vec2 at) { return corner + at.x * u + at.y * v; });
    std::fill(mesh.normals.end() - 4, mesh.normals.end(), glm::normalize(glm::cross(u, v)));
}

void addBox(ModelMesh& mesh, const vec3& min, const vec3& max) {
    const Aabb box{min, max};
    for (uint32_t axis = 0; axis < 3; ++axis) {
        const uint32_t u = 1U << (axis + 1) % 3;
        const uint32_t v = 1U << (axis + 2) % 3;
        // From the box's own corners, so that faces share their edges to the bit.
        const auto addFace = [&](uint32_t first, uint32_t along, uint32_t across) {
            addQuad(mesh, min, box.corner(along) - min, box.corner(across) - min);
            auto position = mesh.positions.end() - 4;
            for (const uint32_t corner : {first, first | along, first | across, first | along | across}) {
                *position++ = box.corner(corner);
            }
        };
        addFace(0, v, u);
        addFace(1U << axis, u, v);
    }
}

void addSheet(ModelMesh& mesh, uvec2 cells, const std::function<vec3(vec2)>& pointAt) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    const vec2 step = 0.05F / vec2(cells);
    for (uint32_t y = 0; y <= cells.y; ++y) {
        for (uint32_t x = 0; x <= cells.x; ++x) {
            const vec2 at = vec2(x, y) / vec2(cells);
            const vec2 inside = glm::clamp(at, step, 1.0F - step); // A pole has no tangent.
            const auto slope = [&](vec2 by) { return pointAt(inside + by) - pointAt(inside - by); };
            mesh.positions.push_back(pointAt(at));
            mesh.normals.push_back(glm::normalize(glm::cross(slope({step.x, 0}), slope({0, step.y}))));
            mesh.uvs.push_back(at);
            if (x < cells.x && y < cells.y) {
                const uint32_t below = first + y * (cells.x + 1) + x;
                const uint32_t above = below + cells.x + 1;
                mesh.indices.insert(mesh.indices.end(), {below, below + 1, above + 1, below, above + 1, above});
            }
        }
    }
}

void addSphere(ModelMesh& mesh, const vec3& centre, float radius, uint32_t segments) {
    addSheet(mesh, {segments, segments / 2}, [&](vec2 at) {
        // Folded so that the seam and the poles close exactly.
        const float around = 2 * std::numbers::pi_v<float> * glm::fract(at.x);
        const float ring = std::sin(std::numbers::pi_v<float> * std::min(at.y, 1 - at.y));
        return centre + radius * vec3(ring * std::sin(around), -std::cos(std::numbers::pi_v<float> * at.y),
                                      ring * std::cos(around));
    });
}

ModelMesh insideOut(ModelMesh mesh) {
    std::ranges::reverse(mesh.indices);
    for (vec3& normal : mesh.normals) {
        normal = -normal;
    }
    return mesh;
}

void addObject(Model& model, const std::string& name, ModelMesh mesh, const Material& material,
               const dmat4& worldFromMesh) {
    model.instances.push_back({name, model.meshes.size(), model.materials.size(), worldFromMesh});
    model.meshes.push_back(std::move(mesh));
    model.materials.push_back({.material = material, .name = name});
}

} // namespace aglow::assets
