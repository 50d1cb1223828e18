#include "gpu/pipelines.h"

#include <algorithm>

namespace aglow::gpu {

Owned<VkDescriptorSetLayout> createSetLayout(const Functions& vk, std::span<const ShaderBinding> bindings, uint32_t set,
                                             VkShaderStageFlags stages) {
    std::vector<VkDescriptorSetLayoutBinding> entries;
    for (const ShaderBinding& binding : bindings) {
        if (binding.set == set) {
            entries.push_back({binding.binding, binding.type, 1, stages, nullptr});
        }
    }
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = static_cast<uint32_t>(entries.size()),
                                               .pBindings = entries.data()};
    return {vk, vk.CreateDescriptorSetLayout, vk.DestroyDescriptorSetLayout, info, "create a set layout"};
}

Program::Program(const Functions& vk, VkPipelineCache cache, const Shader& shader)
    : vk_(vk), cache_(cache), name_(shader.name), spirv_(vk.rayQuery ? shader.rayQuerySpirv : shader.spirv),
      interface_(reflect(spirv_)) {
    std::array<VkDescriptorSetLayout, setCount> sets{};
    for (uint32_t set = 0; set < setCount; ++set) {
        setLayouts_[set] = createSetLayout(vk, interface_.bindings, set, VK_SHADER_STAGE_COMPUTE_BIT);
        sets[set] = *setLayouts_[set];
    }
    const VkPushConstantRange pushConstants{VK_SHADER_STAGE_COMPUTE_BIT, 0, pushConstantBytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = setCount,
                                          .pSetLayouts = sets.data(),
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &pushConstants};
    layout_ = {vk, vk.CreatePipelineLayout, vk.DestroyPipelineLayout, info, "create a pipeline layout"};
}

SpecConstants Program::ownOf(SpecConstants constants) const {
    for (uint32_t id = 0; id < constants.size(); ++id) {
        constants[id] *= interface_.specConstantMask >> id & 1U;
    }
    return constants;
}

VkPipeline Program::find(const SpecConstants& constants) const {
    const auto known = pipelines_.find(constants);
    return known != pipelines_.end() ? *known->second : VK_NULL_HANDLE;
}

void Program::keep(const SpecConstants& constants, Owned<VkPipeline> pipeline) {
    pipelines_.emplace(constants, std::move(pipeline));
}

Owned<VkPipeline> Program::compile(const SpecConstants& constants, VkPipelineCreateFlags flags) const {
    std::array<VkSpecializationMapEntry, SpecConstants().size()> entries{};
    for (uint32_t id = 0; id < constants.size(); ++id) {
        entries[id] = {id, id * uint32_t{sizeof(uint32_t)}, sizeof(uint32_t)};
    }
    const std::string action = std::string("compile ") + name_;
    const VkShaderModuleCreateInfo code{
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv_.size_bytes(), .pCode = spirv_.data()};
    const Owned<VkShaderModule> module(vk_, vk_.CreateShaderModule, vk_.DestroyShaderModule, code, action);
    const VkSpecializationInfo specialisation{entries.size(), entries.data(), sizeof(constants), constants.data()};
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .flags = flags | VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                                           .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                     .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                     .module = *module,
                                                     .pName = "main",
                                                     .pSpecializationInfo = &specialisation},
                                           .layout = *layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vk_.CreateComputePipelines(vk_.device, cache_, 1, &info, vk_.callbacks, &pipeline), action);
    return {vk_, pipeline, vk_.DestroyPipeline};
}

} // namespace aglow::gpu
