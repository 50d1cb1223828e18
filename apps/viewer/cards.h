// Small windows that float on the picture, whose size is `area`.
#pragma once

#include "viewer/selection.h"

namespace aglow::app {

void showEdits(Studio& studio, const Selection& selection);
void showTimeline(Studio& studio, vec2 area);
void showBakeState(Studio& studio, vec2 area);
void showNotices(const Notices& notices, vec2 area);
void showHelp(vec2 area);
void showWelcome(vec2 area, const std::string& text);

void togglePlay(Studio& studio);

} // namespace aglow::app
