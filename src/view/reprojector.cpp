#include "view/reprojector.h"

#include <glm/gtc/matrix_transform.hpp>

namespace aglow::view {

Reprojection Reprojector::advance(const Frame& frame) {
    require(isWithin(vec3(frame.motionScale, 0), -1e9, 1e9) && isWithin(vec3(frame.jitter, 0), -8, 8),
            "the motion's scale must be finite, and the jitter within 8 pixels");
    const Frame last = std::exchange(last_, frame).value_or(frame);
    const dvec3 back = toGlm(last.camera.worldFromView.origin) - toGlm(frame.camera.worldFromView.origin);
    const dmat4 offsetFromLast = glm::translate(dmat4(1), back) * offsetFromPixel(last.camera, frame.size);
    const vec2 scale = vec2(last.size.width, last.size.height) / vec2(frame.size.width, frame.size.height);
    return {.lastPixelFromOffset = glm::inverse(offsetFromLast),
            .offsetFromLastPixel = offsetFromLast,
            .motionScale = frame.motionScale,
            .jitterStep = frame.jitter - last.jitter / scale,
            .lastScale = scale,
            .lastSize = {last.size.width, last.size.height}};
}

} // namespace aglow::view
