#pragma once

#include "gpu/owned.h"
#include "gpu/shader.h"

#include <map>

namespace aglow::gpu {

constexpr uint32_t setCount = 3;
constexpr uint32_t pushConstantBytes = 128;

/// Specialisation constants, by their `constant_id`.
using SpecConstants = std::array<uint32_t, 10>;

inline SpecConstants specConstant(uint32_t id, bool on) {
    SpecConstants constants{};
    constants.at(id) = on ? 1 : 0;
    return constants;
}

/// A shader's layouts, and its pipelines for each set of specialisation constants so far.
class Program {
public:
    Program(const Functions& vk, VkPipelineCache cache, const Shader& shader);

    const ShaderInterface& interface() const { return interface_; }
    VkDescriptorSetLayout setLayout(uint32_t set) const { return *setLayouts_.at(set); }
    VkPipelineLayout layout() const { return *layout_; }
    VkPipeline pipeline(SpecConstants constants);

private:
    const Functions& vk_;
    VkPipelineCache cache_;
    const char* name_;
    std::span<const uint32_t> spirv_;
    ShaderInterface interface_;
    std::array<Owned<VkDescriptorSetLayout>, setCount> setLayouts_;
    Owned<VkPipelineLayout> layout_;
    std::map<SpecConstants, Owned<VkPipeline>> pipelines_;
};

/// The layout of those of `bindings` that are in `set`.
Owned<VkDescriptorSetLayout> createSetLayout(const Functions& vk, std::span<const ShaderBinding> bindings, uint32_t set,
                                             VkShaderStageFlags stages);

} // namespace aglow::gpu
