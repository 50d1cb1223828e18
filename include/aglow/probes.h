#pragma once

#include <aglow/result.h>

#include <vulkan/vulkan_core.h>

#include <memory>

namespace aglow {

namespace probes {
class Field;
struct UsageFeedback;
} // namespace probes

/// The most places that one technique can centre on, such as the players of a split screen.
constexpr uint32_t maxFoci = 4;

/// Indirect irradiance throughout a scene, whichever technique computes it.
///
/// Read it per pixel with Resolve, or in your own shaders through <aglow/shaders/irradiance.glsl>.
class AGLOW_API Probes {
public:
    /// For your pipeline layouts, at the index that you define as AGLOW_SET. Visible to all stages.
    VkDescriptorSetLayout descriptorSetLayout() const;

    /// Ask each frame, after the technique's `record`. The set is valid for that frame.
    Result<VkDescriptorSet> descriptorSet() const;

protected:
    Probes(std::shared_ptr<const probes::Field> field, std::shared_ptr<probes::UsageFeedback> feedback)
        : impl_(std::move(field)), feedback_(std::move(feedback)) {}

private:
    friend struct detail::Access;

    std::shared_ptr<const probes::Field> impl_;
    std::shared_ptr<probes::UsageFeedback> feedback_; // Null if the technique takes none.
};

} // namespace aglow
