#pragma once

#include "viewer/camera_controller.h"
#include "viewer/panel.h"
#include "viewer/window.h"

namespace aglow::app {

/// The user interface of an open scene: the viewport with its gizmos, the side panel, the small windows that float over
/// the viewport, and the shortcuts.
class EditorUi {
public:
    explicit EditorUi(bool isCpuDevice) : dynamicResolution(isCpuDevice) {}

    /// Handles a frame's input and lays out the controls.
    Layout show(Session& session, const Events& events);
    bool showsHelp() const { return showsHelp_; }

    GpuTimeGraph graph;
    DynamicResolution dynamicResolution;

private:
    void handleShortcut(Session& session, const Events::Press& press);
    void handleKey(Session& session, const Events::Press& press);
    void deleteSelection(Session& session) const;
    void click(Session& session, const Viewport& viewport);
    void showViewport(Session& session, const Layout& layout, const Events& events);

    Panel panel_;
    CameraController cameraController_;
    EditorState state_;
    bool showsControls_ = true;
    bool showsHelp_ = false;
};

} // namespace aglow::app
