// What follows any loader: checks, names, decoded textures, and the first pose.
#include "assets/files.h"
#include "assets/fixtures.h"
#include "assets/lambert.h"
#include "assets/loaders.h"
#include "assets/outlines.h"
#include "assets/textures.h"

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>
#include <nlohmann/json.hpp>

#include <map>

namespace aglow::assets {
namespace {

Model loadSource(const std::string& fileOrName, MaterialModel materialModel) {
    const std::map<std::string, Model (*)()> builtIn{
        {"cornell", buildCornellBox}, {"atrium", buildAtrium}, {"lobby", buildLobby}};
    if (builtIn.contains(fileOrName)) {
        Model model = builtIn.at(fileOrName)();
        model.materialModel = materialModel;
        return model;
    }
    const std::map<std::string, decltype(&loadGltf)> loaders{
        {".gltf", loadGltf}, {".glb", loadGltf}, {".obj", loadObj}, {".fbx", loadFbx}, {".ply", loadPly}};
    const auto loader = loaders.find(lowerCaseExtension(fileOrName));
    if (loader == loaders.end()) {
        throw std::runtime_error(
            "a scene is a .gltf, .glb, .obj, .fbx or .ply file, or one of the built-in cornell, atrium and lobby");
    }
    Model model{.materialModel = materialModel};
    References references(fileOrName, model);
    if (std::filesystem::is_empty(fileOrName)) {
        throw std::runtime_error("it is empty");
    }
    loader->second(fileOrName, references, model);
    references.reportOutsiders();
    return model;
}

void reorient(Model& model, const LoadOptions& options) {
    const dmat4 upright = options.up == Up::Z ? dmat4(dmat3({1, 0, 0}, {0, 0, -1}, {0, 1, 0})) : dmat4(1);
    model.rig.nodes[0].matrix = glm::scale(upright, dvec3(options.scale)) * model.rig.nodes[0].matrix;
    for (ModelLight& entry : model.lights) {
        if (Light& light = entry.light; light.kind != LightKind::Directional) {
            light.intensity = toRgb(toGlm(light.intensity) * options.scale * options.scale);
            light.range *= options.scale;
            light.radius *= light.isArea() ? 1 : options.scale; // An area light grows with its node.
        }
    }
    for (ModelCamera& camera : model.cameras) {
        camera.viewpoint.height *= options.scale;
    }
}

// Names go into config files, which hold only UTF-8. Any other byte becomes U+FFFD.
std::string validUtf8(const std::string& text) {
    using nlohmann::json;
    return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

// Edits find their parts by name, so a name that is taken gets a number.
class UniqueNames {
public:
    explicit UniqueNames(const char* noun) : noun_(noun) {}

    std::string take(const std::string& own) {
        const std::string wanted = own.empty() ? noun_ : validUtf8(own);
        std::string name = wanted;
        while (uses_[name]++ != 0) {
            name = fmt::format("{} {}", wanted, name == wanted ? uses_[wanted] : ++uses_[wanted]);
        }
        return name;
    }

private:
    const char* noun_; // For a part that has no name.
    std::map<std::string, size_t> uses_;
};

template <typename Part>
void makeNamesUnique(std::vector<Part>& parts, const char* noun) {
    UniqueNames names(noun);
    for (Part& part : parts) {
        part.name = names.take(part.name);
    }
}

// Neighbours of one name and node are pieces of one object, and keep sharing it.
void nameObjects(std::vector<ModelInstance>& instances) {
    UniqueNames names("object");
    std::optional<std::pair<std::string, size_t>> last;
    std::string name;
    for (ModelInstance& instance : instances) {
        if (const std::pair own(instance.name, instance.node); std::exchange(last, own) != own) {
            name = names.take(instance.name);
        }
        instance.name = name;
    }
}

void checkGeometry(Model& model) {
    if (model.instances.empty() && model.hiddenObjects == 0) {
        throw std::runtime_error("it holds no triangles");
    }
    if (model.instances.empty()) {
        model.warnings.emplace_back("all of its objects are hidden");
    }
    for (const ModelMesh& mesh : model.meshes) {
        if (std::ranges::any_of(mesh.indices, [&](uint32_t index) { return index >= mesh.positions.size(); })) {
            throw std::runtime_error("a triangle's index is past its mesh's vertices");
        }
        if (!std::ranges::all_of(mesh.positions, [](const vec3& position) { return isPosition(position); })) {
            throw std::runtime_error("a vertex is NaN or beyond 1e12");
        }
    }
    if (const WorldBox box = model.bounds(); !box.empty() && !(isPosition(box.min) && isPosition(box.max))) {
        throw std::runtime_error(
            "an object reaches beyond 1e12: move it nearer to the origin, or give a smaller --scale");
    }
}

} // namespace

Model loadModel(const std::string& fileOrName, const LoadOptions& options) {
    try {
        Model model = loadSource(fileOrName, options.materials);
        reorient(model, options);
        nameObjects(model.instances);
        makeNamesUnique(model.lights, "lamp");
        makeNamesUnique(model.materials, "material");
        applyInitialPose(model);
        checkGeometry(model);
        if (options.materials == MaterialModel::Diffuse) {
            makeLambert(model);
        }
        decodeTextures(model);
        removeOutlines(model);
        clearFixtures(model, options.scale);
        return model;
    } catch (const std::bad_alloc&) {
        throw std::runtime_error(fileOrName + ": there is not enough memory to load it");
    } catch (const std::exception& failure) {
        const std::string cause = failure.what();
        const bool namesFile = cause.starts_with("cannot read " + fileOrName + ":");
        throw std::runtime_error(namesFile ? cause : fmt::format("{}: {}", fileOrName, cause));
    }
}

} // namespace aglow::assets
