#include "bvh/splitter.h"

#include <algorithm>

namespace aglow::bvh {
namespace {

constexpr int spatialBins = 4;
constexpr size_t minItemsForSpatialSplit = 4;

// Spatial splits are slow to find. They are tried only where the halves of the best object split overlap by these
// fractions of the root's area and of the group's. Lower values trace a little faster, and build more slowly.
constexpr float minOverlapOfRoot = 1e-4F;
constexpr float minOverlapOfGroup = 0.05F;

// Through a pointer, since glm's indexing branches.
template <typename Vector>
auto& along(Vector& v, int axis) {
    return (&v.x)[axis];
}

vec3 doubledCentre(const Item& item) {
    return item.box.min + item.box.max;
}

Aabb centresOf(std::span<const Item> items) {
    Aabb centres;
    for (const Item& item : items) {
        centres.grow(doubledCentre(item));
    }
    return centres;
}

Group groupOf(std::span<const Item> items) {
    Group group;
    for (const Item& item : items) {
        group.add({1, item.box});
    }
    return group;
}

Aabb overlapOf(const Aabb& a, const Aabb& b) {
    const Aabb both{glm::max(a.min, b.min), glm::min(a.max, b.max)};
    return largest(both.min - both.max) > 0 ? Aabb() : both;
}

float planeOf(const Aabb& box, int axis, int bin) {
    return along(box.min, axis) + (along(box.max, axis) - along(box.min, axis)) * static_cast<float>(bin) / spatialBins;
}

} // namespace

Splitter::Halves Splitter::splitAtMedian(std::vector<Item>& list, size_t count) {
    const std::span<Item> items = std::span(list).last(count);
    if (count > 2) {
        const int axis = longestAxis(centresOf(items).size());
        std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {},
                                 [axis](const Item& item) { return doubledCentre(item)[axis]; });
    }
    return {groupOf(items.first(count / 2)), groupOf(items.subspan(count / 2))};
}

// Sweeps the planes between bins for the least SAH cost: area(left) count(left) + area(right) count(right).
void Splitter::considerAxis(int axis, int binCount, Split& best) {
    const std::array<Bin, maxBins>& bins = bins_[axis];
    Group right;
    for (int i = binCount - 1; i > 0; --i) {
        right.add({bins[i].exits, bins[i].box});
        rightOf_[i] = right;
    }
    Group left;
    for (int i = 1; i < binCount; ++i) {
        left.add({bins[i - 1].entries, bins[i - 1].box});
        if (left.count != 0 && rightOf_[i].count != 0 && left.cost() + rightOf_[i].cost() < best.cost) {
            best = {left.cost() + rightOf_[i].cost(), axis, i, {left, rightOf_[i]}};
        }
    }
}

// The bounds of a quad's parts on each side of a plane. Either may be empty. Rounding only ever enlarges them.
std::array<Aabb, 2> Splitter::clip(const Item& item, int axis, float plane) const {
    const Quad& quad = quads_[item.index];
    const std::array corners{quad.a, quad.b, quad.c, quad.d, quad.a, quad.c}; // Its outline, and then its diagonal.
    std::array<Aabb, 2> pieces;
    for (size_t i = 0; i + 1 < corners.size(); ++i) {
        const float from = along(corners[i], axis) - plane;
        const float to = along(corners[i + 1], axis) - plane;
        pieces[from < 0 ? 0 : 1].grow(corners[i]);
        if ((from < 0) != (to < 0)) {
            const vec3 edge = corners[i + 1] - corners[i];
            const vec3 point = corners[i] + edge * (from / (from - to));
            const vec3 rounding = 5e-7F * (glm::abs(edge) + glm::abs(point));
            Aabb crossing{point - rounding, point + rounding};
            along(crossing.min, axis) = along(crossing.max, axis) = plane;
            pieces[0].grow(crossing);
            pieces[1].grow(crossing);
        }
    }
    return {overlapOf(pieces[0], item.box), overlapOf(pieces[1], item.box)};
}

Splitter::Split Splitter::bestSpatialSplit(std::span<const Item> items, const Aabb& box, float costToBeat) {
    Split best{costToBeat};
    for (int axis = 0; axis < 3; ++axis) {
        const float width = box.size()[axis];
        if (width <= largest(box.size()) / 2) {
            continue;
        }
        const auto binAt = [&, scale = spatialBins / width](const vec3& point) {
            return std::clamp(static_cast<int>((along(point, axis) - along(box.min, axis)) * scale), 0,
                              spatialBins - 1);
        };
        std::array<Bin, maxBins>& bins = bins_[axis];
        std::fill_n(bins.begin(), spatialBins, Bin{});
        for (Item item : items) {
            const int last = binAt(item.box.max);
            ++bins[binAt(item.box.min)].entries;
            ++bins[last].exits;
            for (int bin = binAt(item.box.min); bin < last; ++bin) {
                const std::array<Aabb, 2> pieces = clip(item, axis, planeOf(box, axis, bin + 1));
                bins[bin].box.grow(pieces[0]);
                item.box = pieces[1];
            }
            bins[last].box.grow(item.box);
        }
        considerAxis(axis, spatialBins, best);
    }
    return best;
}

// Returns false, and changes nothing, if a side would be empty.
bool Splitter::applySpatialSplit(std::vector<Item>& list, const Group& group, Split& split) {
    const float plane = planeOf(group.box, split.axis, split.firstRightBin);
    sides_[0].clear();
    sides_[1].clear();
    for (const Item& item : std::span(list).last(group.count)) {
        const bool isLeft = along(item.box.max, split.axis) <= plane;
        if (isLeft || along(item.box.min, split.axis) >= plane) {
            sides_[isLeft ? 0 : 1].push_back(item);
            continue;
        }
        for (size_t side = 0; const Aabb& piece : clip(item, split.axis, plane)) {
            if (!piece.empty()) {
                sides_[side].push_back({piece, item.index});
            }
            ++side;
        }
    }
    if (sides_[0].empty() || sides_[1].empty()) {
        return false;
    }
    list.resize(list.size() - group.count);
    for (size_t side = 0; side < 2; ++side) {
        list.insert(list.end(), sides_[side].begin(), sides_[side].end());
        split.halves[side] = groupOf(sides_[side]);
    }
    return true;
}

Splitter::Halves Splitter::split(std::vector<Item>& list, const Group& group, size_t& duplicatesLeft) {
    if (group.count == 2) {
        return splitAtMedian(list, 2);
    }
    const std::span<Item> items = std::span(list).last(group.count);
    const int binCount = static_cast<int>(std::min<size_t>(maxBins, 2 + items.size() / 2));
    const Aabb centres = centresOf(items);
    const vec3 scale = static_cast<float>(binCount) / glm::max(centres.size(), 1e-30F);
    const auto binOf = [&](const Item& item) {
        return glm::min(ivec3((doubledCentre(item) - centres.min) * scale), binCount - 1);
    };
    for (std::array<Bin, maxBins>& bins : bins_) {
        std::fill_n(bins.begin(), binCount, Bin{});
    }
    for (const Item& item : items) {
        const ivec3 index = binOf(item);
        for (Bin* bin : {&bins_[0][index.x], &bins_[1][index.y], &bins_[2][index.z]}) {
            bin->box.grow(item.box);
            bin->exits = ++bin->entries;
        }
    }
    Split best;
    for (int axis = 0; axis < 3; ++axis) {
        considerAxis(axis, binCount, best);
    }
    if (best.axis < 0) {
        return splitAtMedian(list, group.count);
    }

    const Aabb overlap = overlapOf(best.halves[0].box, best.halves[1].box);
    if (duplicatesLeft != 0 && group.count >= minItemsForSpatialSplit && !overlap.empty() &&
        overlap.halfArea() > std::max(minOverlapOfRoot * rootArea_, minOverlapOfGroup * group.box.halfArea())) {
        Split spatial = bestSpatialSplit(items, group.box, best.cost);
        const auto duplicatesOf = [&] { return spatial.halves[0].count + spatial.halves[1].count - group.count; };
        if (spatial.axis >= 0 && duplicatesOf() <= duplicatesLeft && applySpatialSplit(list, group, spatial)) {
            duplicatesLeft -= std::min(duplicatesOf(), duplicatesLeft);
            return spatial.halves;
        }
    }
    std::partition(items.begin(), items.end(), [&](const Item& item) {
        const ivec3 bin = binOf(item);
        return along(bin, best.axis) < best.firstRightBin;
    });
    return best.halves;
}

} // namespace aglow::bvh
