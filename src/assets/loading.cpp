// What follows any loader: checks, names, decoded textures, and the first pose.
#include "assets/files.h"
#include "assets/loaders.h"
#include "assets/size_limits.h"
#include "gpu/parallel.h"

#include <glm/gtc/matrix_transform.hpp>

#include <map>

namespace aglow::assets {
namespace {

Model loadSource(const std::string& fileOrName) {
    if (fileOrName == "cornell" || fileOrName == "atrium") {
        return fileOrName == "cornell" ? buildCornellBox() : buildAtrium();
    }
    const std::string extension = lowerCaseExtension(fileOrName);
    if (extension == ".gltf" || extension == ".glb") {
        return loadGltf(fileOrName);
    }
    if (extension == ".obj" || extension == ".fbx" || extension == ".ply") {
        return loadWithAssimp(fileOrName);
    }
    throw std::runtime_error(
        "a scene is a .gltf, .glb, .obj, .fbx or .ply file, or one of the built-in cornell and atrium");
}

void reorient(Model& model, const LoadOptions& options) {
    const dmat4 upright = options.up == Up::Z ? dmat4(dmat3({1, 0, 0}, {0, 0, -1}, {0, 1, 0})) : dmat4(1);
    model.rig.nodes[0].matrix = glm::scale(upright, dvec3(options.scale)) * model.rig.nodes[0].matrix;
    for (ModelLight& entry : model.lights) {
        if (Light& light = entry.light; light.kind != LightKind::Directional) {
            light.intensity = toRgb(toGlm(light.intensity) * options.scale * options.scale);
            light.range *= options.scale;
            light.radius *= options.scale;
        }
    }
    for (ModelCamera& camera : model.cameras) {
        camera.viewpoint.height *= options.scale;
    }
}

// Edits find their parts by name. Neighbours of one name and node are pieces of one thing, and keep sharing it.
template <typename Part>
void nameApart(std::vector<Part>& parts, const char* noun) {
    std::map<std::string, size_t> uses;
    std::optional<std::pair<std::string, size_t>> last;
    std::string name;
    for (Part& part : parts) {
        if (std::pair own(part.name, part.node); std::exchange(last, own) != own) {
            const std::string wanted = part.name.empty() ? noun : part.name;
            for (name = wanted; uses[name]++ != 0;) {
                name = fmt::format("{} {}", wanted, name == wanted ? uses[wanted] : ++uses[wanted]);
            }
        }
        part.name = name;
    }
}

void checkGeometry(const Model& model) {
    if (model.instances.empty()) {
        throw std::runtime_error("it holds no triangles");
    }
    for (const ModelMesh& mesh : model.meshes) {
        if (std::ranges::any_of(mesh.indices, [&](uint32_t index) { return index >= mesh.positions.size(); })) {
            throw std::runtime_error("a triangle's index is past its mesh's vertices");
        }
        if (!std::ranges::all_of(mesh.positions, [](const vec3& position) { return isPlace(position); })) {
            throw std::runtime_error("a vertex is NaN or beyond 1e12");
        }
    }
}

// A mask is its alpha, or its grey if it has none.
void applyMask(BytePicture& picture, const BytePicture& mask) {
    size_t channel = 0;
    for (size_t alpha = 3; alpha < mask.pixels.size(); alpha += 4) {
        channel = mask.pixels[alpha] != 255 ? 3 : channel;
    }
    if (picture.pixels.empty()) {
        picture = {mask.width, mask.height, std::vector<uint8_t>(mask.pixels.size(), 255)};
    }
    for (size_t i = 0; i < picture.pixels.size() / 4; ++i) {
        const size_t x = i % picture.width * mask.width / picture.width;
        const size_t y = i / picture.width * mask.height / picture.height;
        picture.pixels[4 * i + 3] = mask.pixels[4 * (y * mask.width + x) + channel];
    }
}

void decodeTextures(Model& model) {
    std::vector<std::string> failures(model.textures.size());
    forEachInParallel(model.textures.size(), [&](size_t i) {
        ModelTexture& texture = model.textures[i];
        try {
            if (!texture.encoded.empty()) {
                texture.picture = decodePicture(std::exchange(texture.encoded, {}));
            }
            if (!texture.encodedMask.empty()) {
                applyMask(texture.picture, decodePicture(std::exchange(texture.encodedMask, {})));
            }
        } catch (const std::length_error& excess) {
            throw std::runtime_error(fmt::format("texture {}: {}", texture.name, excess.what()));
        } catch (const std::runtime_error& failure) {
            failures[i] = fmt::format("texture {} is left out: {}", texture.name, failure.what());
        }
    });
    std::ranges::copy_if(failures, std::back_inserter(model.warnings), [](const std::string& s) { return !s.empty(); });
}

} // namespace

Model loadModel(const std::string& fileOrName, const LoadOptions& options) {
    try {
        Model model = loadSource(fileOrName);
        reorient(model, options);
        nameApart(model.instances, "object");
        nameApart(model.lights, "lamp");
        settle(model);
        checkGeometry(model);
        decodeTextures(model);
        return model;
    } catch (const std::exception& failure) {
        const std::string cause = failure.what();
        const bool namesFile = cause.starts_with("cannot read " + fileOrName + ":");
        throw std::runtime_error(namesFile ? cause : fmt::format("{}: {}", fileOrName, cause));
    }
}

} // namespace aglow::assets
