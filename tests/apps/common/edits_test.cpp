// The tables of a config file, and what they make of a lamp.
#include "support/command.h"

#include "common/config.h"
#include "common/scene_lamps.h"
#include "common/text.h"

namespace aglow::tests {
namespace {

class Edits : public testing::Test {
protected:
    app::Edits read(const std::string& text) const {
        app::Request request;
        app::readConfig(scratch.write("a.toml", text), request);
        return request.edits;
    }

    Scratch scratch;
};

TEST_F(Edits, ALampTakesRealValues) {
    const Light spot =
        app::editedLamp({}, read("[lamps.A]\nkind = 'Spot'\nposition = [1, 2, 3]\ndirection = [0, 0, -2]\n"
                                 "intensity = 8\ncolor = [1, 0.5, 0.25]\ncone = 60\nblend = 0.25\n"
                                 "range = 9\nradius = 0.5\nshadow = false")
                                .lamps.at("A"));
    EXPECT_EQ(spot.kind, LightKind::Spot);
    EXPECT_EQ(toGlm(spot.position), dvec3(1, 2, 3));
    EXPECT_EQ(unitVector(spot.direction), vec3(0, 0, -1));
    EXPECT_EQ(toGlm(spot.intensity), vec3(8, 4, 2));
    EXPECT_FLOAT_EQ(spot.outerConeRadians, pi / 6);
    EXPECT_FLOAT_EQ(spot.innerConeRadians, pi / 8);
    EXPECT_EQ(std::tuple(spot.range, spot.radius, spot.castsShadow), std::tuple(9, 0.5, false));
}

TEST_F(Edits, ABuiltInSceneKeepsTheMaterialModelThatLimitsThem) {
    constexpr auto diffuse = assets::MaterialModel::Diffuse;
    EXPECT_EQ(assets::loadModel("cornell", {.materials = diffuse}).materialModel, diffuse);
}

TEST_F(Edits, ATemperatureSetsTheColourAndKeepsTheLuminance) {
    const auto at = [](float kelvin) {
        return toGlm(app::editedLamp({}, {.intensity = 3, .temperature = kelvin}).intensity);
    };
    EXPECT_THAT(at(6500), rgbNear(vec3(3), 1e-4F));
    // CIE illuminant A is a black body of 2856 K. The balance at 6500 K shifts its sRGB colour by a few percent.
    EXPECT_THAT(at(2856), rgbNear(3.0F * vec3(1.845F, 0.826F, 0.233F), 0.05F));
    for (const float kelvin : {assets::minKelvin, 2000.0F, assets::maxKelvin}) {
        EXPECT_NEAR(luminance(at(kelvin)), 3, 1e-4F);
        EXPECT_THAT(at(kelvin), rgbAtLeast(0));
    }
}

// Version 0.1.0 saves all six keys, and its radius of 0 keeps the lamp's own.
TEST_F(Edits, AReleasedLampTableStaysRelative) {
    const Light own{.kind = LightKind::Spot, .intensity = {2, 4, 6}, .position = {1, 1, 1}, .radius = 0.25F};
    Light expected = own;
    expected.position.y = 3;
    expected.intensity = {6, 6, 0};
    const app::Edits edits = read("[lamps.A]\nmove = [0, 2, 0]\nturn = [0, 0, 0]\ntint = [1, 0.5, 0]\nbrightness = 3\n"
                                  "radius = 0\nbounce = 1");
    EXPECT_EQ(app::editedLamp(own, edits.lamps.at("A")), expected);
}

TEST_F(Edits, EveryTableSurvivesSaving) {
    app::Request request;
    request.set("materials", "diffuse");
    const Light panel{.kind = LightKind::Rectangle, .direction = {0, 0, 1}, .width = 2, .widthAxis = {0.6F, 0.8F, 0}};
    request.edits = {.objects = {{"Roof", {.hidden = true}}},
                     .materials = {{"a.b \"c\"", {vec3(0.1F, 0.2F, 0.3F), 0, 1, vec3(4, 5, 6)}}},
                     .lamps = {{"灯", app::editThatAdds(panel)}, {"Old", {.temperature = 2700, .deleted = true}}},
                     .cameras = {{"Door", {dvec3(1e7 + 0.125, 2, 3), dvec3(0), 35, 0}}}};
    app::writeConfig(scratch.path("b.toml"), request);
    const app::Edits again = read(assets::readFile(scratch.path("b.toml")));
    EXPECT_EQ(again, request.edits);
    EXPECT_THAT(toGlm(app::editedLamp({}, again.lamps.at("灯")).widthAxis), rgbWithin(toGlm(panel.widthAxis), 1e-5F));
}

TEST_F(Edits, ABadTableIsRefusedWithItsLine) {
    for (const auto& [text, words] : {std::pair("[lamps.A]\nkind = 'laser'", "line 2: kind must be one of point, spot"),
                                      {"[lamps.A]\ndirection = [0, 0, 0]", "line 2: a direction cannot be zero"},
                                      {"[lamps.A]\ntemperature = 3", "from 1000 to 15000"},
                                      {"[lamps.A]\ncolor = 1\ntemperature = 3000", "line 1: a lamp has a color or"},
                                      {"\n[cameras.A]\neye = [1, 2, 3]", "line 2: a camera needs an eye and a target"},
                                      {"[materials.A]\ncolor = 1", "did you mean material?"}}) {
        const auto readIt = [&, bad = text] { read(bad); };
        EXPECT_THAT(readIt, testing::ThrowsMessage<app::UsageError>(HasSubstr(words)));
    }
}

} // namespace
} // namespace aglow::tests
