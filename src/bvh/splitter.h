#pragma once

#include "base/math.h"
#include "bvh/records.h"

#include <array>
#include <span>
#include <vector>

namespace aglow::bvh {

/// A reference to a primitive. After a spatial split its box holds only a part of the primitive.
struct Item {
    Aabb box;
    uint32_t index = 0;
};

struct Group {
    size_t count = 0;
    Aabb box;

    void add(const Group& other) {
        box.grow(other.box);
        count += other.count;
    }
    float cost() const { return box.halfArea() * static_cast<float>(count); }
};

/// Splits the group at the end of a list into two, which then follow each other there. Neither is empty.
class Splitter {
public:
    using Halves = std::array<Group, 2>;

    Splitter(std::span<const Quad> quads, float rootArea) : quads_(quads), rootArea_(rootArea) {}

    /// The best object split or spatial split by the surface area heuristic (SAH). A spatial split puts some quads
    /// into both halves. Each of those lengthens the list, and takes one of `duplicatesLeft`.
    Halves split(std::vector<Item>& list, const Group& group, size_t& duplicatesLeft);

    static Halves splitAtMedian(std::vector<Item>& list, size_t count);

private:
    static constexpr int maxBins = 32;

    struct Bin {
        Aabb box;
        uint32_t entries = 0, exits = 0;
    };
    struct Split {
        float cost = std::numeric_limits<float>::infinity();
        int axis = -1;
        int firstRightBin = 0;
        Halves halves;
    };

    void considerAxis(int axis, int binCount, Split& best);
    Split bestSpatialSplit(std::span<const Item> items, const Aabb& box, float costToBeat);
    bool applySpatialSplit(std::vector<Item>& list, const Group& group, Split& split);
    std::array<Aabb, 2> clip(const Item& item, int axis, float plane) const;

    std::span<const Quad> quads_;
    float rootArea_;
    std::array<std::array<Bin, maxBins>, 3> bins_;
    std::array<Group, maxBins> rightOf_;
    std::array<std::vector<Item>, 2> sides_;
};

} // namespace aglow::bvh
