#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace aglow::gpu {

/// An embedded compute shader. The build makes one from each .comp file, named after its top folder and its stem.
struct Shader {
    const char* name;
    std::span<const uint32_t> spirv;
    std::span<const uint32_t> rayQuerySpirv; ///< The same, if it does not trace.

    bool traces() const { return spirv.data() != rayQuerySpirv.data(); }
};

struct ShaderBinding {
    uint32_t set = 0;
    uint32_t binding = 0;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    bool written = false;
};

struct ShaderInterface {
    std::vector<ShaderBinding> bindings;
    std::array<uint32_t, 3> groupSize{1, 1, 1};
    bool readsGroupCount = false;  ///< It uses gl_NumWorkGroups, so its dispatches cannot be divided.
    uint32_t specConstantMask = 0; ///< A bit for each specialisation constant that it has.
};

ShaderInterface reflect(std::span<const uint32_t> spirv);

} // namespace aglow::gpu
