#include "renderer/renderer.h"

#include "probes/field.h"
#include "renderer/shaders.h"

#include <glm/gtc/type_ptr.hpp>

namespace aglow::renderer {
namespace {

static_assert(static_cast<uint32_t>(Aov::Cascades) == AOV_CASCADES &&
              static_cast<uint32_t>(Aov::ProbeTiers) == AOV_PROBE_TIERS);

// Depth is a float's reciprocal, which is as precise wherever the near plane lies.
constexpr float nearPlane = 1e-7F;

// Probes are always still converging, so a live picture forgets. It forgets faster while the scene changes.
constexpr uint32_t liveFrames = 16;
constexpr uint32_t changingFrames = 4;

// Looks along -Z, with Y up.
dmat4 worldFromView(const assets::Viewpoint& viewpoint) {
    require(viewpoint.eye != viewpoint.target, "the eye and the target are the same point");
    const dvec3 back = glm::normalize(viewpoint.eye - viewpoint.target);
    const dvec3 across = glm::cross(glm::normalize(viewpoint.up), back);
    const dvec3 right = glm::normalize(glm::length(across) > 1e-9 ? across : glm::cross(dvec3(0, 0, -1), back));
    return {dvec4(right, 0), dvec4(glm::cross(back, right), 0), dvec4(back, 0), dvec4(viewpoint.eye, 1)};
}

// Reversed Z without a far plane. `jitter` is in pixels.
dmat4 clipFromView(double fovDegrees, glm::dvec2 size, glm::dvec2 jitter) {
    const double focal = 1 / std::tan(glm::radians(fovDegrees) / 2);
    return {{focal * size.y / size.x, 0, 0, 0}, {0, -focal, 0, 0}, {2.0 * jitter / size, 0, -1}, {0, 0, nearPlane, 0}};
}

// Halton's sequence, which begins at the pixel's centre.
glm::dvec2 jitterOf(uint32_t index) {
    const auto radicalInverse = [index](uint32_t base) {
        double value = 0;
        double digit = 1;
        for (uint32_t rest = index; rest != 0; rest /= base) {
            digit /= base;
            value += digit * (rest % base);
        }
        return value;
    };
    return glm::fract(glm::dvec2(radicalInverse(2), radicalInverse(3)) + 0.5) - 0.5;
}

gpu::Image createImage(gpu::Device& device, uvec2 size, VkFormat format) {
    return {device, "renderer.images", {format, size.x, size.y}};
}

} // namespace

Renderer::Renderer(Lighting& lighting, uvec2 size)
    : lighting_(lighting), device_(lighting.world().device()), size_(size),
      resolve_(orThrow(Resolve::create(lighting.scene()))),
      places_(device_, "renderer.images", size_t{size.x} * size.y * sizeof(uvec4)),
      histogram_(device_, "renderer.exposure", HISTOGRAM_BINS * sizeof(uint32_t)),
      exposure_(device_, "renderer.exposure", sizeof(float)),
      normals_(createImage(device_, size, VK_FORMAT_R16G16B16A16_SFLOAT)),
      depths_(createImage(device_, size, VK_FORMAT_R32_SFLOAT)),
      albedos_(createImage(device_, size, VK_FORMAT_R16G16B16A16_SFLOAT)),
      emissions_(createImage(device_, size, VK_FORMAT_R32G32B32A32_SFLOAT)),
      direct_(createImage(device_, size, VK_FORMAT_R32G32B32A32_SFLOAT)),
      indirect_(createImage(device_, size, VK_FORMAT_R32G32B32A32_SFLOAT)),
      picture_(createImage(device_, size, VK_FORMAT_R32G32B32A32_SFLOAT)),
      display_(createImage(device_, size, VK_FORMAT_R8G8B8A8_UNORM)) {}

float Renderer::weightOfFrame(const Shot& shot) {
    const bool reference = lighting_.gi() == Gi::Reference;
    const bool changed = lighting_.sceneChanged();
    if (!lastShot_ || shot.viewpoint != lastShot_->viewpoint || shot.aov != lastShot_->aov || (changed && reference)) {
        framesAveraged_ = 0;
    }
    ++framesAveraged_;
    if (!reference) {
        framesAveraged_ = std::min(framesAveraged_, changed ? changingFrames : liveFrames);
    }
    return 1 / static_cast<float>(framesAveraged_);
}

void Renderer::record(VkCommandBuffer commands, const Shot& shot) {
    require(shot.aov < Aov::Cascades || lighting_.ddgi() != nullptr,
            "views of the probes need a technique with probes");
    const dmat4 pose = worldFromView(shot.viewpoint);
    const glm::dvec2 jitter = jitterOf(lighting_.frame() - 1);
    const double pixel = 2 * std::tan(glm::radians(shot.viewpoint.fovDegrees) / 2) / size_.y;
    const glm::dvec2 first = (0.5 + jitter - glm::dvec2(size_) / 2.0) * pixel;
    const ViewConstants view{.eye = shot.viewpoint.eye - lighting_.world().origin(),
                             .frame = lighting_.frame(),
                             .corner = pose * dvec4(first.x, -first.y, -1, 0),
                             .near = nearPlane,
                             .right = pose[0] * pixel,
                             .spread = lighting_.gi() == Gi::Reference ? 0 : static_cast<float>(pixel / 2),
                             .down = pose[1] * -pixel,
                             .aov = static_cast<uint32_t>(shot.aov),
                             .size = size_,
                             .weight = weightOfFrame(shot),
                             .exposure = shot.exposureStops ? std::exp2(*shot.exposureStops) : 0};

    recordSurfaces(commands, view);
    if (const Ddgi* probes = lighting_.ddgi()) {
        ResolveFrame frame{.camera = {.worldFromView = toTransform(pose)},
                           .size = {size_.x, size_.y},
                           .depth = {depths_.view(), VK_IMAGE_LAYOUT_GENERAL},
                           .normal = {normals_.view(), VK_IMAGE_LAYOUT_GENERAL},
                           .output = {indirect_.view(), VK_IMAGE_LAYOUT_GENERAL}};
        const mat4 projection = clipFromView(shot.viewpoint.fovDegrees, size_, jitter);
        std::copy_n(glm::value_ptr(projection), frame.camera.clipFromView.size(), frame.camera.clipFromView.begin());
        orThrow(resolve_.record(commands, *probes, frame));
    }
    recordPicture(commands, view);
    lastShot_ = shot;
}

void Renderer::recordSurfaces(VkCommandBuffer commands, const ViewConstants& view) {
    gpu::Recorder recorder(device_, commands, "renderer.upload");
    const gpu::SharedSet scene = lighting_.world().bindings();
    if (!lastShot_) {
        device_.compile({&shaders::gbuffer, &shaders::direct, &shaders::compose, &shaders::expose}, scene.options);
        recorder.clear(indirect_);
        recorder.clear(histogram_);
        recorder.clear(exposure_);
    }
    recorder.pass(shaders::gbuffer)
        .uses(scene)
        .writes(places_, normals_, depths_, albedos_, emissions_)
        .constants(view)
        .run(size_.x, size_.y);
    recorder.pass(shaders::direct)
        .uses(scene)
        .reads(places_, normals_)
        .writes(direct_)
        .constants(view)
        .run(size_.x, size_.y);
    if (lighting_.gi() == Gi::Reference) {
        recorder.pass(shaders::paths)
            .uses(scene)
            .reads(places_, normals_)
            .writes(indirect_)
            .constants(view)
            .run(size_.x, size_.y);
    }
    if (view.aov >= AOV_CASCADES) {
        recorder.pass(shaders::probe_view)
            .uses(lighting_.ddgi()->internal().bindings())
            .reads(depths_, exposure_)
            .writes(albedos_, emissions_)
            .constants(view)
            .run(size_.x, size_.y);
    }
}

void Renderer::recordPicture(VkCommandBuffer commands, const ViewConstants& view) {
    gpu::Recorder recorder(device_, commands, "renderer.upload");
    recorder.pass(shaders::compose)
        .reads(normals_, albedos_, emissions_, direct_, indirect_)
        .writes(picture_)
        .constants(view)
        .run(size_.x, size_.y);
    recorder.pass(shaders::meter)
        .reads(picture_)
        .writes(histogram_)
        .constants(view)
        .run((size_.x + 3) / 4, (size_.y + 3) / 4);
    recorder.pass(shaders::expose).writes(histogram_, exposure_).constants(view).runGroups(1);
    recorder.pass(shaders::tonemap).reads(picture_, exposure_).writes(display_).constants(view).run(size_.x, size_.y);
}

gpu::Buffer Renderer::read(Host& host, const gpu::Image& image, size_t pixelBytes) const {
    gpu::Buffer readback(device_, "renderer.readback", pixelBytes * size_.x * size_.y, gpu::Memory::Readback);
    host.frame(
        [&](VkCommandBuffer commands) { gpu::Recorder(device_, commands, "renderer.readback").copy(image, readback); });
    host.waitUntilIdle();
    return readback;
}

assets::FloatPicture Renderer::linearPicture(Host& host) const {
    const gpu::Buffer readback = read(host, picture_, sizeof(vec4));
    assets::FloatPicture picture{size_.x, size_.y, {}};
    for (const vec4& pixel : readback.mapped<vec4>()) {
        picture.pixels.insert(picture.pixels.end(), {pixel.r, pixel.g, pixel.b});
    }
    return picture;
}

assets::BytePicture Renderer::displayPicture(Host& host) const {
    const gpu::Buffer readback = read(host, display_, 4);
    const std::span<uint8_t> bytes = readback.mapped<uint8_t>();
    return {size_.x, size_.y, {bytes.begin(), bytes.end()}};
}

} // namespace aglow::renderer
