// Like all of aglow::assets, these throw std::runtime_error with one line that names the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace aglow::assets {

/// Reads a regular file of up to 2 GiB.
std::string readFile(const std::filesystem::path& path);
void requireReadable(const std::filesystem::path& path);

/// Reads a text file as UTF-8. It drops a byte-order mark, and converts UTF-16 that has one.
std::string readText(const std::filesystem::path& path);

/// Some of a file's bytes. Throws if it is too short to hold them.
std::vector<unsigned char> readPart(const std::filesystem::path& path, uint64_t offset, uint64_t count);

/// The file appears whole or not at all, and an older one survives a failure. A symbolic link at `path` is replaced
/// and not followed, so that one in a downloaded folder cannot redirect the write.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Throws now if `writeFile` could not create that file later.
void requireWritable(const std::filesystem::path& path);

/// Whether a file is in a folder or in one below it, once all links are followed.
bool isUnder(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The stem and the suffix, with a number between them if a file has that name already.
std::filesystem::path freshPath(const std::filesystem::path& stem, const std::string& suffix);

// tinygltf does these three, so they are defined with it, in gltf_parser.cpp.
std::string base64(std::string_view bytes);
std::string fromBase64(const std::string& text);
std::string unescapedUri(std::string uri);

/// Such as ".glb".
std::string lowerCaseExtension(const std::filesystem::path& path);
std::string lowerCase(std::string text);

} // namespace aglow::assets
