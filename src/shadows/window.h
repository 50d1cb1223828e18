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
class Window {
public:
    static constexpr int64_t side = TILES_PER_SIDE;

    const Tile& first() const { return first_; }

    /// Slides as little as it must to take in both tiles, which must be less than its side apart.
    void cover(const Tile& low, const Tile& high) {
        const Tile step = glm::clamp(first_, high - (side - 1), low) - first_;
        const std::array<uint32_t, side> before = std::exchange(rows_, {});
        for (int64_t y = std::max<int64_t>(-step.y, 0); y < std::min(side - step.y, side) && std::abs(step.x) < side;
             ++y) {
            rows_[y] = step.x >= 0 ? before[y + step.y] >> step.x : before[y + step.y] << -step.x;
        }
        first_ += step;
    }

    /// Takes a run of a row as traced. Returns a bit for each of the window's columns in which it was not.
    uint32_t claim(int64_t y, double lowX, double highX) {
        uint32_t& row = rows_.at(y - first_.y);
        const uint32_t missing = bitsBetween(lowX, highX, first_.x) & ~row;
        row |= missing;
        return missing;
    }

    void forget(const glm::dvec2& low, const glm::dvec2& high) {
        const uint32_t columns = bitsBetween(low.x, high.x, first_.x);
        for (uint32_t rows = bitsBetween(low.y, high.y, first_.y); rows != 0; rows &= rows - 1) {
            rows_[std::countr_zero(rows)] &= ~columns;
        }
    }

private:
    // A bit for each tile of the window that holds any of a range, which is measured in tiles.
    static uint32_t bitsBetween(double low, double high, int64_t first) {
        const auto countBelow = [first](double place) {
            return static_cast<uint32_t>(std::clamp<double>(place - static_cast<double>(first), 0, side));
        };
        const auto ones = [](uint32_t count) { return static_cast<uint32_t>((uint64_t{1} << count) - 1); };
        return low <= high ? ones(countBelow(high + 1)) & ~ones(countBelow(low)) : 0;
    }

    Tile first_{0};
    std::array<uint32_t, side> rows_{}; // A bit for each tile.
};

} // namespace aglow::shadows
