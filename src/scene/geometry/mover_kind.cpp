#include "scene/geometry/mover_kind.h"

namespace aglow::scene {
namespace {

// A mover has a length, a width and a thickness, in falling order. Looser limits make more movers walls, which costs
// rays. Stricter ones let light leak past more of those that close something.
constexpr float maxSheetThickness = 0.25F; // Over its width. A door with handles has 0.15, and a person 0.5.
constexpr float minSheetWidth = 0.125F;    // Over its length. Anything narrower is a pole.
constexpr float minSheetCoverage = 0.7F;   // A disc of one face has 0.79, and a person with spread arms 0.4.
constexpr double minRoomWidth = 0.5;       // In mean free paths. A cubic room is 1.5 of its own wide.

vec3 doubledAreaNormal(const Triangle& triangle) {
    return glm::cross(triangle.b - triangle.a, triangle.c - triangle.a);
}

// `axes` are orthonormal.
MeshShape shapeAlong(const glm::mat3& axes, const MeshGeometry& mesh) {
    Aabb box;
    dvec3 projected(0);
    mesh.forEachTriangle([&](uint32_t place) {
        const Triangle triangle = mesh.triangleAt(place);
        for (const vec3& corner : {triangle.a, triangle.b, triangle.c}) {
            box.grow(corner * axes);
        }
        projected += 0.5F * glm::abs(doubledAreaNormal(triangle) * axes);
    });
    const vec3 size = box.size();
    const vec3 faces(size.y * size.z, size.z * size.x, size.x * size.y);
    return {{axes[0] * size.x, axes[1] * size.y, axes[2] * size.z}, vec3(projected) / glm::max(faces, 1e-30F)};
}

// The normal and the shortest edge of the largest triangle, which in a sheet lies in its face and along its rim.
glm::mat3 axesOfLargestTriangle(const MeshGeometry& mesh) {
    glm::dmat3 axes(1);
    double maxArea = 0;
    mesh.forEachTriangle([&](uint32_t place) {
        const Triangle triangle = mesh.triangleAt(place);
        const dvec3 normal = doubledAreaNormal(triangle);
        if (const double area = glm::length(normal); area > maxArea) {
            const std::array<dvec3, 3> edges{triangle.b - triangle.a, triangle.c - triangle.b, triangle.a - triangle.c};
            const dvec3 rim =
                glm::normalize(std::ranges::min(edges, {}, [](const dvec3& edge) { return glm::length(edge); }));
            axes = {rim, glm::cross(normal / area, rim), normal / area};
            maxArea = area;
        }
    });
    return axes;
}

float halfAreaOf(const MeshShape& shape) {
    const vec3 size(glm::length(shape.edges[0]), glm::length(shape.edges[1]), glm::length(shape.edges[2]));
    return Aabb{vec3(0), size}.halfArea();
}

} // namespace

// A door may have been modelled ajar, so the mesh's own axes do not always give the tighter box.
MeshShape measureShape(const MeshGeometry& mesh) {
    if (mesh.triangleCount == 0) {
        return {};
    }
    const MeshShape aligned = shapeAlong(glm::mat3(1), mesh);
    const MeshShape turned = shapeAlong(axesOfLargestTriangle(mesh), mesh);
    return halfAreaOf(turned) < halfAreaOf(aligned) ? turned : aligned;
}

bool actsAsWall(const MeshShape& shape, const Transform& worldFromMesh, double freePath) {
    const glm::mat3 edges =
        glm::mat3(toGlm(worldFromMesh.x), toGlm(worldFromMesh.y), toGlm(worldFromMesh.z)) * shape.edges;
    const vec3 size(glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2]));
    const int thinnest = longestAxis(-size);
    const float first = size[(thinnest + 1) % 3];
    const float second = size[(thinnest + 2) % 3];
    const float width = std::min(first, second);
    const bool isSheet = size[thinnest] < maxSheetThickness * width &&
                         width > minSheetWidth * std::max(first, second) && shape.coverage[thinnest] > minSheetCoverage;
    return isSheet || width > minRoomWidth * freePath;
}

} // namespace aglow::scene
