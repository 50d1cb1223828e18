// How the viewer opens, reloads and saves.
#include "apps/viewer/viewer_session.h"

#include "common/bakes.h"

namespace aglow::tests {
namespace {

TEST_F(Session, ItOpensDroppedFilesAndSurvivesBadOnes) {
    app::Session session = open();
    EXPECT_TRUE(session.openDroppedFile(scratch.write("a.toml", "taa = false\n[objects.Lid]\nshadow = false\n")));
    EXPECT_THAT(colorOf(session), rgbWithin(1 / pi, 0.01F));
    for (const char* name : {"bad.toml", "bad.hdr", "bad.bake"}) {
        EXPECT_TRUE(session.openDroppedFile(scratch.write(name, "nonsense")));
        EXPECT_THAT(notices.all().back().text, HasSubstr(name));
        EXPECT_THAT(colorOf(session), rgbWithin(1 / pi, 0.01F));
    }
    EXPECT_FALSE(session.openDroppedFile(scratch.path("stage.gltf")));
}

TEST_F(Session, WhatIsSavedComesBackWithTheScene) {
    app::Session session = open();
    session.change([](app::Request& request) {
        request.edits.objects["Lid"].turn = {0, 0, 12.5F};
        request.edits.lamps["a \"b\"\n灯"].tint = {0.1F, 0.2F, 0.3F};
    });
    session.set("sky", "0.1,2,3");
    EXPECT_FALSE(session.isSaved());
    session.save();
    EXPECT_TRUE(session.isSaved());
    EXPECT_EQ(open().settings().edits, session.settings().edits);
    EXPECT_EQ(open().settings().sky, session.settings().sky);
}

TEST_F(Session, AMissingSkyIsANoticeAndUnsavedWorkIsRecoverable) {
    scratch.write("stage.aglow.toml", "sky = 'lost.hdr'\n");
    app::Session session = open();
    EXPECT_THAT(notices.all().at(0).text, HasSubstr("lost.hdr"));
    session.set("sun-angle", "7");
    session.saveRecoveryFiles();
    EXPECT_THAT(assets::readFile(scratch.path("stage.unsaved.toml")), HasSubstr("sun-angle = 7"));
    EXPECT_EQ(assets::readFile(scratch.path("stage.aglow.toml")), "sky = 'lost.hdr'\n");

    app::Session later = open();
    later.set("sun-angle", "8");
    later.saveRecoveryFiles();
    EXPECT_THAT(read("stage.unsaved.toml"), HasSubstr("sun-angle = 7"));
    EXPECT_THAT(read("stage-2.unsaved.toml"), HasSubstr("sun-angle = 8"));
    later.save();
    EXPECT_THAT(read("stage.aglow.toml"), HasSubstr("lost.hdr"));
}

TEST_F(Session, ARecoveryFileTakesAwayWhatHadBeenTakenAway) {
    scratch.write("stage.aglow.toml", "sun-angle = 3\n[objects.Lid]\nhidden = true\n[objects.Floor]\nhidden = true\n"
                                      "[lamps.Mine]\nkind = 'point'\nposition = [0, 1, 0]\ntemperature = 3000");
    app::Session session = open(); // With nothing left to see.
    session.change([](app::Request& request) {
        request.reset("sun-angle");
        request.edits.objects.erase("Lid");
        app::renameEdit(request.edits.lamps, "Mine", "Renamed");
    });
    session.saveRecoveryFiles();
    app::Session later = open();
    later.openDroppedFile(scratch.path("stage.unsaved.toml"));
    EXPECT_EQ(later.settings().edits, session.settings().edits);
    EXPECT_EQ(later.settings().sunAngle, session.settings().sunAngle);

    later.openDroppedFile(scratch.write("red.toml", "[lamps.Renamed]\ncolor = [1, 0, 0]"));
    EXPECT_FALSE(later.settings().edits.lamps.at("Renamed").temperature);
}

TEST_F(Session, TheViewThatShowsIsTheOneThatIsSavedAndUndoKeepsIt) {
    scratch.write("stage.aglow.toml", "eye = [7, 7, 7]\ntarget = [0, 0, 0]\n");
    app::Session session = open({{&app::settingNamed("camera"), "Above", true}});
    session.save();
    EXPECT_EQ(open().viewpoint().eye, dvec3(0, 1, 0));

    session.openDroppedFile(
        scratch.write("a.toml", "camera = 'Door'\n[cameras.Door]\neye = [1, 2, 3]\ntarget = [0, 0, 0]"));
    session.undo();
    EXPECT_TRUE(session.settings().edits.cameras.empty());
    EXPECT_EQ(session.viewpoint().eye, dvec3(1, 2, 3));
}

TEST_F(Session, QuittingKeepsAFinishedBake) {
    app::Session session = open({{&app::settingNamed("bake-rays"), "512"}});
    for (session.startBake(); session.bakeProgress();) {
        session.advance(0, {1, 1}, {1, 1});
    }
    scratch.write("stage.bake", "earlier");
    session.saveRecoveryFiles();
    EXPECT_EQ(read("stage.bake"), "earlier");
    EXPECT_THAT(read("stage.unsaved.toml"), HasSubstr("baked = \"stage-2.bake\""));
    EXPECT_EQ(app::readBake(scratch.path("stage-2.bake")).index.statistics().probes,
              session.bake()->index.statistics().probes);
}

TEST_F(Session, SavingKeepsCommentsAndOrder) {
    scratch.write("stage.aglow.toml", R"(# Evening.

# Low, from the west.
sun-angle = 3 # Hazy.
gather = true
exposure = 1 # Too dark?
probe-spacing = 9

[lamps.'Bulb #1'] # Renamed.
brightness = 1

# It is a dome.
[objects.Lid]
shadow = false # Or all is dark.
# The end.
)");
    app::Session session = open();
    session.set("sun-angle", "4");
    session.change([](app::Request& request) { request.reset("exposure"); });
    const std::string expected = R"(# Evening.

# Low, from the west.
sun-angle = 4 # Hazy.
gather = false
# Too dark?
probe-spacing = 2

# Renamed.

# It is a dome.
[objects."Lid"]
shadow = false # Or all is dark.
# The end.
)";
    session.save();
    EXPECT_EQ(read("stage.aglow.toml"), expected);
    session.save();
    EXPECT_EQ(read("stage.aglow.toml"), expected);

    for (const auto& [text, copy] :
         {std::pair("fov = 9 # Mine.\n", "stage.earlier.toml"), {"fov = # Unfinished.\n", "stage-2.earlier.toml"}}) {
        scratch.write("stage.aglow.toml", text);
        session.save();
        EXPECT_EQ(read(copy), text);
        EXPECT_THAT(read("stage.aglow.toml"), HasSubstr("sun-angle = 4"));
    }
}

TEST_F(Session, AScreenshotReplacesOnlyAFileThatTheUserNamed) {
    scratch.write("mine.png", "mine");
    scratch.write("stage.aglow.toml", "output = 'mine.png'\nframes = 2\ngi = 'none'\n");
    app::Session session = open();
    colorOf(session);
    session.startScreenshot();
    session.finishScreenshot();
    EXPECT_EQ(read("mine.png"), "mine");
    EXPECT_THAT(read("mine-2.png"), HasSubstr("PNG"));

    assets::writeLinearImage(scratch.path("sky.exr"), {1, 1, {1, 1, 1}});
    app::Session typed = open({{&app::settingNamed("output"), scratch.path("sky.exr"), true}});
    typed.openDroppedFile(scratch.path("sky.exr"));
    colorOf(typed);
    typed.startScreenshot();
    EXPECT_THAT(notices.all().back().text, HasSubstr("would overwrite the input"));
}

TEST_F(Session, AReloadNeverChangesTheDaylight) {
    scratch.write("stage.gltf", stage(true));
    app::Session session = open();
    EXPECT_THAT(notices.all().back().text, HasSubstr("daylight is on"));
    scratch.write("stage.gltf", stage(false));
    while (!notices.all().back().text.starts_with("reloaded")) {
        colorOf(session);
    }
    EXPECT_NE(session.level().sun(session.settings()).irradiance, Rgb{});
    session.save();
    EXPECT_THAT(read("stage.aglow.toml"), HasSubstr("daylight = true"));
}

TEST_F(Session, ACancelledBakeLeavesDdgi) {
    app::Session session = open();
    session.showTechnique("prt");
    session.startBake();
    EXPECT_EQ(session.bakeProgress(), 0);
    session.cancelBake();
    EXPECT_FALSE(session.bakeProgress());
    EXPECT_EQ(session.settings().gi, Gi::Ddgi);
}

TEST_F(Session, ATruncatedExportKeepsTheOldScene) {
    app::Session session = open();
    scratch.write("stage.gltf", stage(false).substr(0, 99));
    while (!notices.all().back().isProblem) {
        colorOf(session);
    }
    EXPECT_THAT(notices.all().back().text, HasSubstr("cut short"));
    EXPECT_EQ(session.level().model().triangleCount(), 4U);
}

} // namespace
} // namespace aglow::tests
