#include "ddgi/schedule/dirty_regions.h"

#include "ddgi/schedule/impact.h"

#include <span>

namespace aglow::ddgi {
namespace {

DirtyRegion merged(std::span<const DirtyRegion> parts) {
    DirtyRegion sum = parts.front();
    for (const DirtyRegion& part : parts.subspan(1)) {
        const float intensity = sum.intensity + part.intensity;
        sum = {.min = glm::min(sum.min, part.min),
               .area = sum.area + part.area,
               .max = glm::max(sum.max, part.max),
               .intensity = intensity,
               .displacement =
                   intensity > 0 ? glm::mix(sum.displacement, part.displacement, part.intensity / intensity) : 0,
               .range = std::max(sum.range, part.range),
               .changesGeometry = sum.changesGeometry | part.changesGeometry};
    }
    return sum;
}

// Sorting thousands takes too long, so neighbours on a grid are merged first.
std::vector<DirtyRegion> binned(std::span<const DirtyRegion> parts) {
    constexpr uint32_t side = 6;
    Aabb centres;
    std::ranges::for_each(parts, [&](const DirtyRegion& part) { centres.grow(part.min + part.max); });
    const vec3 scale = (side - 0.01F) / glm::max(centres.size(), 1e-30F);
    std::array<uint32_t, size_t{side} * side * side> binOfCell{}; // Counted from 1, with 0 for none.
    std::vector<DirtyRegion> bins;
    for (const DirtyRegion& part : parts) {
        const uvec3 cell = (part.min + part.max - centres.min) * scale;
        if (uint32_t& bin = binOfCell.at((cell.z * side + cell.y) * side + cell.x); bin == 0) {
            bins.push_back(part);
            bin = static_cast<uint32_t>(bins.size());
        } else {
            bins[bin - 1] = merged(std::array{bins[bin - 1], part});
        }
    }
    return bins;
}

// Halves the parts along their longest axis until each half has a slot of its own.
// NOLINTNEXTLINE(misc-no-recursion): the slots halve
void mergeInto(FrameConstants& frame, std::span<DirtyRegion> parts, uint32_t slots) {
    if (slots == 1 || parts.size() == 1) {
        frame.dirtyRegions[frame.dirtyRegionCount++] = merged(parts);
        return;
    }
    const DirtyRegion whole = merged(parts);
    const int axis = longestAxis(whole.max - whole.min);
    const size_t half = parts.size() / 2;
    std::ranges::nth_element(parts, parts.begin() + static_cast<ptrdiff_t>(half), {},
                             [axis](const DirtyRegion& part) { return part.min[axis] + part.max[axis]; });
    mergeInto(frame, parts.first(half), slots / 2);
    mergeInto(frame, parts.subspan(half), slots / 2);
}

} // namespace

ChangeSummary describeChanges(const scene::ChangeLog& changes, uint64_t cursor, const dvec3& origin,
                              FrameConstants& frame) {
    ChangeSummary summary;
    std::vector<DirtyRegion> parts;
    parts.reserve(std::min<size_t>(changes.newest() - cursor, 4096));
    changes.forEachSince(cursor, [&](const scene::Change& change) {
        if (scene::affectsIndirectLight(change)) {
            summary.any = true;
            summary.switchesLight |= scene::switchesLight(change);
            for (const WorldBox& box : scene::changedGeometry(change)) {
                if (!box.empty()) {
                    summary.geometryBounds.grow(box);
                }
            }
            for (const WorldBox& box : scene::changedWalls(change)) {
                if (!box.empty()) {
                    summary.boxes.push_back({.min = box.min - origin, .max = box.max - origin});
                }
            }
            frame.globalChange += scene::distantLightDelta(change).fraction();
            estimateImpact(change, origin, parts);
        }
    });
    if (parts.size() > size_t{8} * MAX_DIRTY_REGIONS) {
        parts = binned(parts);
    }
    if (!parts.empty()) {
        mergeInto(frame, parts, MAX_DIRTY_REGIONS);
    }
    return summary;
}

bool isUrgent(const scene::ChangeLog& changes, uint64_t cursor) {
    bool changesWalls = false;
    float globalChange = 0;
    changes.forEachSince(cursor, [&](const scene::Change& change) {
        changesWalls |= !std::ranges::all_of(scene::changedWalls(change), &WorldBox::empty);
        globalChange += scene::distantLightDelta(change).fraction();
    });
    return changesWalls || globalChange >= LARGE_CHANGE / 2;
}

} // namespace aglow::ddgi
