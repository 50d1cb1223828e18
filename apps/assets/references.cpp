#include "assets/references.h"

#include "assets/files.h"
#include "assets/textures.h"
#include "assets/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace aglow::assets {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> bufferExtensions{".bin", ".glbin", ".glbuf"};
constexpr std::array<std::string_view, 1> libraryExtensions{".mtl"};
constexpr std::array<std::string_view, 8> imageExtensions{".png", ".jpg", ".jpeg", ".webp",
                                                          ".tga", ".bmp", ".gif",  ".psd"};

bool isThere(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

bool hasExtension(const fs::path& path, std::span<const std::string_view> extensions) {
    return std::ranges::count(extensions, lowerCaseExtension(path)) != 0;
}

// Any real mesh holds bytes that no text does, such as the zeros in its indices.
bool isText(std::span<const unsigned char> bytes) {
    return std::ranges::none_of(bytes, [](unsigned char byte) { return byte < '\t'; });
}

} // namespace

std::optional<fs::path> FileFinder::inAnyCase(fs::path found, const fs::path& rest) {
    for (const fs::path& part : rest) {
        if (isThere(found / part)) {
            found /= part;
            continue;
        }
        const auto [listing, isNew] = listings_.try_emplace(found);
        if (std::error_code ignored; isNew) {
            for (const fs::directory_entry& entry : fs::directory_iterator(found.empty() ? "." : found, ignored)) {
                listing->second.emplace(lowerCase(entry.path().filename().string()), entry.path().filename());
            }
        }
        const auto entry = listing->second.find(lowerCase(part.string()));
        if (entry == listing->second.end()) {
            return std::nullopt;
        }
        found /= entry->second;
    }
    return found;
}

fs::path FileFinder::find(const fs::path& folder, std::string name, std::span<const fs::path> elsewhere) {
    std::ranges::replace(name, '\\', '/');
    const fs::path whole(name.c_str()); // NOLINT(readability-redundant-string-cstr): the system stops at a NUL too
    std::vector<fs::path> tries{whole, whole.parent_path().filename() / whole.filename(), whole.filename()};
    for (const fs::path& other : elsewhere) {
        tries.push_back(other / whole.filename());
    }
    for (const fs::path& rest : tries) {
        if (const std::optional<fs::path> found = inAnyCase(folder, rest)) {
            return *found;
        }
    }
    return folder / whole;
}

References::References(const fs::path& scene, Model& model)
    : model_(model), folder_(scene.parent_path()), usualFolders_{scene.stem().concat(".fbm")} {
    requireReadable(scene);
    model.files.push_back(scene);
    homes_ = {fs::absolute(scene).parent_path(), fs::canonical(scene).parent_path()};
    for (const char* name : {"textures", "texture", "tex", "maps", "images"}) {
        usualFolders_.insert(usualFolders_.end(), {name, fs::path("..") / name});
    }
}

fs::path References::find(const std::string& name, const fs::path& from) {
    fs::path found = finder_.find(from, name, usualFolders_);
    if (!isThere(found) && from != folder_) {
        found = finder_.find(folder_, name, usualFolders_);
    }
    return model_.files.emplace_back(found);
}

std::optional<fs::path> References::targetIfOutside(const fs::path& path) const {
    const bool isInside = std::ranges::any_of(homes_, [&](const fs::path& home) { return isUnder(path, home); });
    return isInside ? std::nullopt : std::optional(fs::canonical(path));
}

void References::admit(const fs::path& path, std::span<const std::string_view> extensions, const char* kind) {
    requireReadable(path);
    if (const std::optional<fs::path> target = targetIfOutside(path)) {
        if (!hasExtension(*target, extensions)) {
            throw std::runtime_error(fmt::format("{} is outside the scene's folder, and is no {} ({})", path.string(),
                                                 kind, fmt::join(extensions, " ")));
        }
        outsiders_.insert(*target);
    }
}

std::vector<unsigned char> References::readBuffer(const std::string& name) {
    const fs::path path = model_.files.emplace_back(finder_.find(folder_, name));
    admit(path, bufferExtensions, "buffer");
    std::vector<unsigned char> bytes = readPart(path, 0, fs::file_size(path));
    if (!bytes.empty() && isText(bytes) && (targetIfOutside(path) || !hasExtension(path, bufferExtensions))) {
        throw std::runtime_error(path.string() + " is text, and no buffer");
    }
    return bytes;
}

std::string References::readMaterialLibrary(const fs::path& path) {
    admit(path, libraryExtensions, "material library");
    return readText(path);
}

ImageSource References::image(const std::string& name, const fs::path& from) {
    if (name.empty()) {
        return {};
    }
    const fs::path path = find(name, from);
    try {
        admit(path, imageExtensions, "picture");
        return {path.string(), [path] { return readFile(path); }};
    } catch (const std::runtime_error& failure) {
        return unreadableImage(path.string(), isThere(path) ? failure.what() : "it is missing");
    }
}

void References::reportOutsiders() const {
    std::map<fs::path, std::vector<std::string>> byFolder;
    for (const fs::path& path : outsiders_) {
        byFolder[path.parent_path()].push_back(path.filename().string());
    }
    std::vector<std::string> parts;
    parts.reserve(byFolder.size());
    for (const auto& [folder, names] : byFolder) {
        parts.push_back(fmt::format("{} in {}", firstFew(names), folder.string()));
    }
    if (!parts.empty()) {
        model_.notices.push_back(fmt::format("read from outside the scene's folder: {}", fmt::join(parts, "; ")));
    }
}

} // namespace aglow::assets
