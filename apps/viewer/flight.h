#pragma once

#include "viewer/viewport.h"

namespace aglow::app {

/// Moves the camera by mouse and keys.
class Flight {
public:
    /// Right after the item that takes the mouse for the picture.
    void steer(Studio& studio, const Viewport& viewport);

    static void frame(Studio& studio, const WorldBox& box);

private:
    dvec3 pivot_{0};
    bool keysAreTaken_ = false; // By a shortcut, whose letter may be let go last.
};

} // namespace aglow::app
