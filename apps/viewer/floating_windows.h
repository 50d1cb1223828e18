// The small windows that float over the viewport. `area` is the viewport's size.
#pragma once

#include "viewer/editor_state.h"

namespace aglow::app {

void showTimeline(Session& session, vec2 area);
void showStatus(Session& session, const EditorState& state, vec2 area); ///< What is under way, or awaits a click.
void showNotices(const Notices& notices, vec2 area);
void showHelp(vec2 area);
void showWelcome(vec2 area, const std::string& text);

void togglePlay(Session& session);

} // namespace aglow::app
