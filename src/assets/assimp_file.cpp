#include "assets/assimp_file.h"

#include "assets/assimp_materials.h"
#include "assets/files.h"
#include "assets/size_limits.h"

#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <deque>
#include <sstream>

namespace aglow::assets {
namespace {

std::string withColorsMarked(std::string library) {
    for (size_t at = 0; (at = library.find("newmtl", at)) != std::string::npos;) {
        at = std::min(library.find_first_of("\r\n", at), library.size());
        library.insert(at, noColorGiven);
    }
    return library;
}

// The scene is in memory, so all that Assimp asks for is a material library.
class Libraries : public Assimp::IOSystem {
public:
    explicit Libraries(Model& model) : model_(model) {}

    bool Exists(const char* /*path*/) const override { return false; }
    char getOsSeparator() const override { return '/'; }
    void Close(Assimp::IOStream* stream) override { delete stream; }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        const std::filesystem::path scene = model_.files.front();
        const bool isGuess = std::string_view(name).find(AI_MEMORYIO_MAGIC_FILENAME) != std::string_view::npos;
        try {
            const std::filesystem::path path =
                findReferenced(scene.parent_path(), isGuess ? scene.stem().string() + ".mtl" : name);
            const std::string& text = texts_.emplace_back(withColorsMarked(readText(path)));
            model_.files.push_back(path);
            return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(text.data()), text.size());
        } catch (const std::runtime_error&) {
            if (const std::string warning = fmt::format("the material library {} is missing", name);
                !isGuess && model_.warnings.empty()) {
                model_.warnings.push_back(warning);
            }
            return nullptr;
        }
    }

private:
    Model& model_;
    std::deque<std::string> texts_;
};

uint64_t bytesOf(std::string_view plyType) {
    if (plyType.ends_with("char") || plyType.ends_with("8")) {
        return 1;
    }
    if (plyType.ends_with("short") || plyType.ends_with("16")) {
        return 2;
    }
    return plyType == "double" || plyType.ends_with("64") ? 8 : 4;
}

// Assimp trusts a PLY's header, and makes up what a cut file lacks.
void requireWholePly(std::string_view bytes) {
    const size_t headerEnd = bytes.find("end_header");
    if (headerEnd == std::string_view::npos) {
        throw std::runtime_error("it is cut short, or not PLY");
    }
    const std::string_view body = bytes.substr(std::min(bytes.find('\n', headerEnd), bytes.size() - 1) + 1);
    std::istringstream header{std::string(bytes.substr(0, headerEnd))};
    uint64_t count = 0;
    uint64_t rows = 0;
    uint64_t leastBytes = 0;
    bool isText = false;
    for (std::string line; std::getline(header, line);) {
        std::array<std::string, 5> words;
        std::istringstream(line) >> words[0] >> words[1] >> words[2] >> words[3] >> words[4];
        isText |= words[0] == "format" && words[1] == "ascii";
        if (words[0] == "element") {
            count = std::strtoull(words[2].c_str(), nullptr, 10);
            (words[1] == "face" ? triangleLimit : vertexLimit).require(count);
            rows += count;
        } else if (words[0] == "property") {
            const uint64_t corners = words[4].starts_with("vertex_ind") ? 3 : 0;
            leastBytes +=
                count * (words[1] == "list" ? bytesOf(words[2]) + corners * bytesOf(words[3]) : bytesOf(words[1]));
        }
    }
    const auto lines = static_cast<uint64_t>(std::ranges::count(body, '\n')) + (body.ends_with('\n') ? 0 : 1);
    if (isText ? lines < rows : body.size() < leastBytes) {
        throw std::runtime_error("it is cut short: export or copy it again");
    }
}

} // namespace

std::shared_ptr<const aiScene> importWithAssimp(const std::filesystem::path& path, Model& model) {
    const std::string extension = lowerCaseExtension(path);
    const std::string bytes = extension == ".obj" ? readText(path) + '\n' : readFile(path);
    model.files = {path};
    if (bytes.find_first_not_of(" \r\n") == std::string::npos) {
        throw std::runtime_error("it is empty");
    }
    if (extension == ".ply") {
        requireWholePly(bytes);
    }
    const auto importer = std::make_shared<Assimp::Importer>();
    importer->SetIOHandler(new Libraries(model)); // The importer owns it.
    importer->SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    const auto require = [&](const aiScene* scene) {
        if (scene == nullptr) {
            throw std::runtime_error(fmt::format("it is cut short, damaged or empty: {}", importer->GetErrorString()));
        }
        return scene;
    };
    require(importer->ReadFileFromMemory(bytes.data(), bytes.size(), 0, extension.c_str() + 1));
    for (const aiMesh* mesh : std::span(importer->GetScene()->mMeshes, importer->GetScene()->mNumMeshes)) {
        for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
            const auto isPast = [&](unsigned index) { return index >= mesh->mNumVertices; };
            if (std::any_of(face.mIndices, face.mIndices + face.mNumIndices, isPast)) {
                throw std::runtime_error("a face's index is past its mesh's vertices: it is damaged or cut short");
            }
        }
    }
    // Joining loses vertices' bones and targets, and PLY has joined them already.
    const unsigned join = extension == ".obj" ? unsigned{aiProcess_JoinIdenticalVertices} : 0;
    return {importer, require(importer->ApplyPostProcessing(aiProcess_Triangulate | join))};
}

} // namespace aglow::assets
