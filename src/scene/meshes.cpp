#include "scene/meshes.h"

#include "scene/fingerprint.h"

#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>

#include <cstring>

namespace aglow::scene {
namespace {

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

Vertex packVertex(const Mesh& mesh, size_t vertex) {
    const vec3 normal = valueOr(mesh.normals, vertex, vec3(0));
    const float length = glm::length(normal);
    const vec4 color = glm::clamp(valueOr(mesh.colors, vertex, vec4(1)), 0.0F, 1.0F);
    return {.uv = valueOr(mesh.uvs, vertex, vec2(0)),
            .normal = length > 0 ? glm::packSnorm3x10_1x2(vec4(normal / length, 0)) : 0,
            .color = glm::packUnorm4x8(vec4(glm::sqrt(vec3(color)), color.a))};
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

MeshData Meshes::copy(const Mesh& mesh) {
    const size_t vertexCount = mesh.positions.count;
    const size_t indexCount = mesh.indices.count != 0 ? mesh.indices.count : vertexCount;
    require(vertexCount != 0, "a mesh needs positions");
    require(indexCount % 3 == 0, "a mesh's indices do not make whole triangles");
    require(mesh.indices.count == 0 ||
                (mesh.indices.data != nullptr && (mesh.indices.bytesEach == 2 || mesh.indices.bytesEach == 4)),
            "a mesh's indices need data, of 2 or 4 bytes each");
    requireFits(mesh.positions, vertexCount);
    requireFits(mesh.normals, vertexCount);
    requireFits(mesh.uvs, vertexCount);
    requireFits(mesh.colors, vertexCount);
    vertices.requireRoom(vertexCount);
    indices.requireRoom(indexCount);

    MeshData data;
    data.positions.resize(vertexCount);
    for (size_t vertex = 0; vertex < vertexCount; ++vertex) {
        data.positions[vertex] = read<vec3>(mesh.positions.data, vertex * mesh.positions.stride);
        if (!isPlace(data.positions[vertex])) {
            throw Failure(ErrorCode::InvalidArgument, "vertex " + std::to_string(vertex) + " is NaN or beyond 1e12");
        }
    }

    std::vector<uint32_t> kept;
    kept.reserve(indexCount);
    double area = 0;
    for (size_t first = 0; first < indexCount; first += 3) {
        const std::array corners{indexAt(mesh, first), indexAt(mesh, first + 1), indexAt(mesh, first + 2)};
        const dvec3 a = data.positions[corners[0]];
        const double doubledArea =
            glm::length(glm::cross(dvec3(data.positions[corners[1]]) - a, dvec3(data.positions[corners[2]]) - a));
        if (doubledArea > 0) {
            area += doubledArea / 2;
            for (const uint32_t corner : corners) {
                kept.push_back(corner);
                data.fingerprint = fingerprinted(data.fingerprint, data.positions[corner]);
                data.bounds.grow(data.positions[corner]);
            }
        }
    }
    data.area = static_cast<float>(area);

    try {
        data.vertices = vertices.add(vertexCount);
        data.indices = indices.add(kept.size());
    } catch (...) {
        release(data);
        throw;
    }
    const std::span<Vertex> packed = vertices.edit(data.vertices);
    for (size_t vertex = 0; vertex < vertexCount; ++vertex) {
        packed[vertex] = packVertex(mesh, vertex);
    }
    std::ranges::transform(kept, indices.edit(data.indices).begin(),
                           [&](uint32_t index) { return data.vertices.first + index; });
    return data;
}

void Meshes::release(MeshData& mesh) {
    vertices.release(mesh.vertices);
    indices.release(mesh.indices);
}

Triangle Meshes::triangle(const MeshData& mesh, uint32_t i, const dmat4& transform, uint32_t instance) const {
    const uint32_t firstIndex = mesh.indices.first + 3 * i;
    const auto corner = [&](uint32_t k) {
        return vec3(transformPoint(transform, mesh.positions[indices.items()[firstIndex + k] - mesh.vertices.first]));
    };
    return {corner(0), firstIndex, corner(1), instance, corner(2), 0};
}

} // namespace aglow::scene
