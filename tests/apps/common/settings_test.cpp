// What settings affect. These tests run with every heading in the help replaced, so nothing can depend on one.
#include "support/command.h"

#include "common/config.h"
#include "common/text.h"
#include "viewer/settings_document.h"

namespace aglow::tests {
namespace {

using app::Invalidates;
using Options = std::vector<std::pair<const char*, const char*>>;

class SettingEffects : public testing::Test {
protected:
    SettingEffects() { swapHeadings(); }
    ~SettingEffects() override { swapHeadings(); }

    static app::Request requestOf(const Options& options, app::Command command = app::Render) {
        app::Request request{.command = command};
        for (const auto& [name, text] : options) {
            request.options.push_back({.setting = &app::settingNamed(name), .text = text, .isTyped = true});
        }
        return request;
    }

    static Invalidates invalidatedBy(const Options& options) {
        return app::invalidatedBetween(app::settingsOf(requestOf({})), app::settingsOf(requestOf(options)));
    }

    static std::string whyUnused(const char* name, const Options& others, app::Command command = app::Render) {
        return app::whyUnused(app::settingNamed(name), app::settingsOf(requestOf(others, command)), command);
    }

    Scratch scratch;

private:
    void swapHeadings() {
        for (size_t i = 0; i < headings_.size(); ++i) {
            std::swap(const_cast<std::string&>(app::allSettings()[i].heading), headings_[i]);
        }
    }

    std::vector<std::string> headings_ = std::vector<std::string>(app::allSettings().size(), "Renamed");
};

TEST_F(SettingEffects, TheClassicPresetHasNoSavingUnlessItIsAskedFor) {
    const auto savings = [](const Options& options) {
        const DdgiOptions ddgi = app::settingsOf(requestOf(options)).ddgiOptions();
        return std::array{ddgi.byteOffsets, ddgi.sharedBlend, ddgi.packRays};
    };
    EXPECT_THAT(savings({}), testing::ElementsAre(true, true, false));
    EXPECT_THAT(savings({{"preset", "classic"}}), testing::Each(false));
    EXPECT_THAT(savings({{"byte-offsets", "on"}, {"preset", "classic"}}), testing::ElementsAre(true, false, false));
}

TEST_F(SettingEffects, AChangeInvalidatesOnlyWhatWasBuiltFromIt) {
    EXPECT_EQ(invalidatedBy({{"sun-angle", "3"}, {"eye", "1,2,3"}, {"aov", "albedo"}, {"gi", "none"}}),
              Invalidates::Nothing);
    EXPECT_EQ(invalidatedBy({{"bake-rays", "640"}, {"relight-budget", "7"}}), Invalidates::Nothing);
    EXPECT_EQ(invalidatedBy({{"taa", "off"}}), Invalidates::Renderers);
    EXPECT_EQ(invalidatedBy({{"shadow-taps", "13"}}), Invalidates::Renderers);
    EXPECT_EQ(invalidatedBy({{"ray-budget", "5000"}}), Invalidates::Lighting);
    EXPECT_EQ(invalidatedBy({{"probe-spacing", "2"}, {"taa", "off"}}), Invalidates::Lighting);
    EXPECT_EQ(invalidatedBy({{"baked", "a.bake"}}), Invalidates::Lighting);
    EXPECT_EQ(invalidatedBy({{"alpha-masks", "off"}}), Invalidates::Model);
    EXPECT_EQ(invalidatedBy({{"scale", "2"}, {"ray-budget", "5000"}}), Invalidates::Model);
    EXPECT_EQ(invalidatedBy({{"scale", "1"}}), Invalidates::Nothing) << "that is its default";
}

TEST_F(SettingEffects, OnlyWhatNeedsNoRebuildCanChangeInARun) {
    for (const char* change : {"1:sun=1,1,0", "1:fov=30", "1:exposure=1", "1:time=2", "1:relight-budget=0"}) {
        EXPECT_EQ(app::settingsOf(requestOf({{"at", change}})).changes.size(), 1U) << change;
    }
    for (const char* change : {"1:taa=off", "1:ray-budget=5000", "1:bake-rays=512", "1:gi=none", "1:frames=2"}) {
        EXPECT_THROW(app::settingsOf(requestOf({{"at", change}})), app::UsageError) << change;
    }
    for (const app::Setting& setting : app::allSettings()) {
        EXPECT_TRUE(!setting.effect.canChangeMidRun || setting.effect.invalidates == Invalidates::Nothing)
            << setting.name;
    }
}

TEST_F(SettingEffects, ASettingThatNothingReadsSaysWhy) {
    EXPECT_EQ(whyUnused("ray-budget", {}), "");
    EXPECT_EQ(whyUnused("ray-budget", {{"gi", "prt"}}), "without --gi ddgi");
    EXPECT_EQ(whyUnused("ray-budget", {{"gi", "prt"}, {"wipe", "ddgi"}}, app::View), "");
    EXPECT_EQ(whyUnused("bake-rays", {}), "without --gi prt");
    EXPECT_EQ(whyUnused("bake-rays", {}, app::View), "") << "the viewer can bake at any time";
    EXPECT_EQ(whyUnused("relight-budget", {}, app::View), "without --gi prt");
    EXPECT_EQ(whyUnused("baked", {{"baked", "a.bake"}}), "");
    EXPECT_EQ(whyUnused("baked", {{"baked", "a.bake"}, {"gi", "ddgi"}}), "without --gi prt");
    for (const char* name : {"bake-rays", "probe-spacing"}) {
        EXPECT_EQ(whyUnused(name, {{"gi", "prt"}}), "");
        EXPECT_EQ(whyUnused(name, {{"baked", "a.bake"}}), "with --baked: give it to aglow bake");
    }
    EXPECT_EQ(whyUnused("occlusion", {}), "without --gather off");
    EXPECT_EQ(whyUnused("occlusion", {{"gather", "off"}}), "");
}

TEST_F(SettingEffects, WhatIsTypedForOneRunIsNotSaved) {
    app::Request request = requestOf({{"device", "1"}, {"frames", "3"}, {"sun-angle", "4"}});
    app::readConfig(scratch.write("in.toml", "warmup = 5\n"), request);
    app::writeConfig(scratch.path("out.toml"), request);
    EXPECT_EQ(assets::readFile(scratch.path("out.toml")), "warmup = 5\nsun-angle = 4\n");
}

TEST_F(SettingEffects, UndoLeavesTheViewpointButNotTheExposure) {
    app::SettingsDocument document(requestOf({}), {});
    document.replace(requestOf({{"eye", "1,2,3"}, {"fov", "30"}}));
    EXPECT_TRUE(document.isSaved());
    document.replace(requestOf({{"eye", "4,5,6"}, {"exposure", "2"}}));
    EXPECT_FALSE(document.isSaved());

    const app::Settings undone = document.settingsFor(document.popUndoStep().value());
    EXPECT_EQ(undone.eye, dvec3(4, 5, 6));
    EXPECT_FALSE(undone.exposure);
}

TEST_F(SettingEffects, WhatIsResetOverridesAnEarlierConfigFile) {
    const std::string first = scratch.write("first.toml", "sun-angle = 4\n[objects.Door]\nhidden = true\nscale = 2\n"
                                                          "[objects.Lid]\nshadow = false\n"
                                                          "[lamps.Bulb]\ncolor = [1, 0, 0]\nrange = 3\n");
    const std::string second = scratch.write("second.aglow.toml", "");
    const auto readBoth = [&] {
        app::Request both = requestOf({});
        app::readConfig(first, both);
        app::readConfig(second, both);
        return both;
    };
    app::SettingsDocument document(readBoth(), {});
    app::Request request = document.request();
    request.edits.objects["Door"].hidden = false;
    request.edits.objects.erase("Lid");
    request.edits.lamps["Bulb"] = {.temperature = 2700};
    request.reset("sun-angle");
    document.replace(request);
    EXPECT_THAT(document.save().comeBack, testing::ElementsAre("lamps.Bulb.range", "sun-angle"));

    const app::Edits edits = readBoth().edits;
    EXPECT_EQ(edits.objects.at("Door"), app::ObjectEdit{.scale = 2});
    EXPECT_EQ(edits.objects.at("Lid"), app::ObjectEdit());
}

// In the form in which version 0.1.0 saves it, with a key from under each heading.
TEST_F(SettingEffects, AReleasedConfigFileOpensAndIsSavedUnchanged) {
    const std::string released = R"(frames = 9
up = "z"
gi = "prt"
taa = false
eye = [1, 2.5, 3]
sun-angle = 4
shadow-taps = 8
probe-spacing = 0.5
ray-budget = 8192
bake-rays = 1024
relight-budget = 64

[objects."Door"]
move = [0, 1, 0]
turn = [0, 0, 0]
scale = 1
shadow = true
bounce = false
)";
    app::Request request;
    app::readConfig(scratch.write("released.toml", released), request);
    const app::Settings settings = app::settingsOf(request);
    EXPECT_EQ(settings.load.up, assets::Up::Z);
    EXPECT_EQ(settings.ddgi.rayBudget, 8192U);
    EXPECT_FALSE(settings.edits.objects.at("Door").bounce);

    app::writeConfig(scratch.path("released.toml"), request);
    EXPECT_EQ(assets::readFile(scratch.path("released.toml")), released);
}

} // namespace
} // namespace aglow::tests
