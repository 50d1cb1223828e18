#include "assets/gltf_mesh.h"

#include <cstring>
#include <numeric>

namespace aglow::assets {
namespace {

constexpr size_t mostElements = 1U << 28U;

template <typename Stored>
double readAs(const char* bytes, bool normalised) {
    Stored value{};
    std::memcpy(&value, bytes, sizeof(value));
    const auto number = static_cast<double>(value);
    return normalised ? std::max(number / std::numeric_limits<Stored>::max(), -1.0) : number;
}

// Numbers in a buffer view, checked against its length.
class Elements {
public:
    Elements(const tinygltf::Model& gltf, int view, size_t offset, size_t count, int componentType, int components)
        : type_(componentType), componentBytes_(tinygltf::GetComponentSizeInBytes(componentType)),
          stride_(itemOf(gltf.bufferViews, view, "buffer view").byteStride), bytes_(bytesOfView(gltf, view)) {
        const size_t elementBytes = componentBytes_ * components;
        stride_ = stride_ != 0 ? stride_ : elementBytes;
        if (componentBytes_ > sizeof(float) || count > mostElements || offset > bytes_.size() ||
            (count != 0 && (count - 1) * stride_ + elementBytes > bytes_.size() - offset)) {
            throw std::runtime_error(fmt::format("an accessor does not fit buffer view {}", view));
        }
        bytes_.remove_prefix(offset);
    }

    double at(size_t element, int component, bool normalised) const {
        const char* bytes = &bytes_[element * stride_ + component * componentBytes_];
        switch (type_) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return readAs<int8_t>(bytes, normalised);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return readAs<uint8_t>(bytes, normalised);
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return readAs<int16_t>(bytes, normalised);
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return readAs<uint16_t>(bytes, normalised);
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return readAs<float>(bytes, false);
        default:
            return readAs<uint32_t>(bytes, false);
        }
    }

private:
    int type_;
    size_t componentBytes_;
    size_t stride_;
    std::string_view bytes_;
};

// Components that the accessor lacks are 1, as a colour's alpha is.
template <typename Vector>
std::vector<Vector> readAccessor(const tinygltf::Model& gltf, int index) {
    const tinygltf::Accessor& accessor = itemOf(gltf.accessors, index, "accessor");
    const int components = tinygltf::GetNumComponentsInType(accessor.type);
    const auto elementOf = [&](const Elements& elements, size_t i) {
        glm::vec<Vector::length(), double> element(1);
        for (int component = 0; component < std::min(components, Vector::length()); ++component) {
            element[component] = elements.at(i, component, accessor.normalized);
        }
        return Vector(element);
    };

    std::vector<Vector> values;
    if (accessor.bufferView >= 0) {
        const Elements dense(gltf, accessor.bufferView, accessor.byteOffset, accessor.count, accessor.componentType,
                             components);
        values.reserve(accessor.count);
        for (size_t i = 0; i < accessor.count; ++i) {
            values.push_back(elementOf(dense, i));
        }
    } else if (accessor.count <= mostElements) {
        values.resize(accessor.count, Vector(0));
    }
    if (const auto& sparse = accessor.sparse; sparse.isSparse) {
        const auto count = static_cast<size_t>(sparse.count);
        const Elements places(gltf, sparse.indices.bufferView, sparse.indices.byteOffset, count,
                              sparse.indices.componentType, 1);
        const Elements replacements(gltf, sparse.values.bufferView, sparse.values.byteOffset, count,
                                    accessor.componentType, components);
        for (size_t i = 0; i < count; ++i) {
            const double place = places.at(i, 0, false);
            if (!(place >= 0 && place < static_cast<double>(values.size()))) {
                throw std::runtime_error(fmt::format("sparse accessor {} has an index past its end", index));
            }
            values[static_cast<size_t>(place)] = elementOf(replacements, i);
        }
    }
    return values;
}

template <typename Vector>
std::vector<Vector> readAttribute(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive,
                                  const std::string& name) {
    const auto found = primitive.attributes.find(name);
    return found != primitive.attributes.end() ? readAccessor<Vector>(gltf, found->second) : std::vector<Vector>();
}

std::vector<uint32_t> triangleList(std::vector<uint32_t> indices, int mode) {
    if (mode == TINYGLTF_MODE_TRIANGLES) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    std::vector<uint32_t> list;
    for (size_t i = 0; i + 2 < indices.size(); ++i) {
        if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
            list.insert(list.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
        } else if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
            list.insert(list.end(), {indices[i + 1], indices[i + 2], indices[0]});
        }
    }
    return list;
}

} // namespace

std::string_view bytesOfView(const tinygltf::Model& gltf, int bufferView) {
    const tinygltf::BufferView& view = itemOf(gltf.bufferViews, bufferView, "buffer view");
    const std::vector<unsigned char>& buffer = itemOf(gltf.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
        throw std::runtime_error(fmt::format("buffer view {} reaches past its buffer", bufferView));
    }
    return {reinterpret_cast<const char*>(buffer.data()) + view.byteOffset, view.byteLength};
}

ModelMesh readPrimitive(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive, int uvSet) {
    ModelMesh mesh{.positions = readAttribute<vec3>(gltf, primitive, "POSITION"),
                   .normals = readAttribute<vec3>(gltf, primitive, "NORMAL"),
                   .uvs = readAttribute<vec2>(gltf, primitive, fmt::format("TEXCOORD_{}", uvSet)),
                   .colors = readAttribute<vec4>(gltf, primitive, "COLOR_0")};
    std::vector<uint32_t> indices;
    if (primitive.indices >= 0 && !mesh.positions.empty()) {
        for (const auto index : readAccessor<glm::vec<1, uint32_t>>(gltf, primitive.indices)) {
            indices.push_back(index.x);
        }
    } else {
        indices.resize(mesh.positions.size());
        std::iota(indices.begin(), indices.end(), 0);
    }
    mesh.indices = triangleList(std::move(indices), primitive.mode);
    return mesh;
}

} // namespace aglow::assets
