#include "scene/geometry/packing.h"

#include "base/failure.h"
#include "base/fingerprint.h"
#include "base/workers.h"

#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include <cstring>

namespace aglow {
namespace scene {
namespace {

constexpr size_t maxVertices = 1U << 28U;
constexpr size_t verticesPerTask = 32768;

template <typename T>
T read(const void* first, size_t byteOffset) {
    T value{};
    std::memcpy(&value, static_cast<const std::byte*>(first) + byteOffset, sizeof(T));
    return value;
}

template <size_t Floats, typename Vector = glm::vec<Floats, float>>
Vector valueOr(const Attribute<Floats>& attribute, size_t vertex, const Vector& fallback) {
    if (attribute.count == 0) {
        return fallback;
    }
    const auto value = read<Vector>(attribute.data, vertex * attribute.stride);
    return std::isfinite(glm::dot(value, value)) ? value : fallback;
}

template <size_t Floats>
void requireFits(const Attribute<Floats>& attribute, size_t vertexCount) {
    require(attribute.count == 0 || attribute.count == vertexCount, "a mesh's attributes differ in length");
    require(attribute.count == 0 || (attribute.data != nullptr && attribute.stride >= Floats * sizeof(float)),
            "a mesh's attribute has no data, or a stride smaller than itself");
}

uint32_t packDirection(const vec3& direction) {
    const float length = glm::length(direction);
    return length > 0 ? glm::packSnorm3x10_1x2(vec4(direction / length, 0)) : 0;
}

Vertex packExtraVertex(const Mesh& mesh, size_t vertex) {
    const vec4 tangent = valueOr(mesh.tangents, vertex, vec4(0));
    return {.uv = valueOr(mesh.emissiveUvs.count != 0 ? mesh.emissiveUvs : mesh.uvs, vertex, vec2(0)),
            .normal = packDirection(tangent),
            .color = tangent.w < 0 ? 1U : 0U};
}

Vertex packVertex(const Mesh& mesh, size_t vertex) {
    const vec4 color = glm::clamp(valueOr(mesh.colors, vertex, vec4(1)), 0.0F, 1.0F);
    const float alpha = std::ceil(255 * color.a - 1e-3F) / 255; // Rounded up, so that it stays solid at the cutoff.
    return {.uv = valueOr(mesh.uvs, vertex, vec2(0)),
            .normal = packDirection(valueOr(mesh.normals, vertex, vec3(0))),
            .color = glm::packUnorm4x8(vec4(glm::sqrt(vec3(color)), alpha))};
}

uint32_t indexAt(const Mesh& mesh, size_t i) {
    if (mesh.indices.count == 0) {
        return static_cast<uint32_t>(i);
    }
    const size_t offset = i * mesh.indices.bytesEach;
    const uint32_t index = mesh.indices.bytesEach == sizeof(uint16_t) ? read<uint16_t>(mesh.indices.data, offset)
                                                                      : read<uint32_t>(mesh.indices.data, offset);
    if (index >= mesh.positions.count) {
        throw Failure(ErrorCode::InvalidArgument, "index " + std::to_string(index) + " is past the mesh's " +
                                                      std::to_string(mesh.positions.count) + " vertices");
    }
    return index;
}

// Leaves the mesh only the vertices from its base vertex to the last one that it names.
void applyBaseVertex(Mesh& mesh, size_t base) {
    require(mesh.indices.count != 0, "a mesh with a base vertex needs indices");
    require(base < mesh.positions.count, "a mesh's base vertex is past its vertices");
    mesh.positions.count -= base;
    size_t count = 0;
    for (size_t i = 0; i < mesh.indices.count; ++i) {
        count = std::max<size_t>(count, indexAt(mesh, i) + 1);
    }
    const auto trim = [&](auto&... attributes) {
        ((attributes.data = attributes.count != 0
                                ? static_cast<const std::byte*>(attributes.data) + base * attributes.stride
                                : nullptr,
          attributes.count = attributes.count != 0 ? count : 0),
         ...);
    };
    trim(mesh.positions, mesh.normals, mesh.uvs, mesh.colors, mesh.emissiveUvs, mesh.tangents);
}

// Makes a lone triangle the quad of itself and `next`, if the two share an edge and are wound alike.
bool join(uvec4& quad, const std::array<uint32_t, 3>& next) {
    const std::array<uint32_t, 5> own{quad.x, quad.y, quad.z, quad.x, quad.y};
    for (size_t i = 0; i < 3; ++i) {
        for (size_t j = 0; j < 3; ++j) {
            if (next[j] == own[i] && next[(j + 1) % 3] == own[i + 2]) {
                quad = {own[i], own[i + 1], own[i + 2], next[(j + 2) % 3]};
                return true;
            }
        }
    }
    return false;
}

void addTriangle(MeshGeometry& geometry, const std::array<uint32_t, 3>& corners) {
    std::vector<uvec4>& quads = geometry.quads;
    if (quads.empty() || MeshGeometry::trianglesIn(quads.back()) == 2 || !join(quads.back(), corners)) {
        if (quads.size() % MeshGeometry::quadsPerMark == 0) {
            geometry.marks.push_back(geometry.triangleCount);
        }
        quads.emplace_back(corners[0], corners[1], corners[2], corners[2]);
    }
    ++geometry.triangleCount;
}

MeshGeometry geometryOf(const Mesh& mesh) {
    MeshGeometry geometry{.positions = positionsOf(mesh.positions)};
    const std::vector<vec3>& positions = geometry.positions;
    const size_t indexCount = indexCountOf(mesh);
    geometry.quads.reserve(indexCount / 6);
    double area = 0;
    for (size_t first = 0; first < indexCount; first += 3) {
        const std::array corners{indexAt(mesh, first), indexAt(mesh, first + 1), indexAt(mesh, first + 2)};
        const dvec3 a = positions[corners[0]];
        const double doubledArea =
            glm::length(glm::cross(dvec3(positions[corners[1]]) - a, dvec3(positions[corners[2]]) - a));
        if (doubledArea > 0) {
            area += doubledArea / 2;
            addTriangle(geometry, corners);
            for (const uint32_t corner : corners) {
                geometry.fingerprint = fingerprinted(geometry.fingerprint, positions[corner]);
                geometry.bounds.grow(positions[corner]);
            }
        }
    }
    geometry.area = static_cast<float>(area);
    geometry.quads.shrink_to_fit();
    return geometry;
}

void requireValid(const Mesh& mesh) {
    const size_t vertexCount = mesh.positions.count;
    if (std::max(vertexCount, indexCountOf(mesh)) > maxVertices) {
        throw Failure(ErrorCode::LimitExceeded, "a mesh holds at most 268,435,456 vertices, and as many indices");
    }
    require(vertexCount != 0, "a mesh needs positions");
    require(indexCountOf(mesh) % 3 == 0, "a mesh's indices do not make whole triangles");
    require(mesh.indices.count == 0 ||
                (mesh.indices.data != nullptr && (mesh.indices.bytesEach == 2 || mesh.indices.bytesEach == 4)),
            "a mesh's indices need data, of 2 or 4 bytes each");
    const auto requireAllFit = [&](const auto&... attributes) { (requireFits(attributes, vertexCount), ...); };
    requireAllFit(mesh.positions, mesh.normals, mesh.uvs, mesh.colors, mesh.emissiveUvs, mesh.tangents);
}

} // namespace

std::vector<vec3> positionsOf(const Attribute<3>& attribute) {
    requireFits(attribute, attribute.count);
    std::vector<vec3> positions(attribute.count);
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        positions[vertex] = read<vec3>(attribute.data, vertex * attribute.stride);
        if (!isPosition(positions[vertex])) {
            throw Failure(ErrorCode::InvalidArgument, "vertex " + std::to_string(vertex) + " is NaN or beyond 1e12");
        }
    }
    return positions;
}

std::vector<vec3> normalsOf(const Attribute<3>& attribute, size_t vertexCount) {
    requireFits(attribute, vertexCount);
    std::vector<vec3> normals(attribute.count);
    for (size_t vertex = 0; vertex < normals.size(); ++vertex) {
        normals[vertex] = valueOr(attribute, vertex, vec3(0));
    }
    return normals;
}

PackedMesh pack(Mesh mesh, const Workers& workers) {
    requireValid(mesh);
    if (mesh.baseVertex) {
        applyBaseVertex(mesh, *mesh.baseVertex);
    }
    const size_t count = mesh.positions.count;
    const bool hasExtras = mesh.emissiveUvs.count + mesh.tangents.count != 0;
    const auto geometry = std::make_shared<MeshGeometry>();
    std::vector<Vertex> vertices(hasExtras ? 2 * count : count);
    std::vector<vec2> emissiveUvs(std::max(mesh.uvs.count, mesh.emissiveUvs.count));
    const auto packVertices = [&](size_t first, size_t end) {
        for (size_t vertex = first; vertex < end; ++vertex) {
            vertices[vertex] = packVertex(mesh, vertex);
            if (hasExtras) {
                vertices[count + vertex] = packExtraVertex(mesh, vertex);
            }
            if (!emissiveUvs.empty()) {
                emissiveUvs[vertex] = vertices[hasExtras ? count + vertex : vertex].uv;
            }
        }
    };
    // The first task has the triangles besides, which must be taken in order.
    workers.forEach(1 + count / verticesPerTask, [&](size_t task) {
        if (task == 0) {
            *geometry = geometryOf(mesh);
            packVertices(count - count % verticesPerTask, count);
        } else {
            packVertices((task - 1) * verticesPerTask, task * verticesPerTask);
        }
    });
    geometry->emissiveUvs = std::move(emissiveUvs);
    return {geometry, std::move(vertices)};
}

} // namespace scene

Result<PreparedMesh> PreparedMesh::create(const Mesh& mesh) {
    return guarded([&] {
        const auto packed = std::make_shared<scene::PackedMesh>(scene::pack(mesh, Workers::none()));
        packed->blas = scene::buildBlas({{packed->geometry}}, bvh::BvhPreference::Small, Workers::none());
        return PreparedMesh(packed);
    });
}

} // namespace aglow
