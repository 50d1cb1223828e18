#include "assets/gltf_mesh.h"

#include "assets/gltf_accessors.h"

#include <draco/compression/decode.h>

#include <numeric>

namespace aglow::assets {
namespace {

const tinygltf::Value& dracoMember(const tinygltf::Primitive& primitive, std::string_view member) {
    return extensionMember(primitive.extensions, "KHR_draco_mesh_compression", member);
}

// A damaged file may give a negative or a NaN. That becomes an index past any list, which is refused later.
uint32_t indexFrom(double number) {
    return number >= 0 && number < UINT32_MAX ? static_cast<uint32_t>(number) : UINT32_MAX;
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

PrimitiveReader::PrimitiveReader(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive)
    : gltf_(gltf), primitive_(primitive) {
    if (const tinygltf::Value& view = dracoMember(primitive, "bufferView"); view.IsInt()) {
        const std::string_view bytes = bytesOfView(gltf, view.GetNumberAsInt());
        draco::DecoderBuffer buffer;
        buffer.Init(bytes.data(), bytes.size());
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok()) {
            throw std::runtime_error("a Draco mesh is damaged: " + decoded.status().error_msg_string());
        }
        draco_ = std::move(decoded).value();
    }
}

template <typename Vector>
std::vector<Vector> PrimitiveReader::attribute(const std::string& name) const {
    const auto accessor = primitive_.attributes.find(name);
    const tinygltf::Value& packed = dracoMember(primitive_, "attributes");
    if (accessor == primitive_.attributes.end()) {
        return {};
    }
    if (!draco_ || !packed.Has(name)) {
        return readAccessor<Vector>(gltf_, accessor->second);
    }
    const draco::PointAttribute* source = draco_->GetAttributeByUniqueId(indexIn(packed.Get(name)));
    if (source == nullptr) {
        throw std::runtime_error("a Draco mesh lacks its " + name);
    }
    // The glTF accessor, and not the Draco data, says whether integers are normalised.
    const tinygltf::Accessor& described = itemOf(gltf_.accessors, accessor->second, "accessor");
    const bool isSigned = source->data_type() == draco::DT_INT8 || source->data_type() == draco::DT_INT16;
    const int bits = 8 * draco::DataTypeLength(source->data_type()) - (isSigned ? 1 : 0);
    const bool scales = described.normalized && !source->normalized() && bits <= 16;
    std::vector<Vector> values(draco_->num_points(), Vector(1));
    const auto components = static_cast<int8_t>(std::min<int>(source->num_components(), Vector::length()));
    for (draco::PointIndex point(0); point < draco_->num_points(); ++point) {
        Vector& value = values[point.value()];
        source->ConvertValue(source->mapped_index(point), components, &value[0]);
        for (int i = 0; scales && i < components; ++i) {
            value[i] /= static_cast<float>((1 << bits) - 1);
        }
    }
    return values;
}

std::vector<uint32_t> PrimitiveReader::indices(size_t vertexCount) const {
    std::vector<uint32_t> all;
    if (draco_) {
        for (draco::FaceIndex face(0); face < draco_->num_faces(); ++face) {
            std::ranges::transform(draco_->face(face), std::back_inserter(all), &draco::PointIndex::value);
        }
        return all;
    }
    if (primitive_.indices >= 0 && vertexCount != 0) {
        readElements(gltf_, primitive_.indices, [&](size_t element, std::span<const double> numbers) {
            (element < all.size() ? all[element] : all.emplace_back()) = indexFrom(numbers[0]);
        });
    } else {
        all.resize(vertexCount);
        std::iota(all.begin(), all.end(), 0);
    }
    return triangleList(std::move(all), primitive_.mode);
}

ModelMesh PrimitiveReader::mesh(const UvSets& sets) const {
    const auto uvs = [&](int set) { return attribute<vec2>(fmt::format("TEXCOORD_{}", set)); };
    ModelMesh mesh{.positions = attribute<vec3>("POSITION"),
                   .normals = attribute<vec3>("NORMAL"),
                   .uvs = uvs(sets.albedo),
                   .colors = attribute<vec4>("COLOR_0"),
                   .emissiveUvs = sets.emissive != sets.albedo ? uvs(sets.emissive) : std::vector<vec2>()};
    if (sets.needsTangents && !mesh.normals.empty()) { // Without normals, glTF says to ignore them.
        mesh.tangents = attribute<vec4>("TANGENT");
    }
    mesh.indices = indices(mesh.positions.size());
    for (const size_t count :
         {mesh.normals.size(), mesh.uvs.size(), mesh.colors.size(), mesh.emissiveUvs.size(), mesh.tangents.size()}) {
        if (count != 0 && count != mesh.positions.size() && !mesh.positions.empty()) {
            throw std::runtime_error("a mesh's attributes differ in length");
        }
    }
    return mesh;
}

std::vector<Shape::Target> PrimitiveReader::targets() const {
    std::vector<Shape::Target> all;
    for (const std::map<std::string, int>& target : primitive_.targets) {
        const auto steps = [&](const char* name) {
            return target.contains(name) ? readAccessor<vec3>(gltf_, target.at(name)) : std::vector<vec3>();
        };
        all.push_back({steps("POSITION"), steps("NORMAL")});
    }
    return all;
}

std::vector<Shape::Influence> PrimitiveReader::influences() const {
    std::vector<Shape::Influence> all;
    for (int set = 0; primitive_.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
        const std::vector<vec4> joints = attribute<vec4>(fmt::format("JOINTS_{}", set));
        const std::vector<vec4> weights = attribute<vec4>(fmt::format("WEIGHTS_{}", set));
        for (uint32_t vertex = 0; vertex < std::min(joints.size(), weights.size()); ++vertex) {
            for (int i = 0; i < 4; ++i) {
                if (weights[vertex][i] > 0) {
                    all.push_back({vertex, indexFrom(joints[vertex][i]), weights[vertex][i]});
                }
            }
        }
    }
    return all;
}

} // namespace aglow::assets
