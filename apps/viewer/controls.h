// Rows of a label and a widget, made from the declarations of settings and edits.
#pragma once

#include "viewer/gui.h"
#include "viewer/session.h"

namespace aglow::app {

/// Begins a row. The widget that follows fills the rest of it.
void showLabel(std::string name, const std::string& tip, ImU32 color = colors::text, float ems = 8.4F);

void showHeading(const std::string& title);

/// One of `count` buttons that share a row. Returns whether it was pressed.
bool showButton(const std::string& title, size_t index = 0, size_t count = 1, bool isHighlighted = false);

/// A row of a list. Returns whether it was picked.
bool showName(const std::string& name, bool isSelected, ImU32 color = colors::text);

/// A list that scrolls by itself and takes a part of the page, so that what follows it stays in place. It scrolls to
/// the row `selected` when that changes.
void showList(size_t count, size_t selected, const std::function<void(size_t)>& showRow);

/// A text field. Returns the new text once editing ends, and not after each key.
std::optional<std::string> editText(std::string text, const std::string& hint = "");

/// Each returns whether the user has changed the value. `step` is the change for each pixel of dragging; 0 makes it
/// proportional to the value.
bool dragNumber(float& value, float min, float max, const char* unit, float step = 0);
bool editLight(vec3& light, const char* unit); ///< A colour and a strength.

// Widgets for the fields that an edit's `forEachField` visits. A position is dragged in proportion to `sceneScale`.
bool editField(const Field& field, bool& value, double sceneScale);
bool editField(const Field& field, float& value, double sceneScale);
bool editField(const Field& field, vec3& value, double sceneScale);
bool editField(const Field& field, dvec3& value, double sceneScale);
bool editField(const Field& field, LightKind& value, double sceneScale);

void showFieldLabel(const Field& field, bool hasThreeNumbers);

/// A row for a field, or nothing if its value is empty. Returns whether the user has changed it.
template <typename T>
bool showField(const Field& field, T& value, double sceneScale) {
    if constexpr (requires { value.has_value(); }) {
        return value && showField(field, *value, sceneScale);
    } else {
        ImGui::PushID(field.name);
        showFieldLabel(field, std::is_class_v<T> && field.kind != Field::Kind::Color);
        const bool changed = editField(field, value, sceneScale);
        ImGui::PopID();
        return changed;
    }
}

void showSetting(Session& session, std::string_view name);

/// A row with the setting's label and the caller's own widget.
void showSetting(Session& session, std::string_view name, const std::function<void()>& widget);

} // namespace aglow::app
