#pragma once

#include "viewer/studio.h"

namespace aglow::app {

/// An object or a lamp, by name, so that it outlasts a reload.
struct Selection {
    enum class Kind { None, Object, Lamp };

    Kind kind = Kind::None;
    std::string name;

    /// Empty if the scene has no such thing. A lamp is a point.
    WorldBox boundsIn(Level& level) const;
    void move(Studio& studio, const vec3& step) const;

    bool operator==(const Selection&) const = default;
};

/// About the size of a room, in scene units.
double reachOf(Studio& studio);

} // namespace aglow::app
