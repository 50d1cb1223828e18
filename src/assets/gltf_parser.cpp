// tinygltf, compiled from its header: Debian 12's shared library disagrees with that header about its classes' layout.
#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>

#include "assets/files.h"

// tinygltf has an encoder, and declares it nowhere else.
std::string aglow::assets::base64(std::string_view bytes) {
    return tinygltf::base64_encode(reinterpret_cast<const unsigned char*>(bytes.data()),
                                   static_cast<unsigned>(bytes.size()));
}
