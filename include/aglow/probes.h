#pragma once

#include <aglow/result.h>

#include <vulkan/vulkan_core.h>

#include <memory>

namespace aglow {

namespace probes {
class Field;
}

/// Indirect irradiance throughout a scene, whichever technique computes it.
///
/// Read it per pixel with Resolve, or in your own shaders through <aglow/shaders/irradiance.glsl>.
class AGLOW_API Probes {
public:
    /// For your pipeline layouts, at the index that you define as AGLOW_SET. Visible to all stages.
    VkDescriptorSetLayout descriptorSetLayout() const;

    /// Ask each frame, after the technique's `record`. The set is valid for that frame.
    Result<VkDescriptorSet> descriptorSet() const;

    /// For Aglow's own use.
    const probes::Field& internal() const { return *field_; }

protected:
    explicit Probes(std::shared_ptr<const probes::Field> field) : field_(std::move(field)) {}

private:
    std::shared_ptr<const probes::Field> field_;
};

} // namespace aglow
