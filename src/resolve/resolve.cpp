#include <aglow/resolve.h>

#include "probes/field.h"
#include "resolve/records.h"
#include "resolve/shaders.h"
#include "scene/world.h"

#include <glm/gtc/type_ptr.hpp>

namespace aglow {
namespace {

resolve::ResolveConstants constantsFor(const ResolveFrame& frame, const dvec3& origin) {
    const dmat4 viewFromClip = glm::inverse(dmat4(glm::make_mat4(frame.camera.clipFromView.data())));
    require(isInvertible(frame.camera.worldFromView) && std::isfinite(glm::determinant(viewFromClip)),
            "the camera's transform or projection is singular or NaN");
    const double down = frame.camera.flippedViewport ? -1 : 1;
    const dmat4 clipFromPixel({2.0 / frame.size.width, 0, 0, 0}, {0, down * 2 / frame.size.height, 0, 0}, {0, 0, 1, 0},
                              {-1, -down, 0, 1});
    const dmat4 offsetFromView = dmat3(toGlm(frame.camera.worldFromView));

    // The far plane is the one further from the eye. Cross-multiplied, as it may lie at infinity.
    const dvec4 atZero = viewFromClip * dvec4(0, 0, 0, 1);
    const dvec4 atOne = viewFromClip * dvec4(0, 0, 1, 1);
    const bool reversed = std::abs(atZero.z * atOne.w) > std::abs(atOne.z * atZero.w);
    return {.offsetFromPixel = offsetFromView * viewFromClip * clipFromPixel,
            .eye = toGlm(frame.camera.worldFromView.origin) - origin,
            .exposure = frame.exposure,
            .size = {frame.size.width, frame.size.height},
            .nearDepth = reversed ? 1.0F : 0.0F,
            .hasNormals = frame.normal.view != VK_NULL_HANDLE ? 1U : 0U};
}

gpu::Binding bindingOf(const ImageView& image) {
    require(image.view != VK_NULL_HANDLE && image.layout != VK_IMAGE_LAYOUT_UNDEFINED,
            "resolve needs depth and output, and the layout of each image");
    return {image.view, image.layout};
}

} // namespace

Result<Resolve> Resolve::create(Scene& scene) {
    return Resolve(scene.internal());
}

Status Resolve::record(VkCommandBuffer commands, const Probes& probes, const ResolveFrame& frame) {
    return guarded([&] {
        require(frame.size.width != 0 && frame.size.height != 0, "resolve needs the images' size");
        require(frame.output.layout == VK_IMAGE_LAYOUT_GENERAL, "resolve's output must be in the GENERAL layout");
        require(frame.exposure > 0 && std::isfinite(frame.exposure), "the exposure must be positive and finite");
        require(&probes.internal().device() == &world_->device(), "these probes belong to another Context");
        const resolve::ResolveConstants constants = constantsFor(frame, world_->origin());
        gpu::Recorder(world_->device(), commands, "resolve.upload")
            .pass(resolve::shaders::irradiance)
            .uses(probes.internal().bindings())
            .reads(bindingOf(frame.depth), bindingOf(constants.hasNormals != 0 ? frame.normal : frame.depth))
            .writes(bindingOf(frame.output))
            .constants(constants)
            .run(frame.size.width, frame.size.height);
    });
}

} // namespace aglow
