// What can be dragged on the picture. Each goes in the picture's window, before the item that steers the camera.
#pragma once

#include "viewer/viewport.h"

namespace aglow::app {

/// The sky as a disc, with the camera looking up it.
void showSunDial(Studio& studio, const Viewport& viewport);

void showWipe(Studio& studio, const Viewport& viewport);
void showLamps(Studio& studio, const Viewport& viewport, Selection& selection);

/// Its outline, and arrows that move it.
void showSelection(Studio& studio, const Viewport& viewport, const Selection& selection);

/// A scene's own directional lamp stands for the sun, unless that shines too.
std::optional<size_t> lampForSun(Studio& studio);

const char* titleOf(renderer::Gi gi);

} // namespace aglow::app
