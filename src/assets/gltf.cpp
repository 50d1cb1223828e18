// glTF's container and node tree.
#include "assets/files.h"
#include "assets/gltf_materials.h"
#include "assets/gltf_mesh.h"
#include "assets/loaders.h"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <map>
#include <set>

namespace aglow::assets {
namespace {

bool isRegularFile(const std::string& path, void* /*user*/) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

// Images stay encoded: only those that a material uses are decoded, later and in parallel.
bool keepEncoded(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/, int /*width*/,
                 int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView < 0) {
        image->image.assign(bytes, bytes + size);
    }
    return true;
}

tinygltf::Model parse(const std::filesystem::path& path) {
    const std::string bytes = readFile(path);
    const auto size = static_cast<unsigned>(bytes.size());
    const std::string folder = std::filesystem::absolute(path).parent_path().string();
    tinygltf::TinyGLTF parser;
    parser.SetImageLoader(keepEncoded, nullptr);
    parser.SetFsCallbacks({isRegularFile, tinygltf::ExpandFilePath, tinygltf::ReadWholeFile, nullptr, nullptr});

    tinygltf::Model gltf;
    std::string error;
    std::string warning;
    const bool parsed =
        bytes.starts_with("glTF")
            ? parser.LoadBinaryFromMemory(&gltf, &error, &warning, reinterpret_cast<const unsigned char*>(bytes.data()),
                                          size, folder)
            : parser.LoadASCIIFromString(&gltf, &error, &warning, bytes.data(), size, folder);
    // Before the parser's own complaint, which an extension that it does not know may well cause.
    const std::set<std::string> understood{"KHR_lights_punctual", "KHR_materials_emissive_strength",
                                           "KHR_materials_transmission", "KHR_mesh_quantization",
                                           "KHR_texture_transform"};
    for (const std::string& extension : gltf.extensionsRequired) {
        if (!understood.contains(extension)) {
            throw std::runtime_error(fmt::format("it requires {}, which Aglow does not read", extension));
        }
    }
    if (!parsed) {
        throw std::runtime_error("it is damaged or not glTF 2.0: " + error.substr(0, error.find('\n')));
    }
    return gltf;
}

dmat4 parentFromNode(const tinygltf::Node& node) {
    if (node.matrix.size() == 16) {
        return glm::make_mat4(node.matrix.data());
    }
    dmat4 transform(1);
    if (node.translation.size() == 3) {
        transform = glm::translate(transform, glm::make_vec3(node.translation.data()));
    }
    if (const std::vector<double>& q = node.rotation; q.size() == 4) {
        transform *= glm::mat4_cast(glm::normalize(glm::dquat(q[3], q[0], q[1], q[2])));
    }
    return node.scale.size() == 3 ? glm::scale(transform, glm::make_vec3(node.scale.data())) : transform;
}

Light lightOf(const tinygltf::Light& source, const dmat4& worldFromNode) {
    const dvec3 color = source.color.size() == 3 ? glm::make_vec3(source.color.data()) : dvec3(1);
    Light light{.intensity = toRgb(color * source.intensity),
                .position = toPosition(worldFromNode[3]),
                .direction = toVec3(-worldFromNode[2]),
                .range = static_cast<float>(source.range),
                .innerConeRadians =
                    static_cast<float>(std::min(source.spot.innerConeAngle, source.spot.outerConeAngle)),
                .outerConeRadians = static_cast<float>(source.spot.outerConeAngle)};
    if (source.type != "point") {
        light.kind = source.type == "spot" ? LightKind::Spot : LightKind::Directional;
    }
    return light;
}

class NodeReader {
public:
    NodeReader(const tinygltf::Model& gltf, Model& model) : gltf_(gltf), model_(model) {}

    void readAll() {
        std::vector<std::pair<int, dmat4>> waiting;
        const auto await = [&](const std::vector<int>& nodes, const dmat4& worldFromParent) {
            std::for_each(nodes.rbegin(), nodes.rend(), [&](int node) { waiting.emplace_back(node, worldFromParent); });
        };
        std::set<int> visited;
        for (await(roots(), dmat4(1)); !waiting.empty();) {
            const auto [index, worldFromParent] = waiting.back();
            waiting.pop_back();
            const tinygltf::Node& node = itemOf(gltf_.nodes, index, "node");
            if (!visited.insert(index).second) {
                throw std::runtime_error(fmt::format("node {} is in a cycle, or has two parents", index));
            }
            const dmat4 worldFromNode = worldFromParent * parentFromNode(node);
            read(node, worldFromNode);
            await(node.children, worldFromNode);
        }
    }

private:
    std::vector<int> roots() const {
        if (!gltf_.scenes.empty()) {
            return itemOf(gltf_.scenes, std::max(gltf_.defaultScene, 0), "scene").nodes;
        }
        std::set<int> children;
        for (const tinygltf::Node& node : gltf_.nodes) {
            children.insert(node.children.begin(), node.children.end());
        }
        std::vector<int> orphans;
        for (int node = 0; node < std::ssize(gltf_.nodes); ++node) {
            if (!children.contains(node)) {
                orphans.push_back(node);
            }
        }
        return orphans;
    }

    void read(const tinygltf::Node& node, const dmat4& worldFromNode) {
        if (node.mesh >= 0) {
            for (const tinygltf::Primitive& primitive : itemOf(gltf_.meshes, node.mesh, "mesh").primitives) {
                const size_t material = primitive.material >= 0 ? primitive.material : gltf_.materials.size();
                model_.instances.push_back({node.name, meshOf(primitive), material, worldFromNode});
            }
        }
        if (const tinygltf::Value& light = extensionMember(node.extensions, "KHR_lights_punctual", "light");
            light.IsInt()) {
            model_.lights.push_back(lightOf(itemOf(gltf_.lights, light.GetNumberAsInt(), "light"), worldFromNode));
        }
        if (node.camera >= 0) {
            read(itemOf(gltf_.cameras, node.camera, "camera"), node.name, worldFromNode);
        }
    }

    void read(const tinygltf::Camera& camera, const std::string& name, const dmat4& worldFromNode) {
        const double degrees = glm::degrees(camera.perspective.yfov);
        if (camera.type != "perspective" || !(degrees > 0 && degrees < 180) ||
            !isInvertible(toTransform(worldFromNode))) {
            model_.warnings.push_back(fmt::format("camera \"{}\" is left out: it is not a perspective view", name));
            return;
        }
        const dvec3 eye = worldFromNode[3];
        model_.cameras.push_back(
            {name, {eye, eye - glm::normalize(dvec3(worldFromNode[2])), worldFromNode[1], degrees}});
    }

    size_t meshOf(const tinygltf::Primitive& primitive) {
        const auto [entry, isNew] = meshes_.try_emplace(&primitive, model_.meshes.size());
        if (isNew) {
            const int uvSet =
                primitive.material >= 0 ? uvSetOf(itemOf(gltf_.materials, primitive.material, "material")) : 0;
            model_.meshes.push_back(readPrimitive(gltf_, primitive, uvSet));
        }
        return entry->second;
    }

    const tinygltf::Model& gltf_;
    Model& model_;
    std::map<const tinygltf::Primitive*, size_t> meshes_;
};

} // namespace

Model loadGltf(const std::filesystem::path& path) {
    const tinygltf::Model gltf = parse(path);
    Model model;
    readMaterials(gltf, model);
    NodeReader(gltf, model).readAll();
    return model;
}

} // namespace aglow::assets
