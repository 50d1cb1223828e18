#include "ddgi/placement/cascades.h"

#include "base/failure.h"
#include "ddgi/tuning.h"

#include <numeric>

namespace aglow::ddgi {
namespace {

using probes::AGLOW_FADE_CELLS;

static_assert((MAX_LEVELS - 1) * maxFoci + 1 <= probes::AGLOW_MAX_CASCADES);

double probesInBox(const dvec3& size) {
    return size.x * size.y * size.z;
}

// How many probes it takes to enclose a length, wherever the grid happens to fall.
dvec3 probesAcross(const dvec3& length, double spacing) {
    return glm::ceil(length / spacing) + 2.0;
}

// The width of the band in which a scrolling cascade fades out.
double borderOf(double spacing) {
    return (AGLOW_FADE_CELLS + 0.5) * spacing;
}

// `free` on the axes along which a cascade scrolls, and `fixed` on those along which it spans the scene.
WorldBox onScrollingAxes(const WorldBox& free, const WorldBox& fixed, const glm::bvec3& spansScene) {
    return {glm::mix(free.min, fixed.min, spansScene), glm::mix(free.max, fixed.max, spansScene)};
}

Cascade onGrid(double spacing, const dvec3& size, const WorldBox& scrollBounds, const WorldBox& bounds) {
    // Half a cell off the origin, where floors and walls tend to be.
    return {dvec3(spacing), size, dvec3(spacing / 2), scrollBounds,
            glm::greaterThanEqual(size, probesAcross(bounds.size(), spacing))};
}

Cascade covering(const WorldBox& box, double spacing) {
    return onGrid(spacing, probesAcross(box.size(), spacing), box, box);
}

// The least spacing from `spacing` up at which `maxProbes` hold a box.
double spacingWithin(const WorldBox& box, double spacing, double maxProbes) {
    while (probesInBox(probesAcross(box.size(), spacing)) > maxProbes) {
        spacing *= 1.02;
    }
    return spacing;
}

// The probes that a cascade would need to show all features at full weight.
dvec3 wantedSize(const scene::Extent& extent, double spacing) {
    return glm::min(probesAcross(extent.bounds.size(), spacing),
                    probesAcross(extent.features.size(), spacing) + std::ceil(2.0 * AGLOW_FADE_CELLS) + 1.0);
}

// Lets an inner cascade scroll over the scene's features, along the axes on which it is too short to span the scene.
void fitScrollBounds(Cascade& inner, const scene::Extent& extent) {
    inner.spansScene = glm::greaterThanEqual(dvec3(inner.size), probesAcross(extent.bounds.size(), inner.spacing.x));
    inner.scrollBounds =
        onScrollingAxes(extent.features.padded(borderOf(inner.spacing.x)), extent.bounds, inner.spansScene);
}

// For each focus `innerCount` scrolling cascades, each with twice the spacing of the one before, and then one that
// holds everything. The inner ones are as large as `maxProbes` allows.
std::vector<Cascade> nest(const scene::Extent& extent, double finest, uint32_t innerCount, double maxProbes,
                          uint32_t focusCount) {
    const auto spacingOf = [&](uint32_t level) { return std::ldexp(finest, static_cast<int>(level)); };
    Cascade last = covering(
        extent.bounds, spacingWithin(extent.bounds, spacingOf(innerCount), maxProbes / (innerCount * focusCount + 1)));
    last.level = innerCount;
    const auto sizeOf = [&](uint32_t level, double side) {
        return glm::min(wantedSize(extent, spacingOf(level)), side);
    };
    const auto fits = [&](double side) {
        double total = last.probeCount();
        for (uint32_t level = 0; level < innerCount; ++level) {
            total += focusCount * probesInBox(sizeOf(level, side));
        }
        return total <= maxProbes;
    };
    double side = 2;
    while (side < 512 && fits(side + 1)) {
        ++side;
    }
    std::vector<Cascade> cascades;
    for (uint32_t level = 0; level < innerCount; ++level) {
        Cascade cascade = onGrid(spacingOf(level), sizeOf(level, side), extent.bounds, extent.bounds);
        fitScrollBounds(cascade, extent);
        for (cascade.level = level; cascade.focus < focusCount; ++cascade.focus) {
            cascades.push_back(cascade);
        }
    }
    cascades.push_back(last);
    return cascades;
}

// Whether no further cascade is needed: the last one is not much coarser than the one before, or lights only flat
// ground.
bool isComplete(const std::vector<Cascade>& cascades, const scene::Extent& extent) {
    const Cascade& outermost = cascades[cascades.size() - 2];
    return cascades.back().spacing.x <= MAX_LAST_CASCADE_STEP * outermost.spacing.x ||
           dvec3(outermost.size) == wantedSize(extent, outermost.spacing.x);
}

// Uses as few cascades as possible, because they share the probes, and a fine cascade is useless if it is too small.
// A fitted spacing may therefore grow, by a factor of up to 1 + 1 / innerCount, if that saves a cascade. A spacing that
// the application has set stays as it is.
std::vector<Cascade> nestAround(const scene::Extent& extent, const DdgiOptions& options, double finest,
                                uint32_t focusCount) {
    const bool mayStretch = options.spacing == 0;
    const uint32_t maxInner = std::min(options.maxProbes / MIN_PROBES_IN_CASCADE, MAX_LEVELS - 1);
    std::vector<Cascade> cascades = nest(extent, finest, 0, options.maxProbes, focusCount);
    if (mayStretch ? cascades[0].spacing.x <= MAX_SINGLE_STRETCH * finest || maxInner == 0
                   : cascades[0].spacing.x == finest) {
        return cascades;
    }
    for (uint32_t innerCount = 1;; ++innerCount) {
        for (uint32_t tenths = 10; tenths <= (mayStretch ? 10 + 10 / innerCount : 10); ++tenths) {
            cascades = nest(extent, finest * tenths / 10, innerCount, options.maxProbes, focusCount);
            if (isComplete(cascades, extent)) {
                return cascades;
            }
        }
        if (innerCount >= maxInner) {
            return cascades;
        }
    }
}

// One fixed grid, with equally many probes along each axis and so with cells that need not be cubes.
Cascade classicGrid(const WorldBox& box, uint32_t maxProbes) {
    const double side = std::min<double>(CLASSIC_SIZE, std::floor(std::cbrt(maxProbes + 0.5)));
    const dvec3 size = glm::max(box.size(), largest(box.size()) / side);
    const dvec3 spacing = size / side;
    const dvec3 first = box.centre() - size / 2.0 + spacing / 2.0;
    return {spacing, dvec3(side), first, {first, first}, glm::bvec3(true)};
}

// Whether the current cascades hold all that the fitted ones would.
bool reachAsFar(std::span<const Cascade> current, std::span<const Cascade> fitted) {
    const Cascade& last = fitted.back();
    const bool isClassic = last.scrollBounds.size() == dvec3(0); // As classicGrid makes it.
    return reachOf(current).padded(current.back().spacing.x).contains(isClassic ? reachOf(fitted) : last.scrollBounds);
}

} // namespace

std::vector<Cascade> fitCascades(const scene::Extent& extent, const DdgiOptions& options, uint32_t focusCount) {
    if (extent.bounds.empty() && !options.volume) {
        return {};
    }
    const WorldBox box = options.volume ? toGlm(*options.volume) : extent.bounds;
    if (options.preset == DdgiPreset::Classic) {
        return {classicGrid(box, options.maxProbes)};
    }
    const double fitted = std::max(extent.freePath / PROBES_PER_FREE_PATH, largest(box.size()) * 1e-7);
    const double finest = options.spacing > 0 ? options.spacing : fitted;
    if (!options.volume) {
        return nestAround(extent, options, finest, focusCount);
    }
    const double spacing = spacingWithin(
        box, std::min(finest, options.spacing > 0 ? finest : largest(box.size()) / MIN_CELLS_ALONG_VOLUME),
        options.maxProbes);
    if (options.spacing > 0 && spacing != finest) {
        throw Failure(ErrorCode::LimitExceeded, "the probe volume needs more than maxProbes at this spacing: use " +
                                                    std::to_string(spacing) + " or more, or raise maxProbes");
    }
    return {covering(box, spacing)};
}

uint32_t probeCountOf(std::span<const Cascade> cascades) {
    return std::transform_reduce(cascades.begin(), cascades.end(), 0U, std::plus(), std::mem_fn(&Cascade::probeCount));
}

WorldBox reachOf(std::span<const Cascade> cascades) {
    const Cascade& last = cascades.back();
    const dvec3 first = last.anchor + glm::floor((last.scrollBounds.min - last.anchor) / last.spacing) * last.spacing;
    return {first, first + dvec3(last.size - 1) * last.spacing};
}

// On each axis the last cascade moves no further than it must, either to hold the scene or to lie within it.
void followScene(std::span<Cascade> cascades, const scene::Extent& extent, const DdgiOptions& options) {
    if (cascades.empty() || extent.bounds.empty() || options.volume || options.preset == DdgiPreset::Classic) {
        return;
    }
    Cascade& last = cascades.back();
    if (!reachOf(cascades).contains(extent.bounds)) {
        const dvec3 length = dvec3(last.size - 2) * last.spacing;
        const dvec3 flushAbove = extent.bounds.max - length;
        const dvec3 start = glm::clamp(last.scrollBounds.min, glm::min(extent.bounds.min, flushAbove),
                                       glm::max(extent.bounds.min, flushAbove));
        last.scrollBounds = {start, start + length};
    }
    // The extent may be older than a building that the inner ones have already followed the focus into.
    for (Cascade& inner : cascades.first(cascades.size() - 1)) {
        const WorldBox room = extent.bounds.padded(borderOf(inner.spacing.x));
        WorldBox kept{glm::clamp(inner.scrollBounds.min, room.min, room.max),
                      glm::clamp(inner.scrollBounds.max, room.min, room.max)};
        fitScrollBounds(inner, extent);
        kept.grow(inner.scrollBounds);
        inner.scrollBounds = onScrollingAxes(kept, inner.scrollBounds, inner.spansScene);
    }
}

bool areStillAdequate(std::span<const Cascade> current, std::span<const Cascade> fitted) {
    if (current.empty() || fitted.empty()) {
        return fitted.empty();
    }
    const auto lastFocusOf = [](std::span<const Cascade> cascades) {
        return std::ranges::max(cascades, {}, &Cascade::focus).focus;
    };
    const double ratio = fitted.front().spacing.x / current.front().spacing.x;
    const bool nestAlike =
        current.size() == 1 || fitted.size() == 1 ||
        (lastFocusOf(current) == lastFocusOf(fitted) && current.back().level + 1 >= fitted.back().level &&
         largest(vec3(fitted.front().size) / vec3(current.front().size)) <= MAX_GROWTH_OF_FINEST);
    return ratio > 1 / MAX_SPACING_RATIO && ratio < MAX_SPACING_RATIO && reachAsFar(current, fitted) && nestAlike;
}

scene::Extent withRoomToGrow(scene::Extent extent, std::span<const Cascade> cascades) {
    const dvec3 size = extent.bounds.size();
    const dvec3 margin = GROWTH_MARGIN * size * dvec3(glm::greaterThan(size, reachOf(cascades).size()));
    extent.bounds = {extent.bounds.min - margin, extent.bounds.max + margin};
    return extent;
}

void extendScrollBounds(std::span<Cascade> cascades, const WorldBox& box) {
    for (Cascade& cascade : cascades) {
        const WorldBox& whole = cascades.back().scrollBounds;
        WorldBox grown =
            WorldBox{glm::clamp(box.min, whole.min, whole.max), glm::clamp(box.max, whole.min, whole.max)}.padded(
                borderOf(cascade.spacing.x));
        grown.grow(cascade.scrollBounds);
        cascade.scrollBounds = onScrollingAxes(grown, cascade.scrollBounds, cascade.spansScene);
    }
}

std::vector<CascadePlacement> placeCascades(std::span<const Cascade> cascades, std::span<const dvec3> foci,
                                            const dvec3& origin) {
    std::vector<CascadePlacement> placements;
    uint32_t firstIndex = 0;
    for (const Cascade& cascade : cascades) {
        // All in cells. `start` follows the focus smoothly, and so does the fade at the border. The probes scroll by
        // whole cells, so that they always cover `usable` cells from `start` on.
        const dvec3 usable = cascade.size - 2;
        const dvec3 minStart = (cascade.scrollBounds.min - cascade.anchor) / cascade.spacing;
        const dvec3 maxStart = (cascade.scrollBounds.max - cascade.anchor) / cascade.spacing - usable;
        const dvec3& focus = foci[std::min<size_t>(cascade.focus, foci.size() - 1)];
        const dvec3 wanted = (focus - cascade.anchor) / cascade.spacing - usable / 2.0;
        const dvec3 start = glm::mix(glm::clamp(wanted, glm::min(minStart, maxStart), glm::max(minStart, maxStart)),
                                     minStart, cascade.spansScene);
        const Cell firstCell = glm::floor(start);
        const dvec3 fadeMin = start - dvec3(firstCell);
        const dvec3 noFade = dvec3(cascade.spansScene) * (AGLOW_FADE_CELLS + 1.0);
        const Cell size = cascade.size;
        const vec3 spacing = cascade.spacing;
        placements.push_back({firstCell,
                              {.firstPosition = cascade.anchor + dvec3(firstCell) * cascade.spacing - origin,
                               .firstIndex = firstIndex,
                               .spacing = spacing,
                               .minSpacing = std::min({spacing.x, spacing.y, spacing.z}),
                               .size = cascade.size,
                               .maxDistance = MAX_DISTANCE_IN_DIAGONALS * glm::length(spacing),
                               .wrap = (firstCell % size + size) % size,
                               .level = cascade.level,
                               .fadeMin = fadeMin - noFade,
                               .fadeMax = fadeMin + usable + noFade}});
        firstIndex += cascade.probeCount();
    }
    return placements;
}

} // namespace aglow::ddgi
