#pragma once

#include "viewer/camera_controller.h"
#include "viewer/panel.h"
#include "viewer/window.h"

namespace aglow::app {

/// The user interface of an open scene: the viewport with its gizmos, the side panel, the inspectors and the shortcuts.
class EditorUi {
public:
    explicit EditorUi(bool isCpuDevice) : dynamicResolution(isCpuDevice) {}

    /// Handles a frame's input and lays out the controls. Returns the size of the viewport.
    vec2 show(Session& session, const Events& events);

    GpuTimeGraph graph;
    DynamicResolution dynamicResolution;

private:
    void handleKey(Session& session, const Events::Press& press);
    void showViewport(Session& session, vec2 area, const Events& events);

    Panel panel_;
    CameraController cameraController_;
    Selection selection_;
    bool showsControls_ = true;
    bool showsHelp_ = false;
};

} // namespace aglow::app
