#pragma once

#include "ddgi/records.h"
#include "scene/change_log.h"

#include <vector>

namespace aglow::ddgi {

struct ChangeSummary {
    bool any = false;
    bool switchesLight = false;
    WorldBox geometryBounds;     ///< Around all surfaces that appeared, vanished or moved.
    std::vector<DirtyBox> boxes; ///< One for each such change of a wall, relative to the origin. Props have none.
};

/// Puts the estimated impact of the scene's changes into a frame's constants. Where the regions are too many,
/// neighbours are merged.
ChangeSummary describeChanges(const scene::ChangeLog& changes, uint64_t cursor, const dvec3& origin,
                              FrameConstants& frame);

/// Whether a wall has changed since the cursor, or much of the distant light.
bool isUrgent(const scene::ChangeLog& changes, uint64_t cursor);

} // namespace aglow::ddgi
