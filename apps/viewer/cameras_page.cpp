#include "common/values.h"
#include "viewer/pages.h"

namespace aglow::app {
namespace {

constexpr float secondsBetweenKeys = 3;

bool isCameraName(Session& session, const std::string& name) {
    return std::ranges::count(session.level().cameras(session.settings()), name, &assets::ModelCamera::name) != 0;
}

// The time for a key at the end of the path.
float nextKeyTime(const std::map<std::string, Bookmark>& bookmarks) {
    float time = 0;
    for (const auto& [name, bookmark] : bookmarks) {
        time = bookmark.time ? std::max(time, *bookmark.time + secondsBetweenKeys) : time;
    }
    return std::min(time, Bookmark::maxTime);
}

Bookmark presentView(Session& session, std::optional<float> time) {
    const assets::Viewpoint view = session.viewpoint();
    const dvec3 ahead = glm::normalize(view.target - view.eye) * navigationScaleOf(session);
    const bool isTargetNear = glm::distance(view.eye, view.target) < glm::length(ahead); // Rounding would turn it.
    return {tidied(view.eye, session), tidied(isTargetNear ? view.eye + ahead : view.target, session),
            static_cast<float>(view.fovDegrees), time};
}

void changeBookmarks(Session& session, const std::function<void(std::map<std::string, Bookmark>&)>& edit) {
    session.changeKeepingView([&](Request& request) { edit(request.edits.cameras); });
}

void showBookmark(Session& session, EditorState& state) {
    const std::string name = state.bookmark;
    const Bookmark before = session.settings().edits.cameras.at(name);
    Bookmark bookmark = before;
    showLabel("name", "`render --camera NAME` looks through it");
    const std::optional<std::string> newName = editText(name);
    showLabel("on the path", "The path passes through its bookmarks in the order of their times");
    if (bool isKey = bookmark.time.has_value(); ImGui::Checkbox("##key", &isKey)) {
        bookmark.time = isKey ? std::optional(nextKeyTime(session.settings().edits.cameras)) : std::nullopt;
    }
    if (bookmark.time) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-FLT_MIN);
        dragNumber(*bookmark.time, 0, Bookmark::maxTime, "s", 0.1F);
    }
    bookmark = showButton("Move it to this view", 0, 2) ? presentView(session, bookmark.time) : bookmark;
    if (showButton("Delete", 1, 2)) {
        changeBookmarks(session, [&](auto& all) { all.erase(name); });
    } else if (newName && !newName->empty() && !isCameraName(session, *newName)) {
        changeBookmarks(session, [&](auto& all) { renameEdit(all, name, *newName); });
        state.bookmark = *newName;
    } else if (bookmark != before) {
        changeBookmarks(session, [&](auto& all) { all[name] = bookmark; });
    }
}

void lookThrough(Session& session, const std::string& sceneCamera) {
    session.stopPathPreview();
    session.change([&](Request& request) {
        for (const char* name : {"eye", "target", "fov", "camera"}) {
            request.reset(name);
        }
        if (!sceneCamera.empty()) {
            request.set("camera", sceneCamera);
        }
    });
}

// The keys of the path come first, in its order.
void showCameraList(Session& session, EditorState& state) {
    const std::map<std::string, Bookmark> bookmarks = session.settings().edits.cameras;
    std::vector<assets::ModelCamera> cameras = session.level().cameras(session.settings());
    for (size_t i = 0; i < cameras.size(); ++i) {
        cameras[i].name = cameras[i].name.empty() && !bookmarks.contains("") ? std::to_string(i) : cameras[i].name;
    }
    const auto timeOf = [&](const assets::ModelCamera& camera) { return editOf(bookmarks, camera.name).time; };
    std::ranges::stable_sort(cameras, {}, [&](const auto& camera) { return timeOf(camera).value_or(FLT_MAX); });
    const auto selected = std::ranges::find(cameras, state.bookmark, &assets::ModelCamera::name);
    showList(cameras.size(), selected - cameras.begin(), [&](size_t i) {
        const assets::ModelCamera& camera = cameras[i];
        const bool isBookmark = bookmarks.contains(camera.name);
        const std::optional<float> time = timeOf(camera);
        if (showName(time ? fmt::format("{:.1f} s  {}", *time, camera.name) : camera.name,
                     camera.name == state.bookmark, isBookmark ? colors::accent : colors::text)) {
            isBookmark ? session.setViewpoint(camera.viewpoint) : lookThrough(session, camera.name);
            state.bookmark = camera.name;
        }
    });
}

} // namespace

void addBookmark(Session& session, EditorState& state) {
    state.page = Page::Cameras;
    state.bookmark = numberedName("View", [&](const std::string& name) { return isCameraName(session, name); });
    const Bookmark bookmark = presentView(session, nextKeyTime(session.settings().edits.cameras));
    session.change([&](Request& request) { request.edits.cameras[state.bookmark] = bookmark; });
}

void togglePathPreview(Session& session) {
    session.pathSeconds ? session.stopPathPreview() : session.startPathPreview();
}

void showCamerasPage(Session& session, EditorState& state) {
    showSetting(session, "size");
    showSetting(session, "fov", [&] {
        if (auto degrees = static_cast<float>(session.viewpoint().fovDegrees); dragNumber(degrees, 1, 170, "°", 0.2F)) {
            session.set("fov", textOf(degrees));
        }
    });
    if (showButton("+ Bookmark", 0, 3)) {
        addBookmark(session, state);
    }
    showTip("K. Keeps this view, and adds it to the end of the camera path.");
    if (showButton("Fly path", 1, 3, session.pathSeconds.has_value())) {
        togglePathPreview(session);
    }
    showTip("P. `aglow render --path` renders it.");
    if (showButton("First view", 2, 3)) {
        lookThrough(session, "");
    }
    showTip("Back to the view that the scene opens with");
    showCameraList(session, state);
    if (session.settings().edits.cameras.contains(state.bookmark)) {
        ImGui::Separator();
        ImGui::PushID(state.bookmark.c_str());
        showBookmark(session, state);
        ImGui::PopID();
    }
}

} // namespace aglow::app
