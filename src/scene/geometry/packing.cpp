#include "scene/geometry/packing.h"

#include "base/failure.h"
#include "base/fingerprint.h"

#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include <cstring>

namespace aglow {
namespace scene {
namespace {

constexpr size_t maxVertices = 1U << 28U;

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

PackedMesh pack(const Mesh& mesh) {
    const size_t vertexCount = mesh.positions.count;
    const size_t indexCount = indexCountOf(mesh);
    if (std::max(vertexCount, indexCount) > maxVertices) {
        throw Failure(ErrorCode::LimitExceeded, "a mesh holds at most 268,435,456 vertices, and as many indices");
    }
    require(vertexCount != 0, "a mesh needs positions");
    require(indexCount % 3 == 0, "a mesh's indices do not make whole triangles");
    require(mesh.indices.count == 0 ||
                (mesh.indices.data != nullptr && (mesh.indices.bytesEach == 2 || mesh.indices.bytesEach == 4)),
            "a mesh's indices need data, of 2 or 4 bytes each");
    requireFits(mesh.normals, vertexCount);
    requireFits(mesh.uvs, vertexCount);
    requireFits(mesh.colors, vertexCount);
    requireFits(mesh.emissiveUvs, vertexCount);
    requireFits(mesh.tangents, vertexCount);

    PackedMesh data{.positions = positionsOf(mesh.positions)};
    const size_t extraCount = std::max(mesh.emissiveUvs.count, mesh.tangents.count);
    data.vertices.reserve(vertexCount + extraCount);
    for (size_t vertex = 0; vertex < vertexCount; ++vertex) {
        data.vertices.push_back(packVertex(mesh, vertex));
    }
    for (size_t vertex = 0; vertex < extraCount; ++vertex) {
        data.vertices.push_back(packExtraVertex(mesh, vertex));
    }

    data.indices.reserve(indexCount);
    double area = 0;
    for (size_t first = 0; first < indexCount; first += 3) {
        const std::array corners{indexAt(mesh, first), indexAt(mesh, first + 1), indexAt(mesh, first + 2)};
        const dvec3 a = data.positions[corners[0]];
        const double doubledArea =
            glm::length(glm::cross(dvec3(data.positions[corners[1]]) - a, dvec3(data.positions[corners[2]]) - a));
        if (doubledArea > 0) {
            area += doubledArea / 2;
            for (const uint32_t corner : corners) {
                data.indices.push_back(corner);
                data.fingerprint = fingerprinted(data.fingerprint, data.positions[corner]);
                data.bounds.grow(data.positions[corner]);
            }
        }
    }
    data.area = static_cast<float>(area);

    return data;
}

} // namespace scene

Result<PreparedMesh> PreparedMesh::create(const Mesh& mesh) {
    return guarded([&] {
        const auto packed = std::make_shared<scene::PackedMesh>(scene::pack(mesh));
        std::vector<bvh::Triangle> triangles(packed->indices.size() / 3);
        for (size_t i = 0; i < triangles.size(); ++i) {
            const auto corner = [&](size_t k) { return packed->positions[packed->indices[3 * i + k]]; };
            triangles[i] = {.a = corner(0), .b = corner(1), .c = corner(2)};
        }
        packed->bvh = bvh::buildBvh(triangles, bvh::BvhPreference::Small);
        return PreparedMesh(packed);
    });
}

} // namespace aglow
