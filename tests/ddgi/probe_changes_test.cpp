// How DDGI follows a scene that changes, and what it spends on that.
#include "support/support.h"

namespace aglow::tests {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

void setEmission(TestScene& setup, const vec3& emission) {
    Material material = setup.handles.materialValues[0];
    material.emission = rgb(emission);
    orThrow(setup.scene.setMaterial(setup.handles.materials[0], material));
}

// Two rooms on either side of x = 0.
Model twoRooms(bool withDoorway) {
    Model model;
    ModelMesh wall = box({-0.1F, 0, 0}, {0, 3, withDoorway ? 1.5F : 5});
    assets::addBox(wall, {-0.1F, 0, 3}, {0, 3, 5});
    assets::addObject(model, "rooms", room({-4, 0, 0}, roomSize), {});
    assets::addObject(model, "wall", wall, {});
    return model;
}

// A glowing corridor that is longer than the finest cascade, with two brighter panels in its ceiling.
Model corridor() {
    Model model;
    assets::addObject(model, "corridor", room({0, 0, 0}, {40, 2, 2}),
                      {.albedo = rgb(wallAlbedo), .emission = rgb(warm)});
    for (const float x : {5.0F, 30.0F}) {
        assets::addObject(model, "panel", quad({x, 1.99F, 0}, {2, 0, 0}, {0, 0, 2}),
                          {.albedo = rgb(wallAlbedo), .emission = rgb(warm, 5)});
    }
    return model;
}

// The statistics of the next frame, which arrive once it is no longer in flight.
DdgiStatistics firstFrameOf(TestScene& setup) {
    setup.run(1 + renderer::VulkanDevice::framesInFlight);
    return setup.statistics();
}

constexpr DdgiOptions cascaded{.spacing = 1, .maxProbes = 512, .rayBudget = 65536};

TEST(ProbeChanges, LightGoesOutAndComesOnWithinHalfASecond) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(1.5F));
    setup.measureAt(wallPoints(roomSize, 0.05F));
    ASSERT_TRUE(setup.settle(200));
    setEmission(setup, vec3(0));
    EXPECT_THAT(setup.run(30), allBelow(0.001F * furnaceIrradiance()));
    ASSERT_TRUE(setup.settle(200));
    setEmission(setup, warm);
    EXPECT_THAT(setup.run(30), allNear(furnaceIrradiance(), 0.02F));
}

// A change detector that looked only at luminance would miss this one.
TEST(ProbeChanges, LightChangesItsHueAtTheSameLuminance) {
    constexpr vec3 luminanceWeights(0.2126F, 0.7152F, 0.0722F);
    const vec3 emission = cool * glm::dot(warm, luminanceWeights) / glm::dot(cool, luminanceWeights);
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(1.5F));
    setup.measureAt(wallPoints(roomSize, 0.05F));
    ASSERT_TRUE(setup.settle(200));
    setEmission(setup, emission);
    EXPECT_THAT(setup.run(30), allNear(furnaceIrradiance(wallAlbedo, emission), 0.02F));
}

TEST(ProbeChanges, ARoomBuiltInsideOutWakesWhenItsLampComesOn) {
    TestScene setup(lampInSphere(false), Gi::Ddgi, coarseDdgi(0.8F));
    orThrow(setup.scene.removeLight(setup.handles.lights[0]));
    setup.measureAt({{{0, -1.99, 0}}, {{1.99, 0, 0}, {-1, 0, 0}}});
    EXPECT_THAT(setup.run(16), allBelow(0));
    ASSERT_TRUE(setup.scene.addLight({.intensity = rgb(warm, 10)}));
    EXPECT_THAT(setup.run(30), allNear(sphereIrradiance(), 0.03F));
}

TEST(ProbeChanges, ADoorThatClosesDarkensTheRoom) {
    Model model = twoRooms(true);
    assets::addObject(model, "door", box({-0.08F, 0, 1.4F}, {-0.02F, 3, 3.1F}), {},
                      glm::translate(dmat4(1), {0, 0, 1.7}));
    model.lights.push_back({{.intensity = rgb(warm, 100), .position = {-3, 2, 0.5}}});
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1.3F));
    setup.measureAt(wallPoints(roomSize, 0.3F));
    ASSERT_TRUE(setup.settle(400));
    const vec3 open = meanOf(setup.run(1));
    ASSERT_THAT(open, rgbAtLeast(0.5F * warm));

    for (int step = 16; step >= 0; --step) {
        orThrow(setup.scene.setTransform(setup.handles.instances[2], {.origin = {0, 0, 0.1 * step}}));
        setup.run(1);
    }
    EXPECT_THAT(meanOf(setup.run(30)), rgbAtMost(0.05F * open));
    ASSERT_TRUE(setup.settle(600));
    EXPECT_THAT(setup.run(1), allBelow(0.002F * open));
}

TEST(ProbeChanges, AnEmitterCarriedAwayLeavesNoGlow) {
    Model model = twoRooms(false);
    assets::addObject(model, "ember", box({1.7F, 1, 2.2F}, {2.3F, 1.6F, 2.8F}), {.emission = rgb(warm, 50)});
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1.3F));
    setup.measureAt(wallPoints(roomSize, 0.3F));
    const vec3 lit = meanOf(setup.run(48));
    ASSERT_THAT(lit, rgbAtLeast(4.0F * warm));
    for (int step = 1; step <= 20; ++step) {
        orThrow(setup.scene.setTransform(setup.handles.instances[2], {.origin = {-0.205 * step, 0, 0}}));
        setup.run(1);
    }
    EXPECT_THAT(setup.run(30), allBelow(0.01F * lit));

    const std::vector<Point> otherRoom = wallPoints({3.9F, 3, 5}, 0.3F, glm::translate(dmat4(1), {-4, 0, 0}));
    model.instances[2].worldFromMesh[3].x = -4.1;
    TestScene reference(model, Gi::Reference);
    reference.measureAt(otherRoom);
    const vec3 expected = meanOf(reference.run(128));
    setup.measureAt(otherRoom);
    EXPECT_THAT(meanOf(setup.run(30)), rgbNear(expected, 0.15F));
}

TEST(ProbeChanges, AWalkAndATeleportEndInTheSameLight) {
    // The upper points lie on the panel, which hides the ceiling.
    const std::vector<Point> points = wallPoints({4, 1.99F, 2}, 0.3F, glm::translate(dmat4(1), {29, 0, 0}));
    const auto lightAfter = [&](int steps) {
        TestScene setup(corridor(), Gi::Ddgi, cascaded);
        setup.measureAt(points);
        for (int step = 0; step <= steps; ++step) {
            setup.focus = {3 + 28.0 * step / steps, 1, 1};
            // Probes that have just scrolled in have no light yet, so the lookup must fall back on the coarser cascade.
            // The panels only add to the light of a furnace.
            EXPECT_THAT(setup.run(step == 0 ? 24 : 1), allMatch(rgbAtLeast(0.9F * furnaceIrradiance()))) << step;
        }
        EXPECT_GT(setup.statistics().cascades, 1U);
        return setup.run(72);
    };
    const std::vector<vec3> walked = lightAfter(40);
    const std::vector<vec3> teleported = lightAfter(1);
    for (size_t i = 0; i < points.size(); ++i) {
        EXPECT_THAT(walked[i], rgbNear(teleported[i], 0.04F)) << i;
    }
}

TEST(ProbeChanges, CascadesBlendWithoutASeam) {
    std::vector<Point> points(380);
    for (size_t i = 0; i < points.size(); ++i) {
        points[i].position = {1 + 0.1 * static_cast<double>(i), 0, 1};
    }
    TestScene setup(corridor(), Gi::Ddgi, cascaded);
    setup.measureAt(points);
    for (const double x : {14.0, 20.0}) { // Each puts a cascade's border in the gradient beside a panel.
        setup.focus = {x, 1, 1};
        const std::vector<vec3> light = setup.run(48);
        const auto step = [&](size_t i) { return light[i] - light[i - 1]; };
        // On a smooth curve each difference lies between its two neighbours. At a seam it does not.
        for (size_t i = 2; i + 1 < light.size(); ++i) {
            const vec3 smooth =
                glm::clamp(step(i), glm::min(step(i - 1), step(i + 1)), glm::max(step(i - 1), step(i + 1)));
            ASSERT_THAT(step(i), rgbWithin(smooth, 0.01F * light[i])) << i;
        }
    }
}

TEST(ProbeChanges, MovingTheOriginLosesNoLight) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(1.5F));
    setup.measureAt(wallPoints(roomSize, 0.05F));
    ASSERT_TRUE(setup.settle(200));
    orThrow(setup.scene.setOrigin({100.3, -7, 20}));
    EXPECT_THAT(setup.run(4), allNear(furnaceIrradiance(), 0.01F));
    EXPECT_EQ(setup.statistics().awakeProbes, 0U);
}

TEST(ProbeChanges, AFrameOfNanOrInfiniteLightLeavesNoTrace) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(1.5F));
    setup.measureAt(wallPoints(roomSize, 0.05F));
    setup.run(20);
    EXPECT_FALSE(setup.scene.addLight({.intensity = grey(nan)}));
    EXPECT_FALSE(setup.scene.setMaterial(setup.handles.materials[0], {.emission = grey(nan)}));

    // These values are finite, so the API takes them. In the shaders they overflow to infinity, and to NaN where that
    // is multiplied by zero.
    const LightHandle lamp =
        orThrow(setup.scene.addLight({.intensity = {3e38F, 3e38F, 0}, .position = {2, 0.1, 2}, .bounce = 3e38F}));
    EXPECT_THAT(setup.run(1), allBelow(1e30F));
    orThrow(setup.scene.removeLight(lamp));
    EXPECT_THAT(setup.run(20), allNear(furnaceIrradiance(), 0.01F));
}

TEST(ProbeChanges, SettledProbesSleepAndAChangeWakesThoseItTouches) {
    TestScene setup(corridor(), Gi::Ddgi, coarseDdgi(1.9F));
    // The fraction of the probes that an edit wakes.
    const auto awakeAfter = [&](const Status& status) {
        orThrow(status);
        setup.run(4);
        const uint32_t awake = setup.statistics().awakeProbes;
        EXPECT_TRUE(setup.settle(400));
        return static_cast<float>(awake) / static_cast<float>(setup.statistics().probes);
    };
    orThrow(setup.scene.setSky(
        {rgb(cool)})); // Otherwise probes outside are black, and any light is a large relative change.
    ASSERT_TRUE(setup.settle(400));
    const LightHandle lamp =
        orThrow(setup.scene.addLight({.intensity = rgb(warm, 5), .position = {2, 1, 1}, .range = 2}));
    EXPECT_THAT(awakeAfter({}), testing::AllOf(testing::Gt(0), testing::Lt(0.3F)));
    EXPECT_EQ(awakeAfter(setup.scene.setLight(lamp, {.intensity = rgb(warm, 5), .position = {2, 1, 1}, .range = 2})),
              0);
    EXPECT_THAT(awakeAfter(setup.lighting.ddgi()->invalidate({{20, 0, 0}, {22, 2, 2}})),
                testing::AllOf(testing::Gt(0), testing::Lt(0.3F)));
    EXPECT_EQ(awakeAfter(setup.scene.setSky({rgb(cool, 2)})), 1);
}

// With 33 changes at one end of the corridor and 32 at the other, any pairing joins the two ends somewhere.
constexpr std::array<std::pair<double, int>, 2> crowdsAtBothEnds{{{1, 33}, {39, 32}}};

TEST(ProbeChanges, ManyInvalidatedBoxesLeaveTheProbesBetweenThemAlone) {
    TestScene setup(corridor(), Gi::Ddgi, coarseDdgi(1.9F));
    const auto awakeAfterInvalidating = [&](int maxAtEachEnd) {
        EXPECT_TRUE(setup.settle(400));
        for (const auto& [x, count] : crowdsAtBothEnds) {
            for (int i = 0; i < std::min(count, maxAtEachEnd); ++i) {
                orThrow(setup.lighting.ddgi()->invalidate({{x, 1, 1}, {x, 1, 1}}));
            }
        }
        return firstFrameOf(setup).awakeProbes;
    };
    const uint32_t afterTwo = awakeAfterInvalidating(1);
    EXPECT_THAT(afterTwo, testing::AllOf(testing::Gt(0U), testing::Lt(setup.statistics().probes / 4)));
    EXPECT_EQ(awakeAfterInvalidating(33), afterTwo);
}

TEST(ProbeChanges, ManyMoversCostNoPlacementInTheSpaceBetweenThem) {
    const auto placementRaysFor = [](float size, int maxAtEachEnd) {
        Model model = corridor();
        const size_t firstMover = model.instances.size();
        for (const auto& [x, count] : crowdsAtBothEnds) {
            for (int i = 0; i < std::min(count, maxAtEachEnd); ++i) {
                assets::addObject(model, "mover", box({x, 1, 1}, vec3(x, 1, 1) + size), {});
            }
        }
        TestScene setup(model, Gi::Ddgi, coarseDdgi(1.9F));
        setup.run(12);
        for (size_t i = firstMover; i < model.instances.size(); ++i) {
            orThrow(setup.scene.setInstance(setup.handles.instances[i], {.mesh = setup.handles.meshes[i],
                                                                         .worldFromMesh = {.origin = {0, 0.01, 0}},
                                                                         .dynamic = true,
                                                                         .moverKind = MoverKind::Wall}));
        }
        const DdgiStatistics statistics = firstFrameOf(setup);
        return statistics.budgetedRays - statistics.lightRays;
    };
    EXPECT_EQ(placementRaysFor(0.05F, 33), 0U) << "movers far smaller than a cell hide no probe";
    const uint32_t forTwo = placementRaysFor(0.7F, 1);
    EXPECT_GT(forTwo, 0U);
    EXPECT_EQ(placementRaysFor(0.7F, 33), forTwo);
}

TEST(ProbeChanges, ALampsBouncesGoOutWithItBeyondItsRange) {
    Model model;
    assets::addObject(model, "hall", room(vec3(0), {12, 2, 2}), {.albedo = grey(0.7F)});
    model.lights.push_back({{.intensity = rgb(warm, 10), .position = {1, 1, 1}, .range = 2}});
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1));
    setup.measureAt({{{10, 0, 1}}});
    ASSERT_TRUE(setup.settle(300));
    const vec3 lit = setup.run(1)[0];
    ASSERT_THAT(lit, rgbAtLeast(0.01F * warm));
    orThrow(setup.scene.removeLight(setup.handles.lights[0]));
    EXPECT_THAT(setup.run(30), allBelow(0.01F * lit));
}

TEST(ProbeChanges, ProbesFollowARoomThatIsCarriedAway) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(1.5F));
    setup.run(4);
    const dmat4 pose = glm::translate(dmat4(1), {50.3, 0, -20});
    orThrow(setup.scene.setTransform(setup.handles.instances[0], toTransform(pose)));
    setup.measureAt(wallPoints(roomSize, 0.05F, pose));
    EXPECT_THAT(setup.run(20), allNear(furnaceIrradiance(), 0.02F));
}

TEST(ProbeChanges, ADoorThatRisesThroughTheRoofLosesNoLight) {
    Model model = coloredFurnace();
    assets::addObject(model, "door", quad({2, 0, 0}, {0, 3, 0}, {0, 0, 5}), model.materials[0].material);
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1.5F));
    setup.measureAt({{{1, 0.05F, 2}, {0, 1, 0}}});
    const vec3 before = setup.run(12).front();
    ASSERT_THAT(before, rgbAtLeast(0.5F * furnaceIrradiance()));
    orThrow(setup.scene.setTransform(setup.handles.instances[1], toTransform(glm::translate(dmat4(1), {0, 9, 0}))));
    EXPECT_THAT(setup.run(1).front(), rgbAtLeast(0.5F * before));
}

TEST(ProbeChanges, TheBudgetIsNeverExceededAndNoProbeStarves) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, {.spacing = 0.9F, .rayBudget = 5000});
    setup.measureAt(wallPoints(roomSize, 0.05F));
    uint32_t maxRays = 0;
    for (int frame = 0; frame < 60; ++frame) {
        setup.run(1);
        maxRays = std::max(maxRays, setup.statistics().budgetedRays);
    }
    EXPECT_THAT(maxRays, testing::AllOf(testing::Le(5000U), testing::Gt(4900U)));
    EXPECT_THAT(setup.run(1), allNear(furnaceIrradiance(), 0.03F));
}

TEST(ProbeChanges, TiersSetHowOftenProbesFollowATurningSun) {
    constexpr std::array<uint32_t, 3> periods{4, 16, 64};
    uint32_t probes = 0;
    // Counts probe updates over the slowest period, with all probes about 10 from the focus.
    const auto updatesWith = [&](const std::array<float, 2>& tierDistances) {
        TestScene setup(floorOnly(5, {.doubleSided = true}), Gi::Ddgi,
                        {.spacing = 1,
                         .volume = Box{{-1, -0.4, -1}, {1, 0.4, 1}},
                         .tierPeriods = periods,
                         .tierDistances = tierDistances});
        setup.focus = {0, 10, 0};
        EXPECT_TRUE(setup.settle(200));
        constexpr uint32_t warmUp = 24;
        double updates = 0;
        for (uint32_t frame = 0; frame < warmUp + periods[2]; ++frame) {
            const float angle = 0.002F * static_cast<float>(frame);
            orThrow(setup.scene.setSun({.toSun = {std::sin(angle), std::cos(angle), 0}, .irradiance = rgb(warm)}));
            setup.run(1);
            updates += frame >= warmUp ? setup.statistics().updatedProbes : 0;
        }
        probes = setup.statistics().probes;
        return updates;
    };
    const double fast = updatesWith({50, 60});
    const double middle = updatesWith({0.1F, 60});
    const double slow = updatesWith({0.1F, 0.2F});

    // A probe near a surface is updated 64 / period times. One in open air stays in the slowest tier, and is updated
    // once. So updates = probes + nearSurface * (64 / period - 1), however the probes are laid out.
    EXPECT_NEAR(slow, probes, 3);
    const double nearSurface = (fast - slow) / 15;
    EXPECT_THAT(nearSurface, testing::AllOf(testing::Gt(probes / 2), testing::Le(probes)));
    EXPECT_NEAR(nearSurface, std::round(nearSurface), 0.4) << "it counts probes";
    EXPECT_NEAR(middle, slow + 3 * nearSurface, 3);
}

TEST(ProbeChanges, APromotedProbeDropsItsStaleHistory) {
    TestScene setup(floorOnly(50), Gi::Ddgi,
                    {.spacing = 1, .volume = Box{{-1, 0, -1}, {1, 0.4, 1}}, .tierDistances = {5, 6}});
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt({{{0, 0, 0}}});
    setup.focus = {0, 100, 0};
    ASSERT_TRUE(setup.settle(200));
    float sky = 1;
    // Returns how far the irradiance then lags behind E = pi L, as a fraction of it.
    const auto lagAfterBrightening = [&](int frames, float rate) {
        for (int frame = 0; frame < frames; ++frame) {
            orThrow(setup.scene.setSky({rgb(cool, sky *= rate)}));
            setup.run(1);
        }
        return 1.0F - setup.run(0)[0] / (pi * sky * cool);
    };
    const vec3 lagWhileFar = lagAfterBrightening(150, 1.004F);
    setup.focus = {0, 1, 0};
    EXPECT_THAT(lagWhileFar, rgbAtLeast(0.1F));
    EXPECT_THAT(lagAfterBrightening(32, 1.0002F), rgbAtMost(lagWhileFar / 4.0F));
}

TEST(ProbeChanges, ProbesFitThemselvesToWhatIsAddedLater) {
    TestScene setup({}, Gi::Ddgi, {.maxProbes = 512});
    setup.measureAt(wallPoints(roomSize, 0.05F));
    EXPECT_THAT(setup.run(3), allBelow(0));
    const Model model = coloredFurnace();
    assets::addToScene(model, setup.scene);
    EXPECT_THAT(setup.run(20), allNear(furnaceIrradiance(), 0.02F));

    Model small;
    assets::addObject(small, "cup", box({2, 1, 2}, {2.1F, 1.1F, 2.1F}), model.materials[0].material);
    assets::addToScene(small, setup.scene);
    EXPECT_THAT(setup.run(1), allNear(furnaceIrradiance(), 0.02F)) << "a small addition must not start the probes over";
}

TEST(ProbeChanges, SleepingProbesRecordNoPassUntilTheLightChanges) {
    TestScene setup(coloredFurnace(dmat4(1), vec3(0)), Gi::Ddgi, coarseDdgi(3));
    setup.measureAt({{{2, 0.1F, 2}, {0, 1, 0}}});
    ASSERT_TRUE(setup.settle(400));
    setup.run(8);
    EXPECT_THAT(passesOfLastFrame("ddgi."), testing::IsEmpty());
    setEmission(setup, 2.0F * cool);
    EXPECT_THAT(setup.run(8), allNear(furnaceIrradiance(vec3(0), 2.0F * cool), 0.05F));
    EXPECT_THAT(passesOfLastFrame("ddgi."), testing::Contains("ddgi.trace"));
}

} // namespace
} // namespace aglow::tests
