#pragma once

#include "gpu/owned.h"
#include "gpu/shader.h"

#include <algorithm>
#include <functional>
#include <map>

namespace aglow::gpu {

constexpr uint32_t setCount = 3;
constexpr uint32_t pushConstantBytes = 128;

/// Specialisation constants, by their `constant_id`.
struct SpecConstants : std::array<uint32_t, 11> {};

inline SpecConstants specConstant(uint32_t id, bool on) {
    SpecConstants constants{};
    constants.at(id) = on ? 1 : 0;
    return constants;
}

/// Shared sets and passes number their constants apart, so theirs are combined bit by bit.
inline SpecConstants operator|(SpecConstants first, const SpecConstants& second) {
    std::ranges::transform(first, second, first.begin(), std::bit_or());
    return first;
}

/// Pipelines that passes will need, to be compiled ahead.
struct PipelineList {
    /// Each shader takes those of the constants that it has.
    void add(std::initializer_list<const Shader*> shaders, const SpecConstants& constants = {}) {
        for (const Shader* shader : shaders) {
            entries.emplace_back(shader, constants);
        }
    }

    std::vector<std::pair<const Shader*, SpecConstants>> entries;
};

/// A shader's layouts, and its pipelines for each set of specialisation constants so far.
class Program {
public:
    Program(const Functions& vk, VkPipelineCache cache, const Shader& shader);

    const ShaderInterface& interface() const { return interface_; }
    VkDescriptorSetLayout setLayout(uint32_t set) const { return *setLayouts_.at(set); }
    VkPipelineLayout layout() const { return *layout_; }

    /// Zeroes those that the shader lacks, which must not make a new pipeline. The others below take only such.
    SpecConstants ownOf(SpecConstants constants) const;
    VkPipeline find(const SpecConstants& constants) const; ///< Null until one is kept.
    Owned<VkPipeline> compile(const SpecConstants& constants,
                              VkPipelineCreateFlags flags = 0) const; ///< On any thread.
    void keep(const SpecConstants& constants, Owned<VkPipeline> pipeline);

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
