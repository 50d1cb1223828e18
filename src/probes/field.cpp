#include "probes/field.h"

#include <aglow/probes.h>

#include "probes/records.h"

namespace aglow {
namespace probes {
namespace {

constexpr std::array<gpu::ShaderBinding, 9> applicationBindings{{{0, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
                                                                 {0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                                                                 {0, 2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                                                                 {0, 3, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                                                                 {0, 4, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
                                                                 {0, 5, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
                                                                 {0, 6, VK_DESCRIPTOR_TYPE_SAMPLER},
                                                                 {0, 7, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                                                                 {0, 8, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}}};

} // namespace

std::vector<dvec3> checkedFoci(std::span<const Position> foci) {
    static_assert(MAX_FOCI == maxFoci);
    require(!foci.empty() && foci.size() <= maxFoci, "probes take 1 to 4 foci");
    std::vector<dvec3> checked;
    for (const Position& focus : foci) {
        require(isPosition(checked.emplace_back(toGlm(focus))), "the focus is NaN or beyond 1e12");
    }
    return checked;
}

Field::Field(scene::SceneView scene, bool isBaked)
    : scene_(std::move(scene)), isBaked_(isBaked), bindings_{grid_,
                                                             ddgi_.records,
                                                             ddgi_.offsets,
                                                             ddgi_.cells,
                                                             ddgi_.irradiance,
                                                             ddgi_.distances,
                                                             gpu::Binding(scene_.device().linearSampler()),
                                                             prt_.tree,
                                                             prt_.probes},
      applicationLayout_(gpu::createSetLayout(scene_.device().vk, applicationBindings, 0, VK_SHADER_STAGE_ALL)) {}

void Field::uploadGrid(gpu::Recorder& recorder, const AglowGrid& grid) {
    if (grid_) {
        recorder.uploadValue(grid_, grid);
        return;
    }
    // Every binding needs a resource, so those of the other kind of probe get placeholders.
    gpu::Device& device = recorder.device();
    const gpu::Buffer emptyBuffer = recorder.clearedBuffer("probes.grid", 0);
    const gpu::Image emptyImage(device, "probes.grid", {VK_FORMAT_R16G16B16A16_SFLOAT});
    const gpu::Buffer gridBuffer(device, "probes.grid", sizeof(AglowGrid));
    recorder.clear(emptyImage);
    recorder.uploadValue(gridBuffer, grid);
    ddgi_ = {emptyBuffer, emptyBuffer, emptyBuffer, emptyImage, emptyImage};
    prt_ = {emptyBuffer, emptyBuffer};
    grid_ = gridBuffer;
}

void Field::publish(gpu::Recorder& recorder, const DdgiResources& resources, const AglowGrid& grid) {
    uploadGrid(recorder, grid);
    ddgi_ = resources;
}

void Field::publish(gpu::Recorder& recorder, const PrtResources& resources, const AglowBake& bake) {
    uploadGrid(recorder, {.bake = bake});
    prt_ = resources;
}

gpu::SpecConstants Field::specConstants() const {
    return scene_.specConstants() | gpu::specConstant(SPEC_BAKED, isBaked_);
}

gpu::SharedSet Field::bindings() const {
    require(static_cast<bool>(grid_), "record the probes before anything that reads them");
    return {gpu::PROBES_SET, bindings_, gpu::specConstant(SPEC_BAKED, isBaked_)};
}

VkDescriptorSet Field::applicationSet() const {
    const gpu::SharedSet shared = bindings();
    gpu::Device& device = scene_.device();
    for (const gpu::Binding& binding : shared.bindings) {
        if (binding.owner != nullptr) {
            device.hold(*binding.owner);
        }
    }
    return device.frame().descriptors.write(*applicationLayout_, applicationBindings, 0, shared.bindings);
}

} // namespace probes

VkDescriptorSetLayout Probes::descriptorSetLayout() const {
    return impl_->applicationLayout();
}

Result<VkDescriptorSet> Probes::descriptorSet() const {
    return guarded([&] { return impl_->applicationSet(); });
}

} // namespace aglow
