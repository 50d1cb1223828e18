#pragma once

#include "viewer/selection.h"

namespace aglow::app {

/// The pages of the panel.
enum class Page { Sky, Lamps, Objects, Cameras, Look, Bake, Settings, Speed };

/// What a click in the viewport does.
enum class Tool { Select, AddLamp, MountLamp, AimLamp };

/// What the viewport, the panel and the shortcuts share. None of it is saved or undone.
struct EditorState {
    Page page = Page::Sky;
    Selection selection;
    Tool tool = Tool::Select;
    LightKind kindToAdd = LightKind::Point;
    std::string bookmark; ///< The one whose controls show.

    /// Also turns to the page that has its controls.
    void select(Selection other) {
        page = other.kind == Selection::Kind::Lamp     ? Page::Lamps
               : other.kind == Selection::Kind::Object ? Page::Objects
                                                       : page;
        selection = std::move(other);
        tool = Tool::Select;
    }
};

} // namespace aglow::app
