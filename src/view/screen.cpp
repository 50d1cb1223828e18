#include "view/screen.h"

#include <glm/gtc/type_ptr.hpp>

namespace aglow::view {
namespace {

dmat4 viewFromClip(const Camera& camera) {
    return glm::inverse(dmat4(glm::make_mat4(camera.clipFromView.data())));
}

// The far plane is the one further from the eye. Cross-multiplied, as it may lie at infinity.
bool hasReversedDepth(const Camera& camera) {
    const dvec4 atZero = viewFromClip(camera) * dvec4(0, 0, 0, 1);
    const dvec4 atOne = viewFromClip(camera) * dvec4(0, 0, 1, 1);
    return std::abs(atZero.z * atOne.w) > std::abs(atOne.z * atZero.w);
}

} // namespace

dmat4 offsetFromPixel(const Camera& camera, VkExtent2D size) {
    require(size.width != 0 && size.height != 0, "the size of a picture or a viewport is 0");
    require(isInvertible(camera.worldFromView) && std::isfinite(glm::determinant(viewFromClip(camera))),
            "the camera's transform or projection is singular or NaN");
    const double down = camera.flippedViewport ? -1 : 1;
    const dmat4 clipFromPixel({2.0 / size.width, 0, 0, 0}, {0, down * 2 / size.height, 0, 0}, {0, 0, 1, 0},
                              {-1, -down, 0, 1});
    return dmat4(dmat3(toGlm(camera.worldFromView))) * viewFromClip(camera) * clipFromPixel;
}

gpu::Binding Screen::target(const ImageView& image, const char* name) {
    if (image.layout != VK_IMAGE_LAYOUT_GENERAL) {
        throw Failure(ErrorCode::InvalidArgument, std::string("the ") + name + " image must be in the GENERAL layout");
    }
    return gpu::bindingOf(image, name);
}

ScreenConstants Screen::describe(const scene::SceneView& scene, const Camera& camera, VkExtent2D size, float exposure,
                                 const GBuffer& gBuffer) {
    require(exposure > 0 && std::isfinite(exposure), "the exposure must be positive and finite");
    const auto [x, y] = gBuffer.offset;
    require(std::min(x, y) >= 0 && std::max(x, y) < 65536, "the G-buffer's offset must be 0 to 65,535");
    require(gBuffer.normalEncoding >= NormalEncoding::Signed &&
                gBuffer.normalEncoding <= NormalEncoding::UnsignedOctahedral,
            "there is no such NormalEncoding");
    require(gBuffer.slack.value_or(0) >= 0 && gBuffer.slack.value_or(0) <= farthestCoordinate,
            "the slack must be 0 to 1e12");
    const WorldBox bounds = scene.bounds();
    return {.offsetFromPixel = offsetFromPixel(camera, size),
            .eye = toGlm(camera.worldFromView.origin) - scene.origin(),
            .exposure = exposure,
            .size = {size.width, size.height},
            .nearDepth = hasReversedDepth(camera) ? 1.0F : 0.0F,
            .corner = static_cast<uint32_t>(x) | static_cast<uint32_t>(y) << 16U,
            .rounding = bounds.empty() ? 0 : static_cast<float>(4e-7 * largest(bounds.size()))};
}

void Screen::setGloss(const Gloss& gloss) {
    require(gloss.roughness.channel < 4 && gloss.metallic.channel < 4, "an image's channel must be 0 to 3");
    const bool hasMetallic = gloss.metallic.image.view != VK_NULL_HANDLE;
    roughness_ = gpu::bindingOf(gloss.roughness.image, "roughness");
    metallic_ = hasMetallic ? gpu::bindingOf(gloss.metallic.image, "metallic") : depth_;
    setMappedNormal(gloss.mappedNormal);
    constants.flags |= gloss.roughness.channel | gloss.metallic.channel << 2U | (hasMetallic ? HAS_METALLIC : 0) |
                       (gloss.tracesMirrorsApart ? TRACES_MIRRORS_APART : 0);
    constants.maxRoughness = gloss.maxRoughness;
}

void Screen::setMappedNormal(const ImageView& image) {
    if (image.view != VK_NULL_HANDLE) {
        mappedNormal_ = gpu::bindingOf(image, "mapped normal");
        constants.flags |= HAS_MAPPED_NORMALS;
    }
}

gpu::Pass Screen::pass(gpu::Recorder& recorder, const gpu::Shader& shader) const {
    gpu::Pass pass = recorder.pass(shader);
    pass.reads(depth_, normal_).constants(constants);
    return pass;
}

} // namespace aglow::view
