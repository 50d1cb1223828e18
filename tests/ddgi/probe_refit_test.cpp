// DDGI probes keep their light while the world, the picture and the options change around them.
#include "support/support.h"

namespace aglow::tests {
namespace {

constexpr DdgiOptions fitted{.maxProbes = 1024, .rayBudget = 16384};

// A furnace whose light has arrived.
class Streaming : public testing::Test {
protected:
    Streaming() {
        setup.measureAt(wallPoints(roomSize, 0.5F));
        setup.focus = roomSize / 2.0F;
        EXPECT_THAT(setup.run(24), allNear(furnaceIrradiance(), 0.04F));
    }

    testing::AssertionResult staysLit(uint32_t frames) {
        for (uint32_t frame = 0; frame < frames; ++frame) {
            const std::vector<vec3> light = setup.run(1);
            if (!testing::Matches(allNear(furnaceIrradiance(), 0.1F))(light)) {
                return testing::AssertionFailure() << "in frame " << frame << ": " << testing::PrintToString(light);
            }
        }
        return testing::AssertionSuccess();
    }

    void expectLightThroughRefit() {
        ASSERT_TRUE(staysLit(2));
        for (int frame = 0; setup.statistics().isRefitting; ++frame) {
            ASSERT_LT(frame, 400);
            ASSERT_TRUE(staysLit(1)) << frame;
        }
        EXPECT_TRUE(staysLit(8));
    }

    std::pair<MeshHandle, InstanceHandle> add(const ModelMesh& mesh, Position position) {
        const MeshHandle handle = orThrow(setup.scene.addMesh({.positions = mesh.positions, .indices = mesh.indices}));
        return {handle, orThrow(setup.scene.addInstance({handle, {}, {.origin = position}}))};
    }

    TestScene setup{coloredFurnace(), Gi::Ddgi, fitted};
};

TEST_F(Streaming, LightStaysWhenTheBoundsGrow) {
    for (const double distance : {100, 1000}) {
        add(box(vec3(0), vec3(1)), {distance, 0, 0});
        expectLightThroughRefit();
        setup.measureAt(wallPoints(roomSize, 0.5F));
    }
    // The probes do reach the far box: its top sees the whole sky.
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt({{{1000.5, 1, 0.5}}});
    EXPECT_THAT(setup.run(40), allNear(pi * cool, 0.1F));
}

TEST_F(Streaming, LightStaysWhileChunksComeAndGoAndTheOriginMoves) {
    ModelMesh hill;
    assets::addSheet(hill, {30, 30}, [](vec2 p) { return vec3(20 * p.y, std::sin(6 * p.x), 20 * p.x); });
    std::vector<std::pair<MeshHandle, InstanceHandle>> chunks;
    for (size_t step = 0; step < 8; ++step) {
        const double x = 10 + 20 * static_cast<double>(step);
        chunks.push_back(add(hill, {x, -1, 0}));
        if (step >= 3) {
            orThrow(setup.scene.removeInstance(chunks[step - 3].second));
            orThrow(setup.scene.removeMesh(chunks[step - 3].first));
        }
        orThrow(setup.scene.setOrigin({x, 0, -x}));
        ASSERT_TRUE(staysLit(4)) << step;
    }
    expectLightThroughRefit();
}

TEST_F(Streaming, LightStaysThroughEveryChangeOfOptions) {
    Ddgi& ddgi = *setup.lighting.ddgi();
    const DdgiStatistics before = setup.statistics();
    orThrow(ddgi.setOptions({.maxProbes = 1024, .rayBudget = 32768, .raysPerProbe = 128, .rayBoost = 2}));
    ASSERT_TRUE(staysLit(4));
    EXPECT_FALSE(setup.statistics().isRefitting) << "the same probes serve other budgets";

    orThrow(ddgi.setOptions({.spacing = 2, .maxProbes = 512, .rayBudget = 8192}));
    expectLightThroughRefit();
    EXPECT_GT(setup.statistics().spacing, 1.5F * before.spacing);

    orThrow(ddgi.setOptions({.spacing = 1, .volume = Box{{-1, -1, -1}, {5, 4, 6}}, .rayBudget = 16384}));
    expectLightThroughRefit();
    EXPECT_NEAR(setup.statistics().spacing, 1, 0.2F);
}

TEST_F(Streaming, OptionsThatCannotWorkFailWhenTheyAreGiven) {
    const DdgiOptions tooFine{.spacing = 0.001F, .volume = Box{{}, {1000, 1000, 1000}}};
    EXPECT_TRUE(failsWith(Ddgi::create(setup.scene, tooFine), ErrorCode::LimitExceeded, "maxProbes"));
    EXPECT_TRUE(failsWith(setup.lighting.ddgi()->setOptions(tooFine), ErrorCode::LimitExceeded, "maxProbes"));
    EXPECT_TRUE(
        failsWith(setup.lighting.ddgi()->setOptions({.rayBudget = 1}), ErrorCode::InvalidArgument, "rayBudget"));
    EXPECT_TRUE(failsWith(orThrow(Resolve::create(setup.scene)).setOptions({.gather = true, .gatherRays = 0}),
                          ErrorCode::InvalidArgument, "gatherRays"));
    EXPECT_TRUE(failsWith(orThrow(Reflections::create(setup.scene)).setOptions({.bounces = 0}),
                          ErrorCode::InvalidArgument, "bounces"));
    EXPECT_TRUE(
        failsWith(orThrow(Shadows::create(setup.scene)).setOptions({.taps = 0}), ErrorCode::InvalidArgument, "taps"));
    EXPECT_TRUE(staysLit(2));
    EXPECT_FALSE(setup.statistics().isRefitting);
}

TEST(OutdoorStreaming, AHouseThatComesOntoWideGroundGetsFineProbesAndKeepsThem) {
    Model model = floorOnly(500);
    assets::addObject(model, "hut", box({-200, 0, 0}, {-196, 4, 5}), {});
    const DdgiOptions options{.spacing = 1, .maxProbes = 4096, .rayBudget = 32768};
    TestScene setup(model, Gi::Ddgi, options);
    setup.measureAt(wallPoints(roomSize, 0.5F, glm::translate(dmat4(1), dvec3(0, 0.5, 0))));
    setup.run(6);
    assets::addToScene(coloredFurnace(glm::translate(dmat4(1), dvec3(0, 0.5, 0))), setup.scene);
    setup.focus = vec3(0, 0.5F, 0) + roomSize / 2.0F;
    setup.run(2);
    for (int frame = 0; setup.statistics().isRefitting; ++frame) {
        ASSERT_LT(frame, 200);
        setup.run(1);
    }
    EXPECT_THAT(setup.run(20), allNear(furnaceIrradiance(), 0.1F));
    orThrow(setup.lighting.ddgi()->setOptions(options));
    EXPECT_THAT(setup.run(1), allNear(furnaceIrradiance(), 0.1F));
}

TEST(FarApartStreaming, EachFocusHasLightWhileOthersJoinAndLeave) {
    const std::array<dvec3, 3> places{dvec3(0), {1000, 0, 0}, {0, 0, 1000}};
    Model model = coloredFurnace();
    std::vector<Point> points = wallPoints(roomSize, 0.5F);
    const size_t pointsPerRoom = points.size();
    for (const dvec3& place : std::span(places).subspan(1)) {
        model.instances.push_back(model.instances.front());
        model.instances.back().worldFromMesh = glm::translate(dmat4(1), place);
        std::ranges::copy(wallPoints(roomSize, 0.5F, model.instances.back().worldFromMesh), std::back_inserter(points));
    }
    const DdgiOptions options{.maxProbes = 5000, .rayBudget = 65536};
    TestScene setup(model, Gi::Ddgi, options);
    renderer::PointSampler sampler(setup.lighting, points);
    std::vector<Position> foci;
    const auto lightOfFirst = [&](size_t rooms, int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            vulkan().frame([&](VkCommandBuffer commands) {
                orThrow(setup.scene.record(commands));
                orThrow(setup.lighting.ddgi()->record(commands, foci));
                sampler.record(commands);
            });
        }
        vulkan().waitUntilIdle();
        std::vector<vec3> light = sampler.irradiance();
        light.resize(rooms * pointsPerRoom);
        return light;
    };
    const auto expectLightThroughRefit = [&](size_t rooms) {
        for (int frame = 0; frame == 0 || setup.statistics().isRefitting; ++frame) {
            ASSERT_LT(frame, 200);
            ASSERT_THAT(lightOfFirst(rooms, 1), allNear(furnaceIrradiance(), 0.1F)) << frame;
        }
    };
    const dvec3 middle = roomSize / 2.0F;
    foci = {toPosition(places[0] + middle), toPosition(places[1] + middle)};
    EXPECT_THAT(lightOfFirst(2, 20), allNear(furnaceIrradiance(), 0.1F));
    foci.push_back(toPosition(places[2] + middle));
    expectLightThroughRefit(2);
    EXPECT_THAT(lightOfFirst(3, 1), allNear(furnaceIrradiance(), 0.1F));

    // In the end, the probes of the two that leave go to the one that stays. Few rays make the wait short.
    const uint32_t cascades = setup.statistics().cascades;
    foci.resize(1);
    orThrow(setup.lighting.ddgi()->setOptions({.maxProbes = options.maxProbes, .rayBudget = 4096}));
    for (int frame = 0; !setup.statistics().isRefitting; frame += 20) {
        ASSERT_LT(frame, 1000);
        ASSERT_THAT(lightOfFirst(1, 20), allNear(furnaceIrradiance(), 0.1F)) << frame;
    }
    orThrow(setup.lighting.ddgi()->setOptions(options));
    expectLightThroughRefit(1);
    EXPECT_LT(setup.statistics().cascades, cascades);

    foci.resize(maxFoci + 1);
    vulkan().frame([&](VkCommandBuffer commands) {
        EXPECT_TRUE(failsWith(setup.lighting.ddgi()->record(commands, foci), ErrorCode::InvalidArgument, "foci"));
    });
}

} // namespace
} // namespace aglow::tests
