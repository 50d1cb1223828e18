#pragma once

#include "gpu/acceleration.h"
#include "gpu/owned.h"
#include "gpu/shader.h"

#include <map>
#include <span>
#include <vector>

namespace aglow::gpu {

/// Anything that a shader can bind. The shader's declaration decides as what.
/// It refers to our own Buffer or Image, and so binds whichever resource that holds when the pass runs.
struct Binding {
    Binding() = default;
    Binding(const Buffer& own) : owner(&own.resource()) {}
    Binding(const Image& own) : owner(&own.resource()) {}
    Binding(const AccelerationStructure& own) : Binding(own.storage) {}
    explicit Binding(const VkDescriptorBufferInfo& hostBuffer) : buffer(hostBuffer) {}
    Binding(VkImageView hostView, VkImageLayout layout) : image{VK_NULL_HANDLE, hostView, layout} {}
    explicit Binding(VkSampler sampler) : image{sampler, VK_NULL_HANDLE, VK_IMAGE_LAYOUT_UNDEFINED} {}

    static Binding secondViewOf(const Image& own) {
        Binding binding(own);
        binding.isSecondView = true;
        return binding;
    }

    const std::shared_ptr<Resource>* owner = nullptr; ///< Null for what is not ours, which the rest describes.
    VkDescriptorBufferInfo buffer{};
    VkDescriptorImageInfo image{};
    bool isSecondView = false;
};

constexpr uint32_t bindingsPerSet = 22;

/// Descriptor sets that last until it is reset.
class DescriptorArena {
public:
    explicit DescriptorArena(const Functions& vk) : vk_(vk) {}

    /// A set that holds `resources[binding]` for each of `wanted` that is in `set`.
    VkDescriptorSet write(VkDescriptorSetLayout layout, std::span<const ShaderBinding> wanted, uint32_t set,
                          std::span<const Binding> resources);
    VkDescriptorSet allocate(VkDescriptorSetLayout layout);
    void fill(VkDescriptorSet target, std::span<const ShaderBinding> wanted, uint32_t set,
              std::span<const Binding> resources) const;
    void reset();

private:
    const Functions& vk_;
    std::vector<Owned<VkDescriptorPool>> pools_;
    uint32_t allocated_ = 0;
};

/// Sets for layouts that outlive it. A frame binds much what the last one did, so few need writing again.
class DescriptorCache {
public:
    explicit DescriptorCache(const Functions& vk) : arena_(vk) {}

    /// As the arena's.
    VkDescriptorSet write(VkDescriptorSetLayout layout, std::span<const ShaderBinding> wanted, uint32_t set,
                          std::span<const Binding> resources);
    void rewind(); ///< Once the GPU has finished with all of them.

private:
    using Serials = std::array<uint64_t, bindingsPerSet>;

    struct Sets {
        std::vector<std::pair<VkDescriptorSet, Serials>> all;
        size_t used = 0;
    };

    DescriptorArena arena_;
    std::map<VkDescriptorSetLayout, Sets> byLayout_;
};

} // namespace aglow::gpu
