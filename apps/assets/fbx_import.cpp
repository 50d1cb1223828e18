#include "assets/fbx_import.h"

#include "assets/trial_run.h"

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace aglow::assets {
namespace {

std::shared_ptr<const aiScene> importWithAssimp(std::string_view bytes) {
    const auto importer = std::make_shared<Assimp::Importer>();
    importer->SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    const auto require = [&](const aiScene* scene) {
        if (scene == nullptr) {
            throw std::runtime_error(fmt::format("it is cut short, damaged or empty: {}", importer->GetErrorString()));
        }
        return scene;
    };
    const aiScene* scene = require(importer->ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx"));
    for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            const auto isPast = [&](unsigned index) { return index >= mesh->mNumVertices; };
            if (std::any_of(face.mIndices, face.mIndices + face.mNumIndices, isPast)) {
                throw std::runtime_error("a face's index is past its mesh's vertices: it is damaged or cut short");
            }
        }
    }
    return {importer, require(importer->ApplyPostProcessing(aiProcess_Triangulate))};
}

const Trial importTrial("fbx", [](std::string_view bytes) { importWithAssimp(bytes); });

} // namespace

std::shared_ptr<const aiScene> importFbx(std::string_view bytes) {
    // On some damaged files Assimp fails an assertion or frees memory twice, so it is tried in a child process first. A
    // valid file needs only a small part of this time limit.
    const std::chrono::seconds limit(15 + 4 * (bytes.size() >> 20U));
    if (importTrial.crashesOrSpins(bytes, limit)) {
        throw std::runtime_error("it is damaged, or too large for the memory: export or copy it again");
    }
    return importWithAssimp(bytes);
}

} // namespace aglow::assets
