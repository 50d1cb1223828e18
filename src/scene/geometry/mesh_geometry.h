#pragma once

#include "base/math.h"
#include "scene/records.h"

#include <vector>

namespace aglow::scene {

/// All that stays on the CPU of a mesh. It never changes, so tasks may share it.
///
/// Two triangles that follow each other and share an edge make a quad. A triangle's *place* is twice its quad's index,
/// plus 1 if it is the second. A lone triangle leaves that second place empty.
struct MeshGeometry {
    static constexpr uint32_t quadsPerMark = 32;

    std::vector<vec3> positions;
    std::vector<vec2> emissiveUvs{}; ///< Empty if it has no texture coordinates.
    std::vector<uvec4> quads{};      ///< Their vertices, as in bvh::Quad. Triangles without an area are left out.
    std::vector<uint32_t> marks{};   ///< The triangles before every `quadsPerMark`th quad.
    uint32_t triangleCount = 0;
    Aabb bounds{};
    float area = 0;
    uint64_t fingerprint = 0; ///< Of its triangles' corners.

    static uint32_t trianglesIn(const uvec4& quad) { return quad.z != quad.w ? 2 : 1; }
    uint32_t placeCount() const { return 2 * static_cast<uint32_t>(quads.size()); }

    /// The place of the triangle that has so many before it.
    uint32_t placeOf(uint32_t triangle) const {
        const auto mark = std::ranges::upper_bound(marks, triangle) - 1;
        auto quad = static_cast<uint32_t>(mark - marks.begin()) * quadsPerMark;
        for (triangle -= *mark; triangle >= trianglesIn(quads[quad]); ++quad) {
            triangle -= trianglesIn(quads[quad]);
        }
        return 2 * quad + triangle;
    }

    /// Calls `visit(place)` for each triangle, in order.
    template <typename Visit>
    void forEachTriangle(const Visit& visit) const {
        for (uint32_t place = 0; place < placeCount(); ++place) {
            if (place % 2 < trianglesIn(quads[place / 2])) {
                visit(place);
            }
        }
    }

    uvec3 cornersAt(uint32_t place) const {
        const uvec4& quad = quads[place / 2];
        return place % 2 == 0 ? uvec3(quad) : uvec3(quad.z, quad.w, quad.x);
    }

    /// Its `indices` is that place.
    Triangle triangleAt(uint32_t place, const dmat4& transform = dmat4(1), uint32_t instance = NO_INSTANCE) const {
        const uvec3 corners = cornersAt(place);
        const auto at = [&](uint32_t vertex) { return vec3(transformPoint(transform, positions[vertex])); };
        return {at(corners.x), place, at(corners.y), instance, at(corners.z), 0};
    }
};

} // namespace aglow::scene
