// Gizmos: the controls that are drawn over the image and dragged there. Call each inside the viewport's ImGui window,
// before the item that moves the camera, so that it gets the mouse first.
#pragma once

#include "viewer/editor_state.h"
#include "viewer/viewport.h"

namespace aglow::app {

/// A dial that aims the sun. It shows the sky as a disc, with the zenith in the middle and the camera's heading at the
/// top.
void showSunDial(Session& session, const Viewport& viewport);

void showWipe(Session& session, const Viewport& viewport);
void showLamps(Session& session, const Viewport& viewport, EditorState& state);
void drawCameraPath(Session& session, const Viewport& viewport); ///< With the bookmarks.

/// Draws the corners of the selection's bounds or a lamp's shape, and arrows that move it.
void showSelection(Session& session, const Viewport& viewport, const Selection& selection);

/// The name of the directional lamp that stands in for the sun. Empty if there is none, or if the sun is on.
std::optional<std::string> lampForSun(Session& session);

// These two are of that lamp, if there is one.
dvec3 directionToSun(Session& session);
void aimSun(Session& session, const dvec3& toSun);

const char* titleOf(renderer::Gi gi);

} // namespace aglow::app
