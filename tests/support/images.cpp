#include "support/images.h"

#include "base/access.h"

#include <glm/gtc/packing.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace aglow::tests {
namespace {

gpu::Image filled(const gpu::ImageShape& shape, std::span<const std::byte> bytes) {
    gpu::Device& device = *implOf(vulkan().context());
    gpu::Image image(device, "tests.images", shape);
    vulkan().frame(
        [&](VkCommandBuffer commands) { gpu::Recorder(device, commands, "tests.upload").upload(image, bytes); });
    return image;
}

} // namespace

TestImage::TestImage(uvec2 size, std::span<const float> values, bool layered)
    : image_(filled({VK_FORMAT_R32_SFLOAT, size.x, size.y, layered ? 1U : 0U}, std::as_bytes(values))) {}

TestImage::TestImage(uvec2 size, std::span<const vec4> values) {
    std::vector<uint64_t> halves;
    std::ranges::transform(values, std::back_inserter(halves), glm::packHalf4x16);
    image_ = filled({VK_FORMAT_R16G16B16A16_SFLOAT, size.x, size.y}, std::as_bytes(std::span(halves)));
}

TestImage::TestImage(uvec2 size, const vec4& value) : TestImage(size, std::vector(size_t{size.x} * size.y, value)) {}

std::vector<vec4> TestImage::pixels() const {
    gpu::Device& device = *implOf(vulkan().context());
    const gpu::Buffer readback(device, "tests.images", sizeof(uint64_t) * image_.shape().width * image_.shape().height,
                               gpu::Memory::Readback);
    vulkan().frame(
        [&](VkCommandBuffer commands) { gpu::Recorder(device, commands, "tests.upload").copy(image_, readback); });
    vulkan().waitUntilIdle();
    std::vector<vec4> values;
    std::ranges::transform(readback.mapped<uint64_t>(), std::back_inserter(values), glm::unpackHalf4x16);
    return values;
}

std::vector<vec3> TestImage::colors() const {
    std::vector<vec3> values;
    std::ranges::transform(pixels(), std::back_inserter(values), [](const vec4& pixel) { return vec3(pixel); });
    return values;
}

Camera cameraOf(const dmat4& viewFromWorld, const dmat4& clipFromView, bool flipped) {
    Camera camera{.worldFromView = toTransform(glm::inverse(viewFromWorld)), .flippedViewport = flipped};
    const mat4 projection = clipFromView;
    std::copy_n(glm::value_ptr(projection), camera.clipFromView.size(), camera.clipFromView.begin());
    return camera;
}

Camera cameraAbove(double height, double width) {
    return cameraOf(glm::lookAtRH(dvec3(0, height, 0), dvec3(0), {0, 0, -1}),
                    glm::orthoRH_ZO(-width / 2, width / 2, width / 2, -width / 2, 0.0, 2 * height));
}

} // namespace aglow::tests
