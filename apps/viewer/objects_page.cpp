#include "assets/files.h"
#include "viewer/pages.h"

namespace aglow::app {
namespace {

template <typename Edit>
void showRevertButton(Session& session, std::map<std::string, Edit> Edits::*edits, const std::string& name) {
    if (editOf(session.settings().edits.*edits, name) != Edit() && showButton("As exported")) {
        session.change([&](Request& request) { (request.edits.*edits).erase(name); });
    }
}

void showHideButton(Session& session, const std::string& name) {
    const bool isHidden = editOf(session.settings().edits.objects, name).hidden;
    if (showButton(isHidden ? "Show it again" : "Hide it", 0, 1, isHidden)) {
        session.change([&](Request& request) { request.edits.objects[name].hidden = !isHidden; });
    }
}

void showObjectInspector(Session& session, const std::string& name) {
    ObjectEdit edit = editOf(session.settings().edits.objects, name);
    bool changed = false;
    edit.forEachField([&](const Field& field, auto& value) {
        changed |= !isField(field, &ObjectEdit::hidden) && showField(field, value, navigationScaleOf(session));
    });
    if (changed) {
        session.change([&](Request& request) { request.edits.objects[name] = edit; });
    }
    showRevertButton(session, &Edits::objects, name);
}

// Returns the index of the material to show, and lets the user pick another if the object has several.
size_t chooseMaterial(Session& session, Selection& selection) {
    const std::vector<assets::ModelMaterial>& all = session.level().model().materials;
    const std::set<size_t> own = session.level().objects().materialsOf(selection.name);
    const auto clicked = std::ranges::find(own, selection.material, [&](size_t i) { return all[i].name; });
    const size_t shown = clicked != own.end() ? *clicked : *own.begin();
    showHeading("Material: " + all[shown].name);
    showTip("A change reaches every object that has this material. Its textures multiply these values.");
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (own.size() > 1 && ImGui::BeginCombo("##material", "Its other materials")) {
        for (const size_t i : own) {
            ImGui::PushID(&all[i]);
            selection.material = showName(all[i].name, i == shown) ? all[i].name : selection.material;
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    return shown;
}

void showMaterialInspector(Session& session, size_t index) {
    const std::string name = session.level().model().materials[index].name;
    const Material material = session.level().objects().editedMaterial(index);
    MaterialEdit values{.color = toGlm(material.albedo), .emission = toGlm(material.emission)};
    if (session.level().model().materialModel == assets::MaterialModel::Pbr) {
        values.roughness = material.roughness;
        values.metalness = material.metallic;
    }
    ImGui::PushID("material");
    values.forEachField([&](const Field& field, auto& value) {
        if (showField(field, value, 1)) {
            session.change([&](Request& request) { copyField(values, request.edits.materials[name], field.name); });
        }
    });
    showRevertButton(session, &Edits::materials, name);
    ImGui::PopID();
}

void showObjectList(Session& session, EditorState& state, std::string& search) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##search", "Search", &search);
    const std::string wanted = assets::lowerCase(search);
    std::vector<const std::string*> names;
    for (const std::string& name : session.level().objects().objectNames()) {
        if (wanted.empty() || assets::lowerCase(name).find(wanted) != std::string::npos) {
            names.push_back(&name);
        }
    }
    const auto selected = std::ranges::find_if(
        names, [&](const std::string* name) { return state.selection.is(Selection::Kind::Object, *name); });
    showList(names.size(), selected - names.begin(), [&](size_t i) {
        const ObjectEdit edit = editOf(session.settings().edits.objects, *names[i]);
        const ImU32 color = edit.hidden ? colors::faint : edit != ObjectEdit() ? colors::accent : colors::text;
        if (showName(*names[i], state.selection.is(Selection::Kind::Object, *names[i]), color)) {
            state.select({Selection::Kind::Object, *names[i]});
        }
    });
}

} // namespace

void showObjectsPage(Session& session, EditorState& state, std::string& search) {
    showObjectList(session, state, search);
    if (state.selection.kind == Selection::Kind::Object && session.level().objects().hasObject(state.selection.name)) {
        ImGui::PushID(state.selection.name.c_str());
        showHideButton(session, state.selection.name);
        showMaterialInspector(session, chooseMaterial(session, state.selection));
        showHeading("Object: " + state.selection.name);
        showObjectInspector(session, state.selection.name);
        ImGui::PopID();
    } else {
        showText("Click an object to hide it, move it or change its material.", colors::faint);
        showHeading("The whole scene");
        for (const char* name : {"emissive-scale", "up", "scale"}) {
            showSetting(session, name);
        }
    }
}

} // namespace aglow::app
