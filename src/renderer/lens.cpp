#include "renderer/lens.h"

#include "gpu/failure.h"
#include "renderer/records.h"

#include <glm/gtc/type_ptr.hpp>

namespace aglow::renderer {
namespace {

// Looks along -Z, with Y up.
dmat4 poseOf(const assets::Viewpoint& viewpoint) {
    require(viewpoint.eye != viewpoint.target, "the eye and the target are the same point");
    const dvec3 back = glm::normalize(viewpoint.eye - viewpoint.target);
    const dvec3 across = glm::cross(glm::normalize(viewpoint.up), back);
    const dvec3 right = glm::normalize(glm::length(across) > 1e-9 ? across : glm::cross(dvec3(0, 0, -1), back));
    return {dvec4(right, 0), dvec4(glm::cross(back, right), 0), dvec4(back, 0), dvec4(viewpoint.eye, 1)};
}

} // namespace

Lens::Lens(const assets::Viewpoint& viewpoint, uvec2 size, glm::dvec2 jitter)
    : worldFromView_(poseOf(viewpoint)), focal_(1 / std::tan(glm::radians(viewpoint.fovDegrees) / 2)), size_(size),
      jitter_(jitter) {}

Camera Lens::camera() const {
    const mat4 projection = dmat4({focal_ * size_.y / size_.x, 0, 0, 0}, {0, -focal_, 0, 0},
                                  {2.0 * jitter_ / size_, 0, -1}, {0, 0, NEAR_PLANE, 0});
    Camera camera{.worldFromView = toTransform(worldFromView_)};
    std::copy_n(glm::value_ptr(projection), camera.clipFromView.size(), camera.clipFromView.begin());
    return camera;
}

double Lens::pixelAngle() const {
    return 2 / (focal_ * size_.y);
}

dmat3 Lens::rayFromPixel() const {
    const glm::dvec2 first = (0.5 + jitter_ - size_ / 2.0) * pixelAngle();
    return dmat3(worldFromView_) * dmat3({pixelAngle(), 0, 0}, {0, -pixelAngle(), 0}, {first.x, -first.y, -1});
}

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

} // namespace aglow::renderer
