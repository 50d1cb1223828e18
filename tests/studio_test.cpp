// The viewer without its window.
#include "command.h"

#include "viewer/studio.h"

namespace aglow::tests {
namespace {

class Studio : public testing::Test {
protected:
    Studio() { scratch.write("stage.gltf", stage(false)); }

    app::Studio open() {
        app::Request request{app::View, scratch.path("stage.gltf")};
        request.set("probe-spacing", "2");
        request.set("gather", "off");
        return {host(), notices, app::Draft(request, {{&app::settingNamed("gi"), "none"}}),
                assets::loadModel(request.scene)};
    }

    static float brightness(app::Studio& studio) {
        studio.advance(0, {1, 1});
        host().frame([&](VkCommandBuffer commands) { studio.record(commands); });
        return studio.panes().left()->linearPicture(host()).pixels[1];
    }

    Scratch scratch;
    app::Notices notices;
};

TEST_F(Studio, ItTakesInDroppedFilesAndOutlivesBadOnes) {
    app::Studio studio = open();
    EXPECT_TRUE(studio.takeIn(scratch.write("a.toml", "taa = false\n[objects.Lid]\nshadow = false\n")));
    EXPECT_NEAR(brightness(studio), 1 / pi, 0.01);
    for (const char* name : {"bad.toml", "bad.hdr", "bad.bake"}) {
        EXPECT_TRUE(studio.takeIn(scratch.write(name, "nonsense")));
        EXPECT_THAT(notices.all().back().text, HasSubstr(name));
        EXPECT_NEAR(brightness(studio), 1 / pi, 0.01);
    }
    EXPECT_FALSE(studio.takeIn(scratch.path("stage.gltf")));
}

TEST_F(Studio, WhatIsSavedComesBackWithTheScene) {
    app::Studio studio = open();
    studio.change([](app::Request& request) {
        request.edits.objects["Lid"].turn = {0, 0, 12.5F};
        request.edits.lamps["a \"b\"\n灯"].tint = {0.1F, 0.2F, 0.3F};
    });
    studio.set("sky", "0.1,2,3");
    EXPECT_FALSE(studio.isSaved());
    studio.save();
    EXPECT_TRUE(studio.isSaved());
    EXPECT_EQ(open().settings().edits, studio.settings().edits);
    EXPECT_EQ(open().settings().sky, studio.settings().sky);
}

TEST_F(Studio, ALostSkyIsANoticeAndWhatIsNotSavedIsSetAside) {
    scratch.write("stage.aglow.toml", "sky = 'lost.hdr'\n");
    app::Studio studio = open();
    EXPECT_THAT(notices.all().at(0).text, HasSubstr("lost.hdr"));
    studio.set("sun-angle", "7");
    studio.leave();
    EXPECT_THAT(assets::readFile(scratch.path("stage.unsaved.toml")), HasSubstr("sun-angle = 7"));
    EXPECT_EQ(assets::readFile(scratch.path("stage.aglow.toml")), "sky = 'lost.hdr'\n");
}

TEST_F(Studio, ACancelledBakeLeavesLiveProbes) {
    app::Studio studio = open();
    studio.showTechnique("prt");
    studio.startBake();
    EXPECT_EQ(studio.bakeShare(), 0);
    studio.cancelBake();
    EXPECT_FALSE(studio.bakeShare());
    EXPECT_EQ(studio.settings().gi, Gi::Ddgi);
}

TEST_F(Studio, AnExportThatIsCutKeepsTheOldScene) {
    app::Studio studio = open();
    scratch.write("stage.gltf", stage(false).substr(0, 99));
    while (notices.all().empty()) {
        brightness(studio);
    }
    EXPECT_THAT(notices.all().back().text, HasSubstr("cut short"));
    EXPECT_EQ(studio.level().model().triangleCount(), 4U);
}

} // namespace
} // namespace aglow::tests
