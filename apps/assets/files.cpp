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

template <typename Bytes>
Bytes read(const fs::path& path, uint64_t offset, uint64_t count) {
    Bytes bytes(count, 0);
    std::ifstream stream(path, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(offset));
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(count))) {
        fail("read", path, stream.eof() ? "it became shorter while it was read" : lastSystemError());
    }
    return bytes;
}

} // namespace

void requireReadable(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) {
        if (path.string().find("://") != std::string::npos) {
            fail("read", path, "Aglow reads nothing from a network");
        }
        fail("read", path, error ? error.message() : "it is not a regular file");
    }
    if (fs::file_size(path) > std::numeric_limits<int>::max()) {
        fail("read", path, "it is larger than the limit of 2 GiB: split it into several files");
    }
}

std::string readFile(const fs::path& path) {
    requireReadable(path);
    return read<std::string>(path, 0, fs::file_size(path));
}

std::vector<unsigned char> readPart(const fs::path& path, uint64_t offset, uint64_t count) {
    requireReadable(path);
    const uint64_t size = fs::file_size(path);
    if (offset > size || count > size - offset) {
        throw std::runtime_error("it is cut short: export or copy it again");
    }
    return read<std::vector<unsigned char>>(path, offset, count);
}

std::string readText(const fs::path& path) {
    std::string bytes = readFile(path);
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF")) {
        bytes.erase(0, bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        return bytes;
    }
    const size_t lowByte = bytes[0] == '\xFF' ? 0 : 1;
    std::u16string wide;
    for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
        wide += static_cast<char16_t>(static_cast<uint8_t>(bytes[i + lowByte]) |
                                      static_cast<uint8_t>(bytes[i + 1 - lowByte]) << 8U);
    }
    const std::u8string text = fs::path(wide).u8string(); // The one converter that the standard library keeps.
    return {text.begin(), text.end()};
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

bool isUnder(const fs::path& path, const fs::path& folder) {
    const fs::path steps =
        fs::weakly_canonical(fs::absolute(path)).lexically_relative(fs::canonical(folder.empty() ? "." : folder));
    return !steps.empty() && *steps.begin() != "..";
}

fs::path freshPath(const fs::path& stem, const std::string& suffix) {
    fs::path path = fs::path(stem).concat(suffix);
    for (int number = 2; fs::exists(fs::symlink_status(path)); ++number) {
        path = fs::path(stem).concat(fmt::format("-{}{}", number, suffix));
    }
    return path;
}

std::string lowerCase(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return text;
}

std::string lowerCaseExtension(const fs::path& path) {
    return lowerCase(path.extension().string());
}

} // namespace aglow::assets
