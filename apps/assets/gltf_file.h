// glTF's container, and the bytes that it refers to.
#pragma once

#include "assets/references.h"

#include <fmt/format.h>
#include <nlohmann/json_fwd.hpp>
#include <tiny_gltf.h>

#include <memory>
#include <stdexcept>

namespace aglow::assets {

/// With its buffers read and decompressed. Images hold only their names and references.
tinygltf::Model parseGltf(const std::filesystem::path& path, References& references, Model& model);

/// The source of one of the file's images. If the image is embedded, the source keeps `gltf` alive.
ImageSource imageOf(const std::shared_ptr<const tinygltf::Model>& gltf, int index, References& references);

std::string_view bytesOfView(const tinygltf::Model& gltf, int bufferView);

/// A member of one of an object's extensions, or a null value.
const tinygltf::Value& extensionMember(const tinygltf::ExtensionMap& extensions, std::string_view extension,
                                       std::string_view member);

/// -1 if it is not a whole number.
inline int indexIn(const tinygltf::Value& value) {
    return value.IsInt() ? value.GetNumberAsInt() : -1;
}

/// A member of a JSON object, or 0 if it has none. Throws unless it is a whole number from 0 to 2^31 - 1.
int countIn(const nlohmann::json& object, const char* key);

/// `list[index]`, or an error that names what is missing.
template <typename T>
const T& itemOf(const std::vector<T>& list, int index, const char* noun) {
    if (index < 0 || static_cast<size_t>(index) >= list.size()) {
        throw std::runtime_error(fmt::format("it refers to {} {}, but has {}", noun, index, list.size()));
    }
    return list[index];
}

} // namespace aglow::assets
