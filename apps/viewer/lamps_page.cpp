#include "viewer/lamp_editing.h"
#include "viewer/pages.h"

namespace aglow::app {
namespace {

void showToolButton(const char* title, size_t index, EditorState& state, Tool tool, const char* tip) {
    if (showButton(title, index, 4, state.tool == tool)) {
        state.tool = state.tool == tool ? Tool::Select : tool;
    }
    showTip(tip);
}

// The multipliers and offsets are folded into the real values, and need no rows.
bool hasRow(const Field& field, LightKind kind) {
    if (isField(field, &LampEdit::position, &LampEdit::fixture)) {
        return kind != LightKind::Directional;
    }
    if (isField(field, &LampEdit::radius)) {
        return kind != LightKind::Directional && kind != LightKind::Rectangle;
    }
    return !isField(field, &LampEdit::move, &LampEdit::turn, &LampEdit::tint, &LampEdit::brightness,
                    &LampEdit::deleted);
}

void showLampFields(Session& session, const std::string& name, LightKind kind) {
    LampEdit values = valuesOfLamp(session, name);
    std::optional<Field> changed;
    values.forEachField([&](Field field, auto& value) {
        if (isField(field, &LampEdit::intensity) && kind == LightKind::Directional) {
            field.unit = "W/m²";
        }
        if (isField(field, &LampEdit::temperature) && !values.temperature) {
            showFieldLabel(field, false);
            if (showButton("Use one")) {
                values.temperature = 6500;
                changed = field;
            }
        } else if (hasRow(field, kind) && showField(field, value, navigationScaleOf(session))) {
            changed = field;
        }
    });
    if (changed) {
        setLampValue(session, name, values, *changed);
    }
}

void showLampInspector(Session& session, EditorState& state, const SceneLamps::Lamp lamp) {
    const std::string name = state.selection.name;
    showToolButton("Place", 0, state, Tool::MountLamp, "Then click the surface to mount it on");
    ImGui::BeginDisabled(lamp.light.kind == LightKind::Point);
    showToolButton("Aim", 1, state, Tool::AimLamp, "Then click what it should shine on");
    ImGui::EndDisabled();
    const bool duplicates = showButton("Duplicate", 2, 4);
    showTip("Ctrl+D");
    const bool deletes = showButton("Delete", 3, 4);
    showTip("Delete");

    std::optional<std::string> newName;
    if (lamp.exported == nullptr) {
        showLabel("name", "As the config file has it", colors::text, 6.2F);
        newName = editText(name);
    }
    showLampFields(session, name, lamp.light.kind);
    if (duplicates) {
        duplicateSelection(session, state);
    } else if (deletes) {
        deleteLamp(session, name);
    } else if (newName && *newName != name && renameLamp(session, name, *newName)) {
        state.selection.name = *newName;
    }
}

void showLampList(Session& session, EditorState& state) {
    const std::map<std::string, LampEdit>& edits = session.settings().edits.lamps;
    std::vector<const std::string*> names;
    for (const auto& [name, lamp] : session.level().objects().lamps().all()) {
        names.push_back(&name);
    }
    for (const auto& [name, edit] : edits) {
        if (edit.deleted) {
            names.push_back(&name);
        }
    }
    const auto selected = std::ranges::find_if(
        names, [&](const std::string* name) { return state.selection.is(Selection::Kind::Lamp, *name); });
    showList(names.size(), selected - names.begin(), [&](size_t i) {
        const LampEdit edit = editOf(edits, *names[i]);
        const ImU32 color = edit.deleted ? colors::faint : edit != LampEdit() ? colors::accent : colors::text;
        if (showName(*names[i], state.selection.is(Selection::Kind::Lamp, *names[i]), color)) {
            state.select({Selection::Kind::Lamp, *names[i]});
        }
    });
    if (names.empty()) {
        showText("There is no lamp yet. Pick a kind, then click a wall, the ceiling or the floor.", colors::faint);
    }
}

} // namespace

void duplicateSelection(Session& session, EditorState& state) {
    if (state.selection.lampIn(session.level()) != nullptr) {
        state.select({Selection::Kind::Lamp, duplicateLamp(session, state.selection.name)});
        state.tool = Tool::MountLamp;
    }
}

void showLampsPage(Session& session, EditorState& state) {
    for (size_t i = 0; i < lampKindNames.size(); ++i) {
        const bool isArmed = state.tool == Tool::AddLamp && state.kindToAdd == static_cast<LightKind>(i);
        if (showButton("+ " + capitalised(lampKindNames.at(i)), i, 3, isArmed)) {
            state.tool = isArmed ? Tool::Select : Tool::AddLamp;
            state.kindToAdd = static_cast<LightKind>(i);
        }
    }
    showLampList(session, state);
    ImGui::Separator();

    const std::string name = state.selection.name;
    ImGui::PushID(name.c_str()); // What is being typed for one lamp must not reach the next.
    const SceneLamps::Lamp* lamp = state.selection.lampIn(session.level());
    const LampEdit edit =
        state.selection.kind == Selection::Kind::Lamp ? editOf(session.settings().edits.lamps, name) : LampEdit();
    const bool canRevert = edit.deleted || (lamp != nullptr && lamp->exported != nullptr && edit != LampEdit());
    if (lamp != nullptr) {
        showLampInspector(session, state, *lamp);
    } else if (!edit.deleted && !session.level().model().lights.empty()) {
        showSetting(session, "lamp-radius");
    }
    if (canRevert && showButton(edit.deleted ? "Bring it back" : "As exported")) {
        session.change([&](Request& request) {
            request.edits.lamps[name] = edit.deleted ? edit : LampEdit();
            request.edits.lamps[name].deleted = false;
        });
    }
    ImGui::PopID();
}

} // namespace aglow::app
