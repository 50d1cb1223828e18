// tinygltf, compiled from its header: Debian 12's shared library disagrees with that header about its classes' layout.
#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
