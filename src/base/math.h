// Boxes, small arithmetic, checks of input, and the bridge from the public types to glm's.
#pragma once

#include <aglow/types.h>

#include "base/shared.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace aglow {

using glm::dmat3, glm::dmat4, glm::dvec3, glm::dvec4;

template <typename T>
struct BoxOf {
    using Point = glm::vec<3, T>;

    Point min{std::numeric_limits<T>::max()};
    Point max{std::numeric_limits<T>::lowest()};

    bool empty() const { return min.x > max.x; }
    Point size() const { return max - min; }
    Point centre() const { return (min + max) * T(0.5); }
    T halfArea() const { return size().x * size().y + size().y * size().z + size().z * size().x; }
    Point corner(uint32_t i) const { return glm::mix(min, max, glm::bvec3(i & 1U, i & 2U, i & 4U)); }
    BoxOf padded(T margin) const { return {min - margin, max + margin}; }
    bool contains(const BoxOf& other) const {
        return glm::min(min, other.min) == min && glm::max(max, other.max) == max;
    }
    bool overlaps(const BoxOf& other) const {
        return min.x <= other.max.x && min.y <= other.max.y && min.z <= other.max.z && other.min.x <= max.x &&
               other.min.y <= max.y && other.min.z <= max.z;
    }
    void grow(const Point& point) { grow(BoxOf{point, point}); }
    void grow(const BoxOf& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
};

/// From a point to the nearest one of a box.
template <typename T>
T distanceTo(const BoxOf<T>& box, const glm::vec<3, T>& point) {
    return glm::distance(point, glm::clamp(point, box.min, box.max));
}

using Aabb = BoxOf<float>;      ///< In mesh space, or relative to the scene's origin.
using WorldBox = BoxOf<double>; ///< Absolute.

inline Aabb boundsOfTriangle(const vec3& a, const vec3& b, const vec3& c) {
    return {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
}

template <typename T>
BoxOf<T> unionOf(BoxOf<T> box, const BoxOf<T>& other) {
    box.grow(other);
    return box;
}

inline vec3 toGlm(Vec3 v) {
    return {v.x, v.y, v.z};
}
inline vec3 toGlm(Rgb c) {
    return {c.r, c.g, c.b};
}
inline dvec3 toGlm(const Position& p) {
    return {p.x, p.y, p.z};
}
inline WorldBox toGlm(const Box& box) {
    return {toGlm(box.min), toGlm(box.max)};
}
inline dmat4 toGlm(const Transform& t) {
    return {dvec4(toGlm(t.x), 0), dvec4(toGlm(t.y), 0), dvec4(toGlm(t.z), 0), dvec4(toGlm(t.origin), 1)};
}

inline Vec3 toVec3(const dvec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline Rgb toRgb(const vec3& c) {
    return {c.r, c.g, c.b};
}
inline Position toPosition(const dvec3& p) {
    return {p.x, p.y, p.z};
}
inline Transform toTransform(const dmat4& m) {
    return {toVec3(m[0]), toVec3(m[1]), toVec3(m[2]), toPosition(m[3])};
}

inline dvec3 transformPoint(const dmat4& matrix, const dvec3& point) {
    return matrix * dvec4(point, 1);
}

/// The same transform, into a space whose origin is at `origin`.
inline dmat4 relativeTo(dmat4 matrix, const dvec3& origin) {
    matrix[3] -= dvec4(origin, 0);
    return matrix;
}

inline WorldBox transformBox(const dmat4& matrix, const Aabb& box) {
    WorldBox result{matrix[3], matrix[3]};
    const auto add = [&](const dvec3& axis, double min, double max) { // Arvo 1990.
        result = {result.min + glm::min(axis * min, axis * max), result.max + glm::max(axis * min, axis * max)};
    };
    add(matrix[0], box.min.x, box.max.x);
    add(matrix[1], box.min.y, box.max.y);
    add(matrix[2], box.min.z, box.max.z);
    return box.empty() ? WorldBox() : result;
}

template <typename T>
T largest(const glm::vec<3, T>& v) {
    return std::max(std::max(v.x, v.y), v.z);
}

/// `count / divisor`, rounded up. It takes unsigned numbers, or vectors of them.
template <typename T, typename Divisor>
constexpr T ceilDiv(T count, Divisor divisor) {
    return (count + divisor - 1U) / divisor;
}

/// The least multiple of `step` that is `count` or more.
template <typename T, typename Step>
constexpr T roundUp(T count, Step step) {
    return ceilDiv(count, step) * step;
}

inline int longestAxis(const dvec3& size) {
    return size.x == largest(size) ? 0 : 1 + static_cast<int>(size.z > size.y);
}

inline float luminance(const vec3& color) {
    return glm::dot(color, vec3(0.2126F, 0.7152F, 0.0722F));
}

/// Far enough to hold any world, and near enough that squares of distances fit a float.
constexpr double farthestCoordinate = 1e12;

inline WorldBox allSpace() {
    return {dvec3(-farthestCoordinate), dvec3(farthestCoordinate)};
}

/// False for NaN too.
template <typename T>
bool isWithin(const glm::vec<3, T>& v, double min, double max) {
    return v.x >= min && v.x <= max && v.y >= min && v.y <= max && v.z >= min && v.z <= max;
}

inline bool isPosition(const dvec3& point) {
    return isWithin(point, -farthestCoordinate, farthestCoordinate);
}

inline bool isBox(const Box& box) {
    return isPosition(toGlm(box.min)) && isPosition(toGlm(box.max)) &&
           isWithin(toGlm(box).size(), 0, 2 * farthestCoordinate);
}

/// A box that is more than a point.
inline bool isVolume(const Box& box) {
    return isBox(box) && largest(toGlm(box).size()) > 0;
}

inline bool isLight(const Rgb& light) {
    return isWithin(toGlm(light), 0, std::numeric_limits<float>::max());
}

inline bool isDirection(const Vec3& direction) {
    return std::isnormal(glm::length(dvec3(toGlm(direction))));
}

/// Safe at any length that a float holds.
inline vec3 unitVector(const Vec3& direction) {
    return glm::normalize(dvec3(toGlm(direction)));
}

/// Finite, and far enough from singular to be inverted.
inline bool isInvertible(const Transform& transform) {
    const dmat3 m(toGlm(transform.x), toGlm(transform.y), toGlm(transform.z));
    const double volume = std::sqrt(glm::dot(m[0], m[0]) * glm::dot(m[1], m[1]) * glm::dot(m[2], m[2]));
    return isPosition(toGlm(transform.origin)) && std::isnormal(volume) &&
           std::abs(glm::determinant(m)) > 1e-9 * volume;
}

} // namespace aglow
