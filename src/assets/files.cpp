#include "assets/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <limits>
#include <optional>
#include <random>

namespace aglow::assets {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* verb, const fs::path& path, const std::string& cause) {
    throw std::runtime_error(fmt::format("cannot {} {}: {}", verb, path.string(), cause));
}

std::string lastSystemError() {
    return std::generic_category().message(errno);
}

// Writes beside the target, so that renaming is one step.
fs::path writeBeside(const fs::path& path, std::string_view bytes) {
    std::error_code ignored;
    if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
        fail("write", path, "it is not a regular file");
    }
    fs::path partial = path.parent_path() / fmt::format(".aglow-{:08x}.part", std::random_device()());
    std::ofstream stream(partial, std::ios::binary);
    stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    stream.close();
    if (!stream) {
        const std::string cause = lastSystemError();
        fs::remove(partial, ignored);
        fail("write", path, cause);
    }
    return partial;
}

std::optional<fs::path> inAnyCase(fs::path found, const fs::path& rest) {
    std::error_code ignored;
    for (const fs::path& part : rest) {
        fs::path next = found / part;
        if (!fs::exists(next, ignored)) {
            for (const fs::directory_entry& entry : fs::directory_iterator(found.empty() ? "." : found, ignored)) {
                if (lowerCase(entry.path().filename().string()) == lowerCase(part.string())) {
                    next = found / entry.path().filename();
                }
            }
        }
        found = next;
    }
    return fs::exists(found, ignored) ? std::optional(found) : std::nullopt;
}

} // namespace

fs::path findReferenced(const fs::path& folder, std::string name) {
    std::ranges::replace(name, '\\', '/');
    const fs::path whole(name);
    for (const fs::path& tail : {whole, whole.parent_path().filename() / whole.filename(), whole.filename()}) {
        if (const std::optional<fs::path> found = inAnyCase(folder, tail)) {
            return *found;
        }
    }
    return folder / whole;
}

void requireReadable(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) {
        if (path.string().find("://") != std::string::npos) {
            fail("read", path, "Aglow reads nothing from a network");
        }
        fail("read", path, error ? error.message() : "it is not a regular file");
    }
    if (fs::file_size(path) > std::numeric_limits<int>::max()) {
        fail("read", path, "it is larger than 2 GiB");
    }
}

std::string readFile(const fs::path& path) {
    requireReadable(path);
    const uintmax_t size = fs::file_size(path);
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) {
        fail("read", path, lastSystemError());
    }
    return bytes;
}

std::string readText(const fs::path& path) {
    std::string bytes = readFile(path);
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) {
        return bytes.erase(0, bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    }
    const size_t low = bytes[0] == '\xFF' ? 0 : 1;
    std::u16string wide;
    for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
        wide += static_cast<char16_t>(static_cast<uint8_t>(bytes[i + low]) | static_cast<uint8_t>(bytes[i + 1 - low])
                                                                                 << 8U);
    }
    return fs::path(wide).string(); // The one converter that the standard library keeps.
}

void writeFile(const fs::path& path, std::string_view bytes) {
    const fs::path partial = writeBeside(path, bytes);
    std::error_code error;
    fs::rename(partial, path, error);
    if (error) {
        fs::remove(partial);
        fail("write", path, error.message());
    }
}

void requireWritable(const fs::path& path) {
    fs::remove(writeBeside(path, {}));
}

std::string lowerCase(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return text;
}

std::string lowerCaseExtension(const fs::path& path) {
    return lowerCase(path.extension().string());
}

} // namespace aglow::assets
