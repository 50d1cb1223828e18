#pragma once

#include <aglow/types.h>

#include "base/math.h"

#include <vulkan/vulkan_core.h>

#include <array>
#include <span>

namespace aglow::shadows {

/// What a camera sees, relative to its eye. A depth is measured from the eye, along `forward`.
class ViewVolume {
public:
    ViewVolume(const Camera& camera, VkExtent2D size);

    const dvec3& forward() const { return forward_; }
    bool isOrthographic() const { return isOrthographic_; }

    /// The corners of the slice between two depths.
    std::array<dvec3, 8> corners(double minDepth, double maxDepth) const;
    /// The least and the greatest depth, up to `range`, at which it may meet a box that is relative to the eye.
    glm::dvec2 depthsWithin(const WorldBox& box, double range) const;
    double diagonalAt(double depth) const;
    double pixelWidthAt(double depth) const { return diagonalAt(depth) / diagonalPixels_; }

private:
    std::array<dvec3, 4> starts_{}; // The edges, at depth 0,
    std::array<dvec3, 4> steps_{};  // and for each unit of depth.
    dvec3 forward_{0};
    double diagonalPixels_;
    bool isOrthographic_ = false;
};

/// A convex outline around some points within a circle, as its extent in a few directions.
class Outline {
public:
    /// The points are relative to the centre of the circle, whose radius is `range`.
    Outline(std::span<const glm::dvec2> points, double range, double margin);

    /// The min and max X between two values of Y. The min exceeds the max if the outline has no point there.
    glm::dvec2 spanBetween(double minY, double maxY) const;

private:
    static constexpr size_t sideCount = 16;

    std::array<dvec3, sideCount> sides_{}; // Normals and extents, scaled so that X is 1, -1 or 0.
};

} // namespace aglow::shadows
