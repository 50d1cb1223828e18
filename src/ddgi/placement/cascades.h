#pragma once

#include <aglow/ddgi.h>

#include "probes/layout.h"
#include "scene/extent.h"

#include <vector>

namespace aglow::ddgi {

using Cell = glm::vec<3, int64_t>;

/// One level of the probes' clipmap: a box of probes that scrolls over an endless grid. The probe of cell `c` has the
/// grid position `anchor + c * spacing`.
struct Cascade {
    dvec3 spacing{};
    ivec3 size{};
    dvec3 anchor{};
    WorldBox scrollBounds{}; ///< It follows the focus only as far as it must in order to cover all of this.
    glm::bvec3 spansScene{}; ///< On these axes it neither scrolls nor fades out.
    uint32_t level = 0;      ///< 0 is the finest. With several foci, each has a cascade of every level but the last.
    uint32_t focus = 0;      ///< The index of the focus that it follows.

    uint32_t probeCount() const { return size.x * size.y * size.z; }
};

/// Finest first. The last one holds everything, and each focus has all of the others. There are none for an empty
/// scene.
std::vector<Cascade> fitCascades(const scene::Extent& extent, const DdgiOptions& options, uint32_t focusCount = 1);

uint32_t probeCountOf(std::span<const Cascade> cascades);
WorldBox reachOf(std::span<const Cascade> cascades); ///< What the last one holds.

/// Moves cascades along with a scene whose bounds have changed, as far as they can without giving up any of it.
void followScene(std::span<Cascade> cascades, const scene::Extent& extent, const DdgiOptions& options);

/// Whether the current cascades, which hold light, can be kept for a scene that would now get `fitted`.
bool areStillAdequate(std::span<const Cascade> current, std::span<const Cascade> fitted);

/// The extent with room to grow on, along the axes on which it has outgrown the cascades.
scene::Extent withRoomToGrow(scene::Extent extent, std::span<const Cascade> cascades);

/// Lets the inner cascades follow the focus to where there was only flat ground when they were fitted.
void extendScrollBounds(std::span<Cascade> cascades, const WorldBox& box);

/// Where a cascade has scrolled to in one frame.
struct CascadePlacement {
    Cell firstCell{};
    probes::AglowCascade onGpu{};
};

/// A cascade whose focus is missing follows the last.
std::vector<CascadePlacement> placeCascades(std::span<const Cascade> cascades, std::span<const dvec3> foci,
                                            const dvec3& origin);

} // namespace aglow::ddgi
