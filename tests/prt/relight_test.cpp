// PRT probes as the light changes, and what they spend on it.
#include "support/images.h"

#include "prt/relight/pacing.h"

namespace aglow::tests {
namespace {

// Wide enough to stand for an infinite plane. A point that faces it from close by receives albedo times the floor's own
// irradiance.
Model wideFloor() {
    return floorOnly(10);
}

// What a point above the floor receives under an overhead sun of irradiance 10 `warm`.
const vec3 sunsBounce = wallAlbedo * 10.0F * warm;

Point lookingDownFrom(double x) {
    return {{x, 0.2, 0}, {0, -1, 0}};
}

// Each frame adds one bounce, so the first shows only the walls' emission: E = pi Le.
TEST(Relight, AFurnaceGetsEveryBounceAndThenSleeps) {
    TestScene setup(coloredFurnace(dmat4(1), brightAlbedo), coarseBake(1.5F));
    setup.measureAt(wallPoints(roomSize, 0.05F));
    EXPECT_THAT(setup.run(1), allNear(pi * warm, 0.01F));
    setup.run(renderer::VulkanDevice::framesInFlight);
    EXPECT_THAT(passesOfLastFrame("prt."), testing::Not(testing::IsEmpty()));
    ASSERT_TRUE(setup.settle(60));
    EXPECT_THAT(setup.run(4), allNear(furnaceIrradiance(brightAlbedo), 0.01F));
    EXPECT_THAT(passesOfLastFrame("prt."), testing::IsEmpty());
}

// E = intensity pi Le / (1 - bounceStrength albedo)
TEST(Relight, BounceStrengthFeedsBackAndIntensityDoesNot) {
    TestScene setup(coloredFurnace(dmat4(1), brightAlbedo), coarseBake(1.5F), {.bounceStrength = 0.5F});
    setup.measureAt({{{2, 0, 2}}});
    EXPECT_THAT(setup.run(16), allNear(furnaceIrradiance(0.5F * brightAlbedo), 0.01F));
    orThrow(setup.prt().setOptions({.bounceStrength = 0.5F, .intensity = 3}));
    EXPECT_THAT(setup.run(8), allNear(3.0F * furnaceIrradiance(0.5F * brightAlbedo), 0.01F));

    // A new bounce strength goes on from the light that is there.
    orThrow(setup.prt().setOptions({.bounceStrength = 1}));
    EXPECT_THAT(setup.run(1), allNear(pi * warm + brightAlbedo * furnaceIrradiance(0.5F * brightAlbedo), 0.01F));

    // `reset` restarts the series. After n frames it sums to pi Le (1 - a^n) / (1 - a).
    setup.prt().reset();
    EXPECT_THAT(setup.run(1), allNear(pi * warm, 0.01F));
    EXPECT_THAT(setup.run(8),
                allNear(furnaceIrradiance(brightAlbedo) * (1.0F - glm::pow(brightAlbedo, vec3(9))), 0.01F));
    EXPECT_TRUE(failsWith(setup.prt().setOptions({.bounceStrength = 2}), ErrorCode::InvalidArgument, "0 to 1"));
}

TEST(Relight, FollowsLampsAndMaterials) {
    TestScene setup(lampInSphere(true), coarseBake(0.8F));
    setup.measureAt({{{0, -1.99, 0}}, {{1.99, 0, 0}, {-1, 0, 0}}});
    EXPECT_THAT(setup.run(20), allNear(sphereIrradiance(), 0.04F));

    // A sphere's bounces depend only on the flux inside it. A cone of 60 degrees holds a quarter of all directions, so
    // this spot light has the flux of a point light of intensity 10.
    const Light spot{.kind = LightKind::Spot,
                     .intensity = rgb(cool, 40),
                     .direction = {0, 0, 1},
                     .innerConeRadians = 1.04F,
                     .outerConeRadians = 1.054F};
    orThrow(setup.scene.setLight(setup.handles.lights[0], spot));
    EXPECT_THAT(setup.run(20), allNear(sphereIrradiance(10.0F * cool), 0.1F));

    orThrow(setup.scene.removeLight(setup.handles.lights[0]));
    EXPECT_THAT(setup.run(20), allBelow(1e-3F));
    const vec3 albedo(0.4F, 0.25F, 0.1F);
    orThrow(setup.scene.setMaterial(setup.handles.materials[0], {.albedo = rgb(albedo), .emission = rgb(warm, 3)}));
    EXPECT_THAT(setup.run(20), allNear(furnaceIrradiance(albedo, 3.0F * warm), 0.01F));
}

TEST(Relight, InstancesThatWereBakedWithOneMaterialCanGetDifferentOnes) {
    Model model;
    assets::addObject(model, "lamp", quad({-1, 1, -1}, {2, 0, 0}, {0, 0, 2}),
                      {.albedo = grey(0), .emission = rgb(warm)});
    model.instances.push_back(model.instances[0]);
    model.instances[1].worldFromMesh[3].x = 8;
    TestScene setup(model, BakeOptions{.spacing = 1, .volume = Box{{-1, -0.5, -1}, {9, 1.5, 1}}, .raysPerProbe = 512});
    setup.measureAt({{{0, 0, 0}}, {{8, 0, 0}}});
    // The exact value is 4 cornerIrradiance(1, 1, 1) = 1.74 times the emission, which probes this coarse blur.
    ASSERT_THAT(setup.run(4), allMatch(rgbAtLeast(warm)));
    orThrow(setup.scene.setInstance(setup.handles.instances[1],
                                    {.mesh = setup.handles.meshes[0], .worldFromMesh = {.origin = {8, 0, 0}}}));
    EXPECT_THAT(setup.run(4), testing::ElementsAre(rgbAtLeast(warm), rgbAtMost(0.05F * warm)));
}

// The panel is smaller than a surfel, and most of the rays that hit it are sampled toward emitters.
TEST(Relight, APanelWhoseTextureIsHalfBlackGivesHalfTheLight) {
    const auto lightWith = [](uint8_t secondTexel) {
        Model model = floorOnly(3, {.albedo = grey(0)});
        assets::addObject(model, "panel", quad({0.1F, 2, 0.1F}, {0.5F, 0, 0}, {0, 0, 0.5F}),
                          {.albedo = grey(0), .emission = rgb(warm, 100)});
        model.textures.push_back({{2, 1, {255, 255, 255, 255, secondTexel, secondTexel, secondTexel, 255}}});
        model.materials[1].emissiveTexture = 0;
        model.materials[1].material.emissiveTexture.wrapU = Wrap::Clamp;
        model.textures[0].source.magFilter = TextureFilter::Nearest;
        TestScene setup(model, coarseBake(1.5F));
        setup.measureAt({{{-1, 0, -1}}, {{1, 0, -1}}, {{-1, 0, 1}}, {{1, 0, 1}}});
        return meanOf(setup.run(2));
    };
    const vec3 whole = lightWith(255);
    ASSERT_THAT(whole, rgbAtLeast(warm));
    // A surfel averages 48 hits. Their lit fraction has a standard deviation of 1 / sqrt(48) = 14% of its mean.
    EXPECT_THAT(lightWith(0), rgbNear(0.5F * whole, 0.28F));
}

TEST(Relight, InvalidatingWakesSettledProbesAndKeepsTheirLight) {
    TestScene setup(coloredFurnace(), coarseBake(2));
    setup.measureAt(wallPoints(roomSize, 0.05F));
    ASSERT_TRUE(setup.settle(100));
    setup.prt().invalidate();
    EXPECT_THAT(setup.run(1 + renderer::VulkanDevice::framesInFlight), allNear(furnaceIrradiance(), 0.01F));
    EXPECT_GT(setup.prt().statistics().relitSurfels, 0U);
}

TEST(Relight, FollowsTheSkyAndTheSun) {
    TestScene setup(wideFloor(), coarseBake(2));
    setup.measureAt({{{0, 0, 0}}, lookingDownFrom(0)});
    // The floor receives pi L from the sky.
    orThrow(setup.scene.setSky({rgb(cool, 2)}));
    const vec3 fromSky = 2 * pi * cool;
    EXPECT_THAT(setup.run(8), testing::ElementsAre(rgbNear(fromSky, 0.039F), rgbNear(wallAlbedo * fromSky, 0.079F)));

    // From the sun it receives E cos(theta) = 10 * 4 / 5, which is direct light: the probes hold only its bounce.
    orThrow(setup.scene.setSky({}));
    orThrow(setup.scene.setSun({.toSun = {3, 4, 0}, .irradiance = rgb(warm, 10)}));
    const vec3 bounce = wallAlbedo * 8.0F * warm;
    EXPECT_THAT(setup.run(8), testing::ElementsAre(rgbWithin(0, bounce / 16.0F), rgbNear(bounce, 1 / 16.0F)));
}

TEST(Relight, AnApplicationsShadowMapStandsInForAllTriangles) {
    TestScene setup(Model(), *TestScene(wideFloor(), coarseBake(1)).bake);
    orThrow(setup.scene.setSun({.toSun = {0, 1, 0}, .irradiance = rgb(warm, 10)}));
    ASSERT_FALSE(setup.scene.bounds());

    constexpr uint32_t texels = 64;
    std::vector<float> depths(size_t{texels} * texels);
    for (size_t i = 0; i < depths.size(); ++i) {
        depths[i] = i % texels < texels / 2 ? 0.2F : 0.5F; // A roof over negative X.
    }
    const TestImage map({texels, texels}, depths, true);
    const std::array cascades{ShadowCascade{cameraAbove(5, 22), {{0, 0}, {texels, texels}}}};
    renderer::PointSampler sampler(setup.lighting, {lookingDownFrom(-5), lookingDownFrom(5)});
    for (int frame = 0; frame < 6; ++frame) {
        vulkan().frame([&](VkCommandBuffer commands) {
            orThrow(setup.scene.record(commands));
            orThrow(setup.prt().record(commands, Position(), ShadowMap{map.view(), cascades}));
            sampler.record(commands);
        });
    }
    vulkan().waitUntilIdle();
    EXPECT_THAT(sampler.irradiance(), testing::ElementsAre(rgbAtMost(0.02F * sunsBounce), rgbNear(sunsBounce, 0.04F)));
}

TEST(Relight, AMovingObjectReceivesLightAndShadesTheSunsBounce) {
    TestScene setup(wideFloor(), coarseBake(1));
    orThrow(setup.scene.setSun({.toSun = {0, 1, 0}, .irradiance = rgb(warm, 10)}));
    const assets::ModelHandles roof = [&] {
        Model model;
        assets::addObject(model, "roof", box({-3, 1, -3}, {3, 1.1F, 3}), {});
        return assets::addToScene(model, setup.scene);
    }();
    setup.measureAt({lookingDownFrom(-5), lookingDownFrom(5)});
    for (const double x : {-5.0, 5.0}) {
        orThrow(setup.scene.setTransform(roof.instances[0], toTransform(glm::translate(dmat4(1), {x, 0, 0}))));
        const std::vector<vec3> light = setup.run(8);
        EXPECT_THAT(light[x < 0 ? 0 : 1], rgbAtMost(0.06F * sunsBounce));
        EXPECT_THAT(light[x < 0 ? 1 : 0], rgbNear(sunsBounce, 0.04F));
    }
    const renderer::ViewParams underside{{.eye = {2.5, 0.3, 0}, .target = {2.6, 1, 0}, .fovDegrees = 10},
                                         renderer::Aov::Irradiance};
    setup.measureAt({{{2.6, 1, 0}, {0, -1, 0}}});
    const vec3 sampled = setup.run(1)[0];
    EXPECT_THAT(sampled, rgbAtLeast(0.02F * sunsBounce));
    EXPECT_THAT(meanOf(pixelsOf(setup.render(underside, {4, 4}, 1))), rgbNear(sampled, 0.3F));
}

TEST(Relight, KeepsToItsBudgetAndStarvesNoProbe) {
    TestScene setup(coloredFurnace(), coarseBake(1.5F), {.probeBudget = 0});
    setup.measureAt(wallPoints(roomSize, 0.05F));
    EXPECT_THAT(setup.run(3), allBelow(0));
    orThrow(setup.prt().setOptions({.probeBudget = 16}));
    setup.run(2);
    uint32_t surfels = 0;
    for (int frame = 0; frame < 6; ++frame) {
        setup.run(1);
        EXPECT_EQ(setup.prt().statistics().relitProbes, 16U);
        surfels += setup.prt().statistics().relitSurfels;
    }
    // PrtOptions::probeBudget promises at most 32 surfels for each probe, on average.
    EXPECT_THAT(surfels, testing::AllOf(testing::Gt(0U), testing::Le(6U * 16 * 32)));
    ASSERT_TRUE(setup.settle(600));
    EXPECT_THAT(setup.run(1), allNear(furnaceIrradiance(), 0.01F));
}

TEST(Relight, SpendsLessOnLightThatDriftsThanOnASuddenChange) {
    TestScene setup(coloredFurnace(), coarseBake(1.5F), {.probeBudget = 32, .driftBudget = 8});
    float sky = 1;
    const auto relitAfter = [&](int frames, float growth) {
        for (int frame = 0; frame < frames; ++frame) {
            orThrow(setup.scene.setSky({rgb(cool, sky *= growth)}));
            setup.run(1);
        }
        return setup.prt().statistics().relitProbes;
    };
    EXPECT_EQ(relitAfter(70, 1.01F), 8U);
    EXPECT_EQ(relitAfter(4, 2), 32U);
}

TEST(Relight, ProbesBeyondTheRadiusKeepTheirLightUntilTheFocusComes) {
    TestScene setup(wideFloor(), coarseBake(2));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt({{{-8, 0, 0}}, {{8, 0, 0}}});
    setup.run(4);
    orThrow(setup.prt().setOptions({.radius = 6}));
    orThrow(setup.scene.setSky({rgb(cool, 2)}));
    ASSERT_TRUE(setup.settle(40));
    EXPECT_THAT(setup.run(1),
                testing::ElementsAre(rgbNear(2 * pi * cool, 0.1F / pi), rgbNear(pi * cool, 0.1F / pi))); // E = pi L
    setup.focus = {8, 0, 0};
    EXPECT_THAT(setup.run(2)[1], rgbNear(2 * pi * cool, 0.1F / pi));
}

TEST(Relight, EachOfSeveralFociHasItsRadius) {
    TestScene setup(wideFloor(), coarseBake(2));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt({{{-8, 0, -8}}, {{8, 0, 8}}, {{8, 0, -8}}});
    setup.run(4);
    orThrow(setup.prt().setOptions({.radius = 6}));
    orThrow(setup.scene.setSky({rgb(cool, 2)}));
    const std::array<Position, 2> foci{{{-8, 0, -8}, {8, 0, 8}}};
    for (int frame = 0; frame < 8; ++frame) {
        vulkan().frame([&](VkCommandBuffer commands) {
            orThrow(setup.scene.record(commands));
            orThrow(setup.prt().record(commands, foci));
        });
    }
    const auto litBy = [](float sky) { return rgbNear(sky * pi * cool, 0.1F / pi); };
    EXPECT_THAT(setup.run(1), testing::ElementsAre(litBy(2), litBy(2), litBy(1)));
}

TEST(Relight, WhatTheCameraSeesComesFirst) {
    TestScene setup(wideFloor(), coarseBake(1));
    orThrow(setup.scene.setSky({rgb(cool)}));
    ASSERT_TRUE(setup.settle(40));
    // A budget that reaches a quarter of the probes in these frames.
    constexpr uint32_t frames = 12;
    orThrow(setup.prt().setOptions({.probeBudget = setup.bake->index.statistics().probes / frames / 4}));
    orThrow(setup.scene.setSky({rgb(cool, 2)}));
    const renderer::ViewParams viewParams{{.eye = {6, 2, 6}, .target = {6.1, 0, 6}}, renderer::Aov::Irradiance};
    EXPECT_THAT(pixelsOf(setup.render(viewParams, {32, 32}, frames, {.taa = false})), allNear(2 * pi * cool, 0.04F));

    orThrow(setup.prt().setOptions({.probeBudget = 0}));
    std::vector<Point> unseen(64);
    for (int i = 0; i < 64; ++i) {
        unseen[i].position = ivec3(i % 8 - 8, 0, i / 8 - 8);
    }
    setup.measureAt(unseen);
    EXPECT_THAT(meanOf(setup.run(1)), rgbAtMost(1.5F * pi * cool)); // Most still hold the old sky.
}

// The lamp flickers in one of two rooms that are shut off from each other.
TEST(Relight, AFlickeringLampKeepsOnlyTheProbesThatItReachesBusy) {
    Model model;
    assets::addObject(model, "closet", room({0, 0, 0}, {2, 2, 2}), {});
    assets::addObject(model, "hall", room({8, 0, 0}, {22, 2, 3}), {.albedo = grey(0.2F)});
    TestScene setup(model, coarseBake(1));
    const auto lampAt = [](double x, float intensity) {
        return Light{.intensity = rgb(warm, intensity), .position = {x, 1, 1}};
    };
    const LightHandle flickering = orThrow(setup.scene.addLight(lampAt(1, 1)));
    const LightHandle steady = orThrow(setup.scene.addLight(lampAt(9, 1)));
    setup.measureAt({{{1, 0, 1}}, {{20, 0, 1}}});
    int frame = 0;
    double steadyX = 9;
    const auto flicker = [&](int frames, double steadySpeed = 0) {
        std::vector<vec3> light;
        for (const int end = frame + frames; frame < end; ++frame) {
            orThrow(setup.scene.setLight(flickering, lampAt(1, frame / 4 % 2 == 0 ? 1 : 0.01F)));
            if (steadySpeed != 0) {
                orThrow(setup.scene.setLight(steady, lampAt(steadyX += steadySpeed, 1)));
            }
            light = setup.run(1);
        }
        return light;
    };
    const std::vector<vec3> bright = flicker(100);
    EXPECT_LT(setup.prt().statistics().relitProbes, setup.bake->index.statistics().probes / 3);
    EXPECT_THAT(flicker(4)[0], rgbAtMost(0.2F * bright[0]));

    // A lamp that begins to move among the quiet probes is followed all the same.
    const vec3 followed = flicker(24, 0.45)[1];
    ASSERT_TRUE(setup.settle(100));
    EXPECT_THAT(setup.run(1)[1], rgbAtLeast(10.0F * bright[1]));
    EXPECT_THAT(followed, rgbNear(setup.run(1)[1], 0.15F));
}

// Each frame's step is far too small to count as a change by itself.
TEST(Relight, ALampThatFadesSlowlyIsFollowedInEveryFrame) {
    Model model;
    assets::addObject(model, "closet", room({0, 0, 0}, {2, 2, 2}), {.albedo = grey(0.1F)});
    TestScene setup(model, coarseBake(2));
    Light lamp{.intensity = rgb(warm), .position = {1, 1, 1}};
    const LightHandle handle = orThrow(setup.scene.addLight(lamp));
    setup.measureAt({{{1, 0, 1}}});
    const vec3 full = setup.run(6)[0];
    for (int frame = 0; frame < 160; ++frame) {
        const float level = std::pow(0.997F, static_cast<float>(frame));
        lamp.intensity = rgb(warm, level);
        orThrow(setup.scene.setLight(handle, lamp));
        ASSERT_THAT(setup.run(1), allNear(level * full, 0.02F)) << frame;
    }
}

TEST(Relight, ALampThatKeepsSwitchingStopsCountingAsSuddenButAnotherStillDoes) {
    prt::Pacing pacing;
    const auto switchLamp = [&](uint32_t frame, uint32_t lamp) {
        pacing.beginFrame(frame);
        pacing.note(scene::LightChanged{{.intensity = grey(1)}, {.intensity = grey(2)}, lamp});
    };
    switchLamp(100, 0);
    EXPECT_TRUE(pacing.isBoosted());
    for (uint32_t frame = 110; frame <= 300; frame += 10) {
        switchLamp(frame, 0);
    }
    EXPECT_FALSE(pacing.isBoosted());
    EXPECT_TRUE(pacing.spotChecks());
    switchLamp(301, 1);
    EXPECT_TRUE(pacing.isBoosted());
    EXPECT_FALSE(pacing.spotChecks());
}

} // namespace
} // namespace aglow::tests
