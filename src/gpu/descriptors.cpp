#include "gpu/descriptors.h"

namespace aglow::gpu {
namespace {

// A pool has room for its sets even if each is as large as can be, so none runs out early.
constexpr uint32_t setsPerPool = 64;

Owned<VkDescriptorPool> createPool(const Functions& vk) {
    constexpr uint32_t each = setsPerPool * bindingsPerSet;
    const std::array<VkDescriptorPoolSize, 8> sizes{{{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, each},
                                                     {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, each},
                                                     {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, each},
                                                     {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, each},
                                                     {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, each},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, each},
                                                     {VK_DESCRIPTOR_TYPE_SAMPLER, each},
                                                     {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, setsPerPool}}};
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = setsPerPool,
                                          .poolSizeCount = static_cast<uint32_t>(sizes.size() - (vk.rayQuery ? 0 : 1)),
                                          .pPoolSizes = sizes.data()};
    return {vk, vk.CreateDescriptorPool, vk.DestroyDescriptorPool, info, "create a descriptor pool"};
}

} // namespace

VkDescriptorSet DescriptorArena::allocate(VkDescriptorSetLayout layout) {
    if (allocated_ / setsPerPool == pools_.size()) {
        pools_.push_back(createPool(vk_));
    }
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = *pools_[allocated_ / setsPerPool],
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vk_.AllocateDescriptorSets(vk_.device, &info, &set), "allocate a descriptor set");
    ++allocated_;
    return set;
}

VkDescriptorSet DescriptorArena::write(VkDescriptorSetLayout layout, std::span<const ShaderBinding> wanted,
                                       uint32_t set, std::span<const Binding> resources) {
    VkDescriptorSet target = allocate(layout);
    fill(target, wanted, set, resources);
    return target;
}

void DescriptorArena::fill(VkDescriptorSet target, std::span<const ShaderBinding> wanted, uint32_t set,
                           std::span<const Binding> resources) const {
    std::array<VkWriteDescriptorSet, bindingsPerSet> writes{};
    std::array<Binding, bindingsPerSet> sources;
    std::array<VkBufferView, bindingsPerSet> rows{};
    VkAccelerationStructureKHR handle = VK_NULL_HANDLE; // A set has one at most.
    const VkWriteDescriptorSetAccelerationStructureKHR structure{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &handle};
    uint32_t count = 0;
    for (const ShaderBinding& binding : wanted) {
        if (binding.set != set) {
            continue;
        }
        const bool isStructure = binding.type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
        Binding& source = sources.at(count) = resources[binding.binding];
        if (source.owner != nullptr) {
            const Resource& own = **source.owner;
            source.buffer = {*own.buffer, 0, own.boundBytes};
            rows.at(count) = *own.rows;
            source.image = {VK_NULL_HANDLE, source.isSecondView ? *own.secondView : *own.view, VK_IMAGE_LAYOUT_GENERAL};
            handle = isStructure ? *own.structure : handle;
        }
        writes.at(count) = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                            .pNext = isStructure ? &structure : nullptr,
                            .dstSet = target,
                            .dstBinding = binding.binding,
                            .descriptorCount = 1,
                            .descriptorType = binding.type,
                            .pImageInfo = &source.image,
                            .pBufferInfo = &source.buffer,
                            .pTexelBufferView = &rows.at(count)};
        ++count;
    }
    vk_.UpdateDescriptorSets(vk_.device, count, writes.data(), 0, nullptr);
}

void DescriptorArena::reset() {
    for (const Owned<VkDescriptorPool>& pool : pools_) {
        check(vk_.ResetDescriptorPool(vk_.device, *pool, 0), "reset a descriptor pool");
    }
    allocated_ = 0;
}

VkDescriptorSet DescriptorCache::write(VkDescriptorSetLayout layout, std::span<const ShaderBinding> wanted,
                                       uint32_t set, std::span<const Binding> resources) {
    Serials serials{};
    bool hasApplicationObject = false; // Such a handle may have been reused for another object.
    for (const ShaderBinding& binding : wanted) {
        if (binding.set == set && binding.type != VK_DESCRIPTOR_TYPE_SAMPLER) {
            const std::shared_ptr<Resource>* owner = resources[binding.binding].owner;
            serials.at(binding.binding) = owner != nullptr ? (*owner)->serial : 0;
            hasApplicationObject |= owner == nullptr;
        }
    }
    Sets& sets = byLayout_[layout];
    if (sets.used == sets.all.size()) {
        sets.all.emplace_back(arena_.allocate(layout), Serials());
    }
    auto& [target, held] = sets.all[sets.used++];
    if (std::exchange(held, serials) != serials || hasApplicationObject) {
        arena_.fill(target, wanted, set, resources);
    }
    return target;
}

void DescriptorCache::rewind() {
    for (auto& [layout, sets] : byLayout_) {
        sets.used = 0;
    }
}

} // namespace aglow::gpu
