// The bodies of the panel's pages.
#pragma once

#include "viewer/controls.h"
#include "viewer/editor_state.h"

namespace aglow::app {

void showSkyPage(Session& session, EditorState& state);
void showLampsPage(Session& session, EditorState& state);
void showObjectsPage(Session& session, EditorState& state, std::string& search);
void showCamerasPage(Session& session, EditorState& state);
void showLookPage(Session& session);
void showBakePage(Session& session);
void showSettingsPage(Session& session);

// The actions that have both a button and a key.
void duplicateSelection(Session& session, EditorState& state); ///< The copy then waits to be placed.
void addBookmark(Session& session, EditorState& state);
void togglePathPreview(Session& session);

} // namespace aglow::app
