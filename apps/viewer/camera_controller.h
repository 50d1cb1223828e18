#pragma once

#include "viewer/viewport.h"
#include "viewer/window.h"

namespace aglow::app {

/// Orbits, pans, zooms and flies the camera with the mouse and the keyboard.
class CameraController {
public:
    /// Call this right after the ImGui item that covers the viewport, because it reads that item's state.
    void update(Session& session, const Viewport& viewport, const Events& events);

private:
    dvec3 pivot_{0};
    bool ignoresKeys_ = false; // Set by a shortcut such as Ctrl+S, and kept until its letter is released too.
};

} // namespace aglow::app
