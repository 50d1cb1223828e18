// What a bake does not hold: movers, and emitters that move or were dark.
#include "support/support.h"

namespace aglow::tests {
namespace {

// The irradiance on the floor at `x`, from a panel of radiance 1 that faces down and is centred above `panelX`.
float underPanel(double x, double panelX, double width, double height) {
    const glm::dvec2 centre(panelX - x, 0);
    return static_cast<float>(rectangleIrradiance(centre - width / 2, centre + width / 2, height));
}

void addPanel(Model& model, float width, const vec3& emission) {
    assets::addObject(model, "panel", quad({-width / 2, 2, -width / 2}, {width, 0, 0}, {0, 0, width}),
                      {.albedo = grey(0), .emission = rgb(emission)});
}

void moveTo(TestScene& setup, size_t instance, const dvec3& offset) {
    orThrow(setup.scene.setTransform(setup.handles.instances[instance], toTransform(glm::translate(dmat4(1), offset))));
}

TEST(UnbakedRelight, AnEmitterMayBeDarkWhileBakingAndMayMoveAfterwards) {
    constexpr float width = 0.05F;
    const vec3 glow = 2000.0F * warm;
    for (const bool wasLit : {false, true}) {
        Model model = floorOnly(2, {.albedo = grey(0)});
        addPanel(model, width, wasLit ? glow : vec3(0));
        TestScene setup(model, coarseBake(0.6F));
        orThrow(setup.scene.setMaterial(setup.handles.materials[1], {.albedo = grey(0), .emission = rgb(glow)}));
        setup.measureAt({{{0, 0, 0}}, {{1.5, 0, 0}}});
        for (const double panelX : {0.0, 1.5}) {
            EXPECT_THAT(setup.run(3), testing::ElementsAre(rgbNear(glow * underPanel(0, panelX, width, 2), 0.1F),
                                                           rgbNear(glow * underPanel(1.5, panelX, width, 2), 0.1F)))
                << wasLit << " " << panelX;
            moveTo(setup, 1, {1.5, 0, 0});
        }
        orThrow(setup.scene.setMaterial(setup.handles.materials[1], {.albedo = grey(0)}));
        EXPECT_THAT(setup.run(2), allBelow(0));
    }
}

// As in a saved game, the lamp is elsewhere before the probes first see the scene.
TEST(UnbakedRelight, AnEmitterThatMovedBeforeLoadingShinesOnce) {
    Model model = floorOnly(2, {.albedo = grey(0)});
    addPanel(model, 0.05F, 2000.0F * warm);
    const Bake bake = *TestScene(model, coarseBake(0.6F)).bake;
    TestScene setup(model, bake);
    moveTo(setup, 1, {1.5, 0, 0});
    setup.measureAt({{{0, 0, 0}}});
    EXPECT_THAT(setup.run(3), allNear(2000.0F * warm * underPanel(0, 1.5, 0.05, 2), 0.1F));
}

// The crate glows like the walls, so the room stays a furnace. Inside it is dark.
TEST(UnbakedRelight, AGlowingPropKeepsAFurnaceEvenForTheProbesThatItSwallows) {
    Model model = coloredFurnace();
    assets::addObject(model, "crate", box({1.1F, 0.05F, 1.1F}, {2, 1.9F, 2}), model.materials[0].material);
    model.instances[1].dynamic = true;
    TestScene setup(model, coarseBake(1));
    setup.measureAt({{{2.05, 0, 1.5}}, {{1.5, 0, 1}}, {{1.5, 1.9, 1.5}}, {{2, 1, 1.5}, {1, 0, 0}}, {{3.5, 0, 4}}});
    EXPECT_THAT(setup.run(14), allNear(furnaceIrradiance(), 0.06F));
}

// The slab lies on a black floor, and is wide enough to fill the view from just above it.
TEST(UnbakedRelight, AMoverReflectsTheSunAndHidesTheSky) {
    Model model = floorOnly(4, {.albedo = grey(0)});
    assets::addObject(model, "slab", box({-3, 0.01F, -3}, {3, 0.02F, 3}), {.albedo = rgb(wallAlbedo)});
    model.instances[1].dynamic = true;
    TestScene setup(model, coarseBake(1));
    orThrow(setup.scene.setSun({.toSun = {0, 1, 0}, .irradiance = rgb(warm, 10)}));
    setup.measureAt({{{0, 0.2, 0}, {0, -1, 0}}});
    EXPECT_THAT(setup.run(3), allNear(wallAlbedo * 10.0F * warm, 0.06F));

    orThrow(setup.scene.setSun({}));
    orThrow(setup.scene.setSky({rgb(cool)}));
    moveTo(setup, 1, {0, 2, 0});
    setup.measureAt({{{0, 0, 0}}});
    EXPECT_THAT(setup.run(3), allNear((pi - underPanel(0, 0, 6, 2)) * cool, 0.15F));
}

// The floor runs on through the doorway, so its surfels and clusters lie on both sides of the door.
TEST(UnbakedRelight, AShutDoorKeepsDaylightOutAndAnOpenOneLetsItIn) {
    Model model = floorOnly(4);
    ModelMesh walls = box({-2, 2, -2}, {2, 2.1F, 2});
    assets::addBox(walls, {-2, 0, -2}, {-1.9F, 2, 2});
    assets::addBox(walls, {-2, 0, -2}, {2, 2, -1.9F});
    assets::addBox(walls, {-2, 0, 1.9F}, {2, 2, 2});
    assets::addBox(walls, {1.9F, 0, -2}, {2, 2, -0.6F});
    assets::addBox(walls, {1.9F, 0, 0.6F}, {2, 2, 2});
    assets::addObject(model, "walls", walls, {});
    assets::addObject(model, "door", box({1.93F, 0, -0.6F}, {1.97F, 2, 0.6F}), {});
    model.instances[2].dynamic = true;
    TestScene setup(model, coarseBake(0.8F));
    orThrow(setup.scene.setSun({.toSun = {1, 1, 0}, .irradiance = rgb(warm, 10)}));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt({{{1.8, 0, 0}}, {{0, 0, 0}}, {{-1.9, 1, 0}, {1, 0, 0}}, {{1.5, 2, 0}, {0, -1, 0}}});
    const std::vector<vec3> shut = setup.run(6);
    moveTo(setup, 2, {0, 0, 1.25});
    const std::vector<vec3> open = setup.run(6);
    for (size_t i = 0; i < open.size(); ++i) {
        EXPECT_THAT(open[i], rgbAtLeast(0.03F)) << i;
        EXPECT_THAT(shut[i], rgbAtMost(0.02F * open[i])) << i;
    }
}

} // namespace
} // namespace aglow::tests
