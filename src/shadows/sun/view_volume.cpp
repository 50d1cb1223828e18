#include "shadows/sun/view_volume.h"

#include "view/screen.h"

#include <numbers>

namespace aglow::shadows {

using glm::dvec2;

ViewVolume::ViewVolume(const Camera& camera, VkExtent2D size) : diagonalPixels_(std::hypot(size.width, size.height)) {
    const dmat4 offsetFromPixel = view::offsetFromPixel(camera, size);
    const auto point = [&](const dvec2& uv, double depth) {
        const dvec4 projected = offsetFromPixel * dvec4(uv * dvec2(size.width, size.height), depth, 1);
        return dvec3(projected) / projected.w;
    };
    const dvec3 middle = point({0.5, 0.5}, 0.5);
    forward_ = glm::normalize(glm::cross(point({1, 0.5}, 0.5) - middle, point({0.5, 1}, 0.5) - middle));
    forward_ *= glm::dot(forward_, middle) < 0 ? -1 : 1;
    isOrthographic_ = offsetFromPixel[2].w == 0;
    for (uint32_t i = 0; i < starts_.size(); ++i) {
        const dvec2 uv(i & 1U, i >> 1U);
        const dvec3 direction = point(uv, 0.75) - point(uv, 0.25);
        steps_.at(i) = direction / glm::dot(direction, forward_);
        starts_.at(i) = point(uv, 0.25) - steps_.at(i) * glm::dot(point(uv, 0.25), forward_);
    }
}

std::array<dvec3, 8> ViewVolume::corners(double minDepth, double maxDepth) const {
    std::array<dvec3, 8> corners{};
    for (size_t i = 0; i < corners.size(); ++i) {
        corners.at(i) = starts_.at(i % 4) + steps_.at(i % 4) * (i < 4 ? minDepth : maxDepth);
    }
    return corners;
}

dvec2 ViewVolume::depthsWithin(const WorldBox& box, double range) const {
    constexpr int slabs = 128;
    dvec2 depths(range, 0);
    for (int slab = 0; slab < slabs; ++slab) {
        const dvec2 ends = dvec2(slab, slab + 1) * (range / slabs);
        WorldBox seen;
        std::ranges::for_each(corners(ends.x, ends.y), [&](const dvec3& corner) { seen.grow(corner); });
        depths = seen.overlaps(box) ? dvec2(std::min(depths.x, ends.x), ends.y) : depths;
    }
    return depths;
}

double ViewVolume::diagonalAt(double depth) const {
    return glm::distance(starts_[0] + steps_[0] * depth, starts_[3] + steps_[3] * depth);
}

Outline::Outline(std::span<const dvec2> points, double range, double margin) {
    const dvec2 step(std::cos(2 * std::numbers::pi / sideCount), std::sin(2 * std::numbers::pi / sideCount));
    dvec2 normal(1, 0);
    for (dvec3& side : sides_) {
        double extent = -range;
        for (const dvec2& point : points) {
            extent = std::max(extent, glm::dot(point, normal));
        }
        side = dvec3(normal, std::min(extent, range) + margin) / (std::abs(normal.x) > 0.1 ? std::abs(normal.x) : 1);
        normal = normal.x * step + normal.y * dvec2(-step.y, step.x);
    }
}

dvec2 Outline::spanBetween(double minY, double maxY) const {
    dvec2 span(-sides_[sideCount / 2].z, sides_[0].z);
    for (const dvec3& side : sides_) {
        const double room = side.z - std::min(side.y * minY, side.y * maxY);
        if (side.x > 0.1) {
            span.y = std::min(span.y, room);
        } else if (side.x < -0.1) {
            span.x = std::max(span.x, -room);
        } else if (room < 0) {
            return {1, 0};
        }
    }
    return span;
}

} // namespace aglow::shadows
