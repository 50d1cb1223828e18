#pragma once

#include "shadows/records.h"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace aglow::shadows {

using Tile = glm::vec<2, int64_t>;

/// A square window on an endless grid of tiles, and which of those in it have been traced.
class TileWindow {
public:
    static constexpr int64_t side = TILES_PER_SIDE;

    const Tile& first() const { return first_; }

    /// Slides as little as it must to take in both tiles, which must be less than its side apart.
    void cover(const Tile& min, const Tile& max) {
        const Tile step = glm::clamp(first_, max - (side - 1), min) - first_;
        const std::array<uint32_t, side> before = std::exchange(rows_, {});
        for (int64_t y = std::max<int64_t>(-step.y, 0); y < std::min(side - step.y, side) && std::abs(step.x) < side;
             ++y) {
            rows_[y] = step.x >= 0 ? before[y + step.y] >> step.x : before[y + step.y] << -step.x;
        }
        first_ += step;
    }

    /// Marks a run of a row as traced. Returns a bit for each of the window's columns in which it was not.
    uint32_t claim(int64_t y, double minX, double maxX) {
        uint32_t& row = rows_.at(y - first_.y);
        const uint32_t missing = bitsBetween(minX, maxX, first_.x) & ~row;
        row |= missing;
        return missing;
    }

    void invalidate(const glm::dvec2& min, const glm::dvec2& max) {
        const uint32_t columns = bitsBetween(min.x, max.x, first_.x);
        for (uint32_t rows = bitsBetween(min.y, max.y, first_.y); rows != 0; rows &= rows - 1) {
            rows_[std::countr_zero(rows)] &= ~columns;
        }
    }

private:
    // A bit for each tile of the window that holds any of a range, which is measured in tiles.
    static uint32_t bitsBetween(double min, double max, int64_t first) {
        const auto countBelow = [first](double coordinate) {
            return static_cast<uint32_t>(std::clamp<double>(coordinate - static_cast<double>(first), 0, side));
        };
        const auto ones = [](uint32_t count) { return static_cast<uint32_t>((uint64_t{1} << count) - 1); };
        return min <= max ? ones(countBelow(max + 1)) & ~ones(countBelow(min)) : 0;
    }

    Tile first_{0};
    std::array<uint32_t, side> rows_{}; // A bit for each tile.
};

} // namespace aglow::shadows
