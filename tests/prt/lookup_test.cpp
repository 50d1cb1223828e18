// PRT's light between the probes: beside walls, beside strong lights and across leaves.
#include "support/support.h"

namespace aglow::tests {
namespace {

// The largest relative change from each sample to the next.
vec3 largestStep(const std::vector<vec3>& light) {
    vec3 step(0);
    for (size_t i = 1; i < light.size(); ++i) {
        step = glm::max(step, glm::abs(light[i] / light[i - 1] - 1.0F));
    }
    return step;
}

std::vector<Point> pointsAlong(const dvec3& from, const dvec3& to, const dvec3& normal) {
    constexpr int steps = 8000;
    std::vector<Point> points;
    points.reserve(steps);
    for (int step = 0; step < steps; ++step) {
        points.push_back({glm::mix(from, to, 1.0 * step / steps), normal});
    }
    return points;
}

// Samples lines along the floor and through the air, which cross octree leaves of three sizes.
TEST(BakedLookup, LightHasNoSeamBetweenLeavesOrBlocks) {
    Model model;
    assets::addObject(model, "hall", room({-4.6F, 0, -4.6F}, {4.6F, 7, 4.6F}), {});
    assets::addObject(model, "window", quad({-4.59F, 0, -4.6F}, {0, 7, 0}, {0, 0, 9.2F}), {.emission = rgb(warm)});
    TestScene setup(
        model, BakeOptions{.spacing = 0.5F, .finestLayer = 7, .gapLayer = 7, .surfaceLayer = 7, .raysPerProbe = 512});
    ASSERT_GT(setup.bake->index.blockCount(), 8U);
    setup.run(6);
    orThrow(setup.prt().setOptions({.probeBudget = 0}));
    Random random(4);
    for (int line = 0; line < 12; ++line) {
        const bool onFloor = line < 4;
        const auto pointAt = [&](double x) {
            return dvec3(x, onFloor ? 0 : random.between(1, 6), random.between(-3.5F, 3.5F));
        };
        const dvec3 from = pointAt(-3.5);
        setup.measureAt(pointsAlong(from, pointAt(3.5), onFloor ? dvec3(0, 1, 0) : dvec3(-1, 0, 0)));
        const std::vector<vec3> light = setup.run(1);
        EXPECT_THAT(largestStep(light), rgbAtMost(0.005F)) << line;
        EXPECT_THAT(light, allMatch(rgbAtLeast(1e-3F)));
        EXPECT_THAT(light.front(), rgbAtLeast(1.3F * light.back())) << "a seam shows only where there is a gradient";
    }
}

// The lines run along the floor, and pass the sheet's open edge or run beside the sheet.
TEST(BakedLookup, LightDoesNotStepWhereASheetHidesSomeProbes) {
    Model model = floorAndWall();
    assets::addObject(model, "sheet", quad({0.3F, 0, -4}, {0, 2, 0}, {0, 0, 4.3F}), {.doubleSided = true});
    TestScene setup(model, coarseBake(1));
    setup.run(4);
    orThrow(setup.prt().setOptions({.probeBudget = 0}));
    for (const double gap : {0.2, 0.5}) {
        for (const auto& [from, to] : {std::pair(dvec3(-2, 0, 0.3 + gap), dvec3(2, 0, 0.3 + gap)),
                                       std::pair(dvec3(0.3 - gap, 0, -2), dvec3(0.3 - gap, 0, 2)),
                                       std::pair(dvec3(0.3 + gap, 0, -2), dvec3(0.3 + gap, 0, 2))}) {
            setup.measureAt(pointsAlong(from, to, {0, 1, 0}));
            EXPECT_THAT(largestStep(setup.run(1)), rgbAtMost(0.02F)) << from.x << " " << from.z;
        }
    }
}

TEST(BakedLookup, APointThatFacesAWallFromCloseByStaysOnItsSide) {
    Model model;
    assets::addObject(model, "room", room(vec3(0), roomSize), {.doubleSided = true});
    TestScene setup(model, coarseBake(0.7F));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt({{{0.001, 1, 2}, {-1, 0, 0}}, {{2, 2.999, 2}}, {{0.005, 1, 2}, {-1, 0, 0}}, {{2, 3, 2}}});
    EXPECT_THAT(setup.run(3), testing::ElementsAre(vec3(0), vec3(0), vec3(0), rgbNear(pi * cool, 0.02F)));
}

// Nothing reflects, so a point that faces away from the panel is dark. Nine harmonics alone give it up to a sixteenth.
TEST(BakedLookup, AStrongLightGivesNothingToWhatFacesAway) {
    Model model = floorOnly(2, {.albedo = grey(0)});
    assets::addObject(model, "panel", quad({-0.1F, 2, -0.1F}, {0.2F, 0, 0}, {0, 0, 0.2F}),
                      {.albedo = grey(0), .emission = rgb(warm, 100)});
    TestScene setup(model, coarseBake(0.5F));
    setup.measureAt({{{0, 0.1, 0}}, {{0, 0.1, 0}, {0, -1, 0}}, {{0, 0.1, 0}, glm::normalize(dvec3(1, -0.5, 0))}});
    const vec3 facing = 100.0F * warm * static_cast<float>(4 * cornerIrradiance(0.1, 0.1, 1.9));
    EXPECT_THAT(setup.run(3),
                testing::ElementsAre(rgbNear(facing, 0.1F), rgbAtMost(0.003F * facing), rgbAtMost(0.003F * facing)));
}

// The floor's probes see it from just above, and it is 20 times as bright as the sky that lights it.
TEST(BakedLookup, AFloorGetsNoneOfItsOwnLight) {
    Model model = floorOnly(0.6F, {.albedo = grey(0), .emission = rgb(warm, 20)});
    TestScene setup(model, coarseBake(0.5F));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt({{{0, 0, 0}}, {{0.3, 0, 0.1}}, {{0.5, 0, -0.5}}});
    EXPECT_THAT(setup.run(3), allNear(pi * cool, 0.03F));
}

// The shell has too many facets for a leaf's planes, and dark probes inside.
TEST(BakedLookup, ACurvedShellHasNoDarkSpecksOutsideAndIsDarkInside) {
    ModelMesh shell;
    assets::addSphere(shell, vec3(0), 2, 24);
    Model model;
    assets::addObject(model, "shell", assets::insideOut(shell), {.albedo = grey(0), .doubleSided = true});
    TestScene setup(model, coarseBake(1.5F));
    orThrow(setup.scene.setSky({rgb(cool)}));
    Random random(5);
    std::vector<Point> outside;
    std::vector<Point> inside;
    for (int i = 0; i < 4000; ++i) {
        const dvec3 direction = glm::normalize(dvec3(random.point(1)));
        outside.push_back({2.0 * direction, direction});
        inside.push_back({1.95 * direction, -direction});
    }
    setup.measureAt(outside);
    EXPECT_THAT(setup.run(3), allMatch(rgbAtLeast(0.7F * pi * cool)));
    setup.measureAt(inside);
    EXPECT_THAT(setup.run(1), allMatch(rgbAtMost(0.01F * pi * cool)));
}

// The probes outside are dark, and those that lie off to the side are in front of a point's tangent plane.
TEST(BakedLookup, ACurvedFurnaceIsEvenAlongItsWall) {
    Model model = lampInSphere(true);
    model.lights.clear();
    model.materials[0].material = {.albedo = grey(0), .emission = rgb(warm)};
    TestScene setup(model, coarseBake(0.8F));
    Random random(6);
    std::vector<Point> points;
    for (int i = 0; i < 1000; ++i) {
        const dvec3 direction = glm::normalize(dvec3(random.point(1)));
        points.push_back({1.99 * direction, -direction});
    }
    setup.measureAt(points);
    EXPECT_THAT(setup.run(2), allNear(pi * warm, 0.02F));
}

// The sphere is small beside the floor, so only the lamp tells it from a solid.
TEST(BakedLookup, ARoomWhoseFacesPointOutwardIsLit) {
    Model model = lampInSphere(false);
    assets::addObject(model, "ground", quad({-6, -2.5F, -6}, {0, 0, 12}, {12, 0, 0}), {});
    TestScene setup(model, BakeOptions{.spacing = 0.8F, .volume = Box{{-4, -2, -2}, {4, 2, 2}}, .raysPerProbe = 512});
    setup.measureAt({{{0, -1.99, 0}}, {{1.99, 0, 0}, {-1, 0, 0}}});
    EXPECT_THAT(setup.run(20), allNear(sphereIrradiance(), 0.04F));
}

} // namespace
} // namespace aglow::tests
