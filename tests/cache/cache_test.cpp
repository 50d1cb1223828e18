// The surface cache, as the gather and DDGI probes read it.
#include "support/support.h"

namespace aglow::tests {
namespace {

using renderer::Aov;
using renderer::ViewParams;

constexpr uvec2 size(32, 24);
constexpr renderer::RendererOptions gathering{.taa = false, .resolve = {.gather = true, .gatherRays = 16384}};

ViewParams lookingInto(const dmat4& worldFromRoom) {
    return {{.eye = transformPoint(worldFromRoom, {3, 1.5, 1}), .target = transformPoint(worldFromRoom, {0, 0.5, 4.5})},
            Aov::Irradiance};
}

const dmat4 askew = glm::rotate(glm::translate(dmat4(1), {0.3, -1.1, 2.7}), 0.6, dvec3(0.48, 0.64, 0.6));

// Two rooms with a sheet between them, which cuts every cell along it. Only the far room has a lamp.
Model roomBesideABrightOne() {
    Model model;
    assets::addObject(model, "rooms", room({-4, 0, 0}, roomSize), {.albedo = grey(0.7F)}, askew);
    assets::addObject(model, "sheet", quad(vec3(0), {0, 3, 0}, {0, 0, 5}), {.albedo = grey(0.7F)}, askew);
    model.lights.push_back(
        {{.intensity = rgb(warm, 100), .position = toPosition(transformPoint(askew, {-1, 1.5, 2}))}});
    return model;
}

void addDaylight(TestScene& setup) {
    orThrow(setup.scene.setSun({.toSun = {0.3F, 0.8F, 0.5F}, .irradiance = rgb(warm, 100)}));
    orThrow(setup.scene.setSky({rgb(warm, 10)}));
}

class GatherCache : public testing::TestWithParam<Gi> {};
INSTANTIATE_TEST_SUITE_P(Kinds, GatherCache, testing::Values(Gi::Ddgi, Gi::Prt));

// The walls are sheets. Outside, the irradiance is about 100 `warm`.
TEST_P(GatherCache, ASealedRoomStaysDarkInDaylight) {
    Model model;
    assets::addObject(model, "room", room(vec3(0), roomSize), {.albedo = grey(0.7F)}, askew);
    assets::addObject(model, "ground", quad({-20, -6, -20}, {0, 0, 40}, {40, 0, 0}), {.albedo = grey(0.7F)});
    TestScene setup = coarseScene(model, GetParam(), 2);
    addDaylight(setup);
    // The camera first stands outside, and so fills the cells on the walls' other side.
    TestCamera camera(setup, size, gathering);
    const ViewParams inside = lookingInto(askew);
    const ViewParams outside{{.eye = transformPoint(askew, {-3, 1, 7}), .target = inside.viewpoint.eye},
                             Aov::Irradiance};
    EXPECT_THAT(meanOf(camera.run(outside, 24)), rgbAtLeast(10.0F * warm));
    EXPECT_THAT(camera.run(inside, 1), allBelow(0.05F * warm)) << "in the frame of the cut";
    EXPECT_THAT(camera.run(inside, 24), allBelow(0.05F * warm));
}

// A shed of sheets stands on the ground, so the ground's cells along its walls lie on both sides of them.
Model shedOnTheGround(const vec3& corner, const vec3& extent) {
    Model model;
    assets::addObject(model, "shed", room(corner - vec3(0, 0.01F, 0), corner + extent), {.albedo = grey(0.7F)});
    assets::addObject(model, "ground", quad({-8, 0, -8}, {0, 0, 16}, {16, 0, 0}), {.albedo = grey(0.7F)});
    return model;
}

// The step is too short to be taken for a cut.
TEST(SealedCache, NoLightFollowsTheCameraThroughAWall) {
    TestScene setup = coarseScene(shedOnTheGround({-3.7F, 0, -2.3F}, roomSize), Gi::Ddgi, 2);
    addDaylight(setup);
    TestCamera camera(setup, size, gathering);
    const auto alongTheWall = [](double x) {
        return ViewParams{{.eye = {x, 1, 0}, .target = {x, 0, -2}}, Aov::Irradiance};
    };
    EXPECT_THAT(meanOf(camera.run(alongTheWall(0.35), 24)), rgbAtLeast(10.0F * warm));
    EXPECT_THAT(camera.run(alongTheWall(0.25), 1), allBelow(0.01F * warm)) << "in the frame of the step";
    EXPECT_THAT(camera.run(alongTheWall(0.25), 3), allBelow(0.01F * warm));
}

TEST(SealedCache, JitterIsNoStepOfTheCamera) {
    TestScene setup = coarseScene(shedOnTheGround({-3.7F, 0, -2.3F}, roomSize), Gi::Ddgi, 2);
    addDaylight(setup);
    TestCamera camera(setup, size, {.resolve = gathering.resolve});
    ViewParams view{{.eye = {3, 1, 0}, .target = {0, 0, -2}}};
    for (int frame = 0; frame < 12; ++frame) {
        camera.advance(view, 1);
        EXPECT_THAT(passesOfLastFrame("cache."), testing::Not(testing::Contains("cache.scout")));
    }
    for (uint32_t frame = 0; frame <= renderer::VulkanDevice::framesInFlight; ++frame) { // Timings come so late.
        view.viewpoint.eye.x += 1e-4;
        camera.advance(view, 1);
    }
    EXPECT_THAT(passesOfLastFrame("cache."), testing::Contains("cache.scout"));
}

// The camera rides along, and looks back at the wall that follows it.
TEST(SealedCache, ARoomThatMovesStaysDark) {
    Model model = shedOnTheGround({-2, 0.3F, -1}, {4, 2, 2});
    model.instances[0].dynamic = true;
    TestScene setup = coarseScene(model, Gi::Ddgi, 1.5F);
    addDaylight(setup);
    setup.run(24);
    TestCamera camera(setup, size, gathering);
    for (int frame = 0; frame < 24; ++frame) {
        const double x = 0.1 * frame;
        orThrow(setup.scene.setTransform(setup.handles.instances[0], {.origin = {x, 0, 0}}));
        camera.advance({{.eye = {x, 1.2, 0}, .target = {x - 9, 0, 0.5}}, Aov::Irradiance}, 1);
    }
    EXPECT_THAT(camera.pixels(), allBelow(0.01F * warm));
}

// The wall's inner face runs on beyond the room, and so carries its points out into the daylight.
TEST(SealedCache, ARoomWithASlidingWallStaysDark) {
    Model model = shedOnTheGround({-2, 0, -2}, {4.1F, 2.5F, 4});
    assets::addObject(model, "wall", box({2, -0.1F, -6}, {2.05F, 2.6F, 3}), {.albedo = grey(0.7F)});
    model.instances.back().dynamic = true;
    TestScene setup = coarseScene(model, Gi::Ddgi, 1.5F);
    addDaylight(setup);
    setup.run(24);
    TestCamera camera(setup, size, gathering);
    for (int frame = 0; frame < 16; ++frame) {
        orThrow(setup.scene.setTransform(setup.handles.instances[2], {.origin = {0, 0, 0.15 * frame}}));
        camera.advance({{.eye = {-1, 1.2, 0}, .target = {2, 0, 1}}, Aov::Irradiance}, 1);
    }
    EXPECT_THAT(camera.pixels(), allBelow(0.001F * warm));
}

// It is a hundredth of a spacing wide, so the probes take no notice of it.
TEST(SealedCache, ABoxTooSmallForTheProbesStaysDark) {
    TestScene setup = coarseScene(shedOnTheGround(vec3(0.7F), vec3(0.02F)), Gi::Ddgi, 2);
    addDaylight(setup);
    setup.run(8);
    const ViewParams inside{{.eye = dvec3(0.71), .target = {0.71, 0.6, 0}}, Aov::Irradiance};
    EXPECT_THAT(TestCamera(setup, size, gathering).run(inside, 4), allBelow(0.01F * warm));
}

// The box's walls glow, so that it has a furnace's radiance all over, which is a hundredth of the daylight's.
TEST(SealedCache, AMirrorAndAPaneInSuchABoxShowItsOwnLight) {
    Model model = shedOnTheGround(vec3(0.7F), vec3(0.02F));
    model.materials[0] = {{.albedo = grey(0.5F), .emission = rgb(warm, 0.1F), .doubleSided = true}};
    assets::addObject(model, "mirror", quad({0.701F, 0.701F, 0.701F}, {0.018F, 0, 0}, {0, 0.018F, 0}),
                      {.albedo = grey(1), .metallic = 1, .roughness = 0});
    assets::addObject(model, "pane", quad({0.701F, 0.701F, 0.702F}, {0.009F, 0, 0}, {0, 0.018F, 0}),
                      {.albedo = grey(1), .alpha = 0.5F, .roughness = 0.1F, .specular = 1, .blendsAlpha = true});
    TestScene setup = coarseScene(model, Gi::Ddgi, 2);
    addDaylight(setup);
    setup.run(8);
    const ViewParams atBoth{{.eye = dvec3(0.71), .target = {0.71, 0.71, 0}}};
    EXPECT_THAT(TestCamera(setup, size, gathering).run(atBoth, 128), allNear(0.2F * warm, 0.15F));
}

TEST_P(GatherCache, ARoomBesideABrightOneDoesNotShareItsLight) {
    TestScene setup = coarseScene(roomBesideABrightOne(), GetParam(), 2);
    TestCamera camera(setup, size, gathering);
    const vec3 bright = meanOf(camera.run(lookingInto(glm::translate(askew, {-4, 0, 0})), 24));
    EXPECT_THAT(bright, rgbAtLeast(10.0F * warm));
    EXPECT_THAT(camera.run(lookingInto(askew), 24), allBelow(0.0003F * bright));
}

TEST_P(GatherCache, APaleFurnaceKeepsItsEnergy) {
    TestScene setup = coarseScene(coloredFurnace(askew, brightAlbedo), GetParam(), 2);
    setup.run(40);
    const std::vector<vec3> light = TestCamera(setup, size, gathering).run(lookingInto(askew), 96);
    EXPECT_THAT(meanOf(light), rgbNear(furnaceIrradiance(brightAlbedo), 0.01F));
    EXPECT_THAT(light, allNear(furnaceIrradiance(brightAlbedo), 0.03F));
}

// The probes are dark, so every bounce must come from the cache's own paths.
TEST(UnaidedCache, FindsAllBouncesOfAFurnace) {
    TestScene setup(coloredFurnace(askew), coarseBake(2), {.probeBudget = 0});
    EXPECT_THAT(meanOf(TestCamera(setup, size, gathering).run(lookingInto(askew), 256)),
                rgbNear(furnaceIrradiance(), 0.02F));
}

// This size and budget give each path three samples to start from, and no row has a multiple of three.
TEST(UnaidedCache, TheSameFramesGiveTheSameBits) {
    const auto render = [] {
        TestScene setup(coloredFurnace(askew), coarseBake(2), {.probeBudget = 0});
        return TestCamera(setup, {124, 90}, gathering).run(lookingInto(askew), 8);
    };
    EXPECT_EQ(render(), render());
}

TEST(ProbeCache, KeepsAFurnacesEnergyAndLosesItWithTheLight) {
    DdgiOptions options = coarseDdgi(1.5F);
    options.surfaceCache = true;
    TestScene setup(coloredFurnace(), Gi::Ddgi, options);
    setup.measureAt(wallPoints(roomSize, 0.05F));
    setup.run(8);
    EXPECT_THAT(passesOfLastFrame("cache."), testing::Contains("cache.paths"));
    for (const PassTime& pass : vulkan().context().passTimes()) { // No barrier parts the paths from the probes' rays.
        EXPECT_TRUE(pass.name != "ddgi.trace" || pass.milliseconds > 0);
        EXPECT_TRUE((pass.name != "cache.paths" && pass.name != "cache.survey") || pass.milliseconds == 0) << pass.name;
    }
    EXPECT_THAT(setup.run(40), allNear(furnaceIrradiance(), 0.03F));
    orThrow(setup.scene.setMaterial(setup.handles.materials[0], {.albedo = rgb(wallAlbedo)}));
    EXPECT_THAT(setup.run(48), allBelow(0.002F * furnaceIrradiance()));
}

} // namespace
} // namespace aglow::tests
