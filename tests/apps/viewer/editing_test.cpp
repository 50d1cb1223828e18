// What the viewer's tools do to lamps, materials and the camera.
#include "apps/viewer/viewer_session.h"

#include "viewer/framing.h"
#include "viewer/lamp_editing.h"

namespace aglow::tests {
namespace {

// The one pixel is narrow, since light is gathered a fraction of a pixel above a surface.
std::vector<app::Request::Option> onePoint() {
    return {{&app::settingNamed("taa"), "off"}, {&app::settingNamed("fov"), "0.5"}};
}

Light lightOf(app::Session& session, const std::string& name) {
    return session.level().objects().lamps().all().at(name).light;
}

TEST_F(Session, EachKindOfLampLightsTheFloorFromTheSurfaceThatWasClicked) {
    app::Session session = open(onePoint());
    const renderer::CastHit underLid = app::surfaceAlong(session, {{0, 1, 0}, {0, 3, 0}}).value();
    EXPECT_NEAR(underLid.position.y, 2, 1e-3);
    for (size_t kind = 0; kind < app::lampKindNames.size(); ++kind) {
        SCOPED_TRACE(app::lampKindNames.at(kind));
        EXPECT_EQ(colorOf(session), vec3(0));
        const std::string name = app::addLamp(session, static_cast<LightKind>(kind), underLid);
        app::LampEdit values = app::valuesOfLamp(session, name);
        values.intensity = 3;
        values.color = vec3(1, 0.5F, 0.25F);
        values.shadow = false; // The lid would shade a directional one.
        values.width = values.length = values.radius = 0.01F;
        using Edit = app::LampEdit;
        for (const app::Field& field : {fieldOf(&Edit::color), fieldOf(&Edit::intensity), fieldOf(&Edit::shadow),
                                        fieldOf(&Edit::width), fieldOf(&Edit::length), fieldOf(&Edit::radius)}) {
            app::setLampValue(session, name, values, field);
        }
        const bool isDistant = values.kind == LightKind::Directional;
        if (isDistant) {
            app::aimLamp(session, name, {0, -1, 0});
        }
        const auto distance = static_cast<float>(isDistant ? 1 : lightOf(session, name).position.y);
        EXPECT_THAT(colorOf(session), rgbNear(3.0F * values.color.value() / (pi * distance * distance), 0.02F));
        session.undo();
    }
    EXPECT_EQ(session.settings().edits, app::Edits());
}

TEST_F(Session, LampsAreDuplicatedAndDeletedAndOutlastANewExport) {
    app::Session session = open(onePoint());
    const std::string copy = app::duplicateLamp(session, "Bulb");
    EXPECT_EQ(copy, "Bulb 1");
    app::moveLamp(session, copy, {0, 1, 0});
    EXPECT_FALSE(app::renameLamp(session, copy, "Bulb"));
    EXPECT_TRUE(app::renameLamp(session, copy, "Mine"));
    app::moveLamp(session, "Bulb", {0, 0.5, 0});
    EXPECT_EQ(session.settings().edits.lamps.at("Bulb").move, vec3(0, -3.5F, 0));
    EXPECT_THAT(colorOf(session), rgbNear(vec3(80 / pi), 0.01F));
    app::deleteLamp(session, "Bulb");
    EXPECT_THAT(colorOf(session), rgbNear(vec3(16 / pi), 0.01F));

    scratch.write("stage.gltf", stage(false, 0.5));
    while (!notices.all().back().text.starts_with("reloaded")) {
        colorOf(session);
    }
    EXPECT_THAT(colorOf(session), rgbNear(vec3(16 / pi), 0.01F));
    session.document().endUndoStep();
    app::deleteLamp(session, "Mine");
    EXPECT_EQ(colorOf(session), vec3(0));
    session.undo();
    EXPECT_THAT(colorOf(session), rgbNear(vec3(16 / pi), 0.01F));
}

TEST_F(Session, PickingTheColourThatATemperatureHadKeepsTheLight) {
    scratch.write("stage.aglow.toml", "[lamps.Bulb]\ntemperature = 2700\nbrightness = 2");
    app::Session session = open();
    const vec3 before = toGlm(lightOf(session, "Bulb").intensity);
    app::setLampValue(session, "Bulb", app::valuesOfLamp(session, "Bulb"), fieldOf(&app::LampEdit::color));
    EXPECT_FALSE(session.settings().edits.lamps.at("Bulb").temperature);
    EXPECT_THAT(toGlm(lightOf(session, "Bulb").intensity), rgbNear(before, 1e-5F));
}

TEST_F(Session, UndoBringsBackAHiddenObjectAndAMaterial) {
    app::Session session = open(onePoint());
    const auto edit = [&](const std::function<void(app::Edits&)>& change) {
        session.document().endUndoStep();
        session.change([&](app::Request& request) { change(request.edits); });
        return colorOf(session);
    };
    EXPECT_THAT(edit([](app::Edits& all) { all.objects["Lid"].hidden = true; }), rgbNear(vec3(1 / pi), 0.01F));
    EXPECT_THAT(edit([](app::Edits& all) { all.materials["material"] = {.color = wallAlbedo, .emission = warm}; }),
                rgbNear(wallAlbedo / pi + warm, 0.01F));

    session.change(
        [](app::Request& request) { request.edits.materials["material"] = {.roughness = 0.25F, .metalness = 0.5F}; });
    const Material glossy = session.level().objects().editedMaterial(0);
    EXPECT_EQ(std::tuple(glossy.roughness, glossy.metallic, glossy.specular), std::tuple(0.25, 0.5, 1));
    session.undo();
    EXPECT_THAT(colorOf(session), rgbNear(vec3(1 / pi), 0.01F));
    session.undo();
    EXPECT_EQ(colorOf(session), vec3(0));
}

// From below the floor, straight back from the lid is behind the floor, which is 2 away and 8 wide.
TEST_F(Session, FramingStaysInFrontOfWhatWouldHideTheSelection) {
    app::Session session = open();
    session.setViewpoint({.eye = {0, 0.5, 0.2}, .target = {0, 2, 0}, .fovDegrees = 40});
    colorOf(session);
    const assets::Viewpoint lid = app::viewpointFraming(session, {app::Selection::Kind::Object, "Lid"});
    EXPECT_EQ(lid.target, dvec3(0, 2, 0));
    EXPECT_GT(lid.eye.y, 0);
    EXPECT_GT(glm::distance(lid.eye, lid.target), 2);

    // The lid now hides the bulb, from where the camera is and from anywhere straight back.
    app::moveLamp(session, "Bulb", {0, 2.01, 0});
    EXPECT_GT(app::viewpointFraming(session, {app::Selection::Kind::Lamp, "Bulb"}).eye.y, 2);
}

TEST_F(Session, APreviewFliesThePathAndLeavesTheViewAsItWas) {
    scratch.write("stage.aglow.toml", "[cameras.A]\neye = [0, 1, 0]\ntarget = [0, 0, 1]\ntime = 0\n"
                                      "[cameras.B]\neye = [2, 1, 0]\ntarget = [2, 0, 1]\ntime = 4\n");
    app::Session session = open();
    const assets::Viewpoint before = session.viewpoint();
    session.startPathPreview();
    session.advance(2, {1, 1}, {1, 1});
    EXPECT_EQ(session.viewpoint().eye, dvec3(1, 1, 0));
    session.set("camera", "Nowhere");
    EXPECT_THAT(notices.all().back().text, HasSubstr("has only"));
    session.stopPathPreview();
    EXPECT_EQ(session.viewpoint(), before);
    EXPECT_TRUE(session.isSaved());
}

} // namespace
} // namespace aglow::tests
