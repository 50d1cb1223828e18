#pragma once

#include "assets/model.h"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <stdexcept>

namespace aglow::assets {

/// `list[index]`, or an error that names what is missing.
template <typename T>
const T& itemOf(const std::vector<T>& list, int index, const char* noun) {
    if (index < 0 || static_cast<size_t>(index) >= list.size()) {
        throw std::runtime_error(fmt::format("it refers to {} {}, but has {}", noun, index, list.size()));
    }
    return list[index];
}

std::string_view bytesOfView(const tinygltf::Model& gltf, int bufferView);

/// A primitive's triangles. Points and lines give none.
ModelMesh readPrimitive(const tinygltf::Model& gltf, const tinygltf::Primitive& primitive, int uvSet);

} // namespace aglow::assets
