// glTF's container, and the bytes that it refers to.
#pragma once

#include "assets/model.h"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <stdexcept>

namespace aglow::assets {

/// With its buffers read and decompressed. Images hold only their names and references.
tinygltf::Model parseGltf(const std::filesystem::path& path, Model& model);

/// From a data URI, or from a file beside the model's first, which it adds to them.
std::string bytesOfUri(const std::string& uri, Model& model);
std::string_view bytesOfView(const tinygltf::Model& gltf, int bufferView);

/// A member of one of an object's extensions, or a null value.
const tinygltf::Value& extensionMember(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                       const std::string& member);

/// `list[index]`, or an error that names what is missing.
template <typename T>
const T& itemOf(const std::vector<T>& list, int index, const char* noun) {
    if (index < 0 || static_cast<size_t>(index) >= list.size()) {
        throw std::runtime_error(fmt::format("it refers to {} {}, but has {}", noun, index, list.size()));
    }
    return list[index];
}

} // namespace aglow::assets
