#include "assets/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <limits>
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

} // namespace

void requireReadable(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) {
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
