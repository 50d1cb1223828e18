// The viewer without its window, on the scene of `stage`.
#pragma once

#include "support/command.h"

#include "viewer/session.h"

namespace aglow::tests {

class Session : public testing::Test {
protected:
    Session() { scratch.write("stage.gltf", stage(false)); }

    app::Session open(std::vector<app::Request::Option> typed = {}) {
        app::Request request{.command = app::View, .scene = scratch.path("stage.gltf"), .options = std::move(typed)};
        request.set("probe-spacing", "2");
        request.set("gather", "off");
        return {vulkan(), notices, app::SettingsDocument(request, {{&app::settingNamed("gi"), "none"}}),
                assets::loadModel(request.scene)};
    }

    static vec3 colorOf(app::Session& session) {
        session.advance(0, {1, 1}, {1, 1});
        vulkan().frame([&](VkCommandBuffer commands) { session.record(commands); });
        return pixelsOf(session.splitView().left()->downloadLinearImage(vulkan()))[0];
    }

    std::string read(const std::string& name) const { return assets::readFile(scratch.path(name)); }

    Scratch scratch;
    app::Notices notices;
};

} // namespace aglow::tests
