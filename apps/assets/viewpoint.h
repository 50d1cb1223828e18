#pragma once

#include "base/math.h"

#include <utility>

namespace aglow::assets {

struct Viewpoint {
    dvec3 eye{0, 0, 1};
    dvec3 target{0};
    dvec3 up{0, 1, 0};
    double fovDegrees = 60; ///< Vertical.
    double height = 0;      ///< Of an orthographic view; 0 for a perspective one.

    bool operator==(const Viewpoint&) const = default;
};

/// Its right, its up and its back, as columns.
inline dmat3 axesOf(const Viewpoint& view) {
    const dvec3 back = glm::normalize(view.eye - view.target);
    const dvec3 across = glm::cross(glm::normalize(view.up), back);
    const dvec3 right = glm::normalize(glm::length(across) > 1e-9 ? across : glm::cross(dvec3(0, 0, -1), back));
    return {right, glm::cross(back, right), back};
}

/// The angle of the rotation R between two views, roll included: trace(R) = 1 + 2 cos(angle).
inline double radiansBetween(const Viewpoint& a, const Viewpoint& b) {
    const dmat3 turn = glm::transpose(axesOf(a)) * axesOf(b);
    return std::acos(std::clamp((turn[0][0] + turn[1][1] + turn[2][2] - 1) / 2, -1.0, 1.0));
}

/// The origin and the unit direction of the ray through a point of the image, from (0, 0) to (1, 1).
inline std::pair<dvec3, dvec3> rayThrough(const Viewpoint& view, double aspect, const glm::dvec2& inImage) {
    const dmat3 axes = axesOf(view);
    const dvec3 lateral = axes * dvec3((2.0 * inImage - 1.0) * glm::dvec2(aspect, 1), 0);
    if (view.height > 0) {
        return {view.eye + lateral * (view.height / 2), -axes[2]};
    }
    return {view.eye, glm::normalize(lateral * std::tan(glm::radians(view.fovDegrees) / 2) - axes[2])};
}

} // namespace aglow::assets
