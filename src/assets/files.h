// Like all of aglow::assets, these throw std::runtime_error with one line that names the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace aglow::assets {

/// Reads a regular file of up to 2 GiB.
std::string readFile(const std::filesystem::path& path);
void requireReadable(const std::filesystem::path& path);

/// The file appears whole or not at all, and an older one survives a failure.
void writeFile(const std::filesystem::path& path, std::string_view bytes);

/// Fails now if `writeFile` would fail later for want of a place.
void requireWritable(const std::filesystem::path& path);

std::string base64(std::string_view bytes);

/// Such as ".glb".
std::string lowerCaseExtension(const std::filesystem::path& path);
std::string lowerCase(std::string text);

} // namespace aglow::assets
