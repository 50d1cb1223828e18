// Rows of a label and a widget, made from the declarations of settings and edits.
#pragma once

#include "viewer/gui.h"
#include "viewer/studio.h"

namespace aglow::app {

/// Begins a row. The widget that follows fills the rest of it.
void showLabel(std::string name, const std::string& tip, ImU32 color = colors::text, float ems = 8.4F);

void showHeading(const char* title);

/// Each returns whether the user has changed the value. `step` is for a pixel of dragging; 0 is in proportion.
bool dragNumber(float& value, float low, float high, float step = 0);
bool editLight(vec3& light); ///< A colour and a strength.

// For an edit's `forEachField`. Moves are in proportion to `reach`.
bool editField(const Field& field, bool& value, float reach);
bool editField(const Field& field, float& value, float reach);
bool editField(const Field& field, vec3& value, float reach);

class SettingRows {
public:
    void show(Studio& studio, const Setting& setting);
    void show(Studio& studio, std::string_view name) { show(studio, settingNamed(name)); }

    /// A row whose widget is the caller's.
    static void show(Studio& studio, const Setting& setting, const std::function<void()>& widget);

private:
    void showTyped(Studio& studio, const Setting& setting, std::string text);

    std::string typed_;
};

} // namespace aglow::app
