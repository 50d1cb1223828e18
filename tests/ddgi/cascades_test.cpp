#include "support/support.h"

#include "ddgi/placement/cascades.h"
#include "ddgi/tuning.h"

namespace aglow::tests {
namespace {

std::vector<ddgi::Cascade> fitted(const Model& model, const DdgiOptions& options = {}) {
    const TestScene setup(model, Gi::None);
    return ddgi::fitCascades(setup.lighting.sceneView().extent(), options);
}

// Houses of 8 m, 12 m apart, on a slab.
Model town(int housesAcross, float groundSize) {
    Model model;
    assets::addObject(model, "ground",
                      box({-groundSize / 2, -0.2F, -groundSize / 2}, {groundSize / 2, 0, groundSize / 2}), {});
    assets::addObject(model, "house", box(vec3(0), vec3(8)), {});
    for (int i = 1; i < housesAcross * housesAcross; ++i) {
        model.instances.push_back(
            {"house", 1, 1, glm::translate(dmat4(1), 12.0 * dvec3(ivec3(i % housesAcross, 0, i / housesAcross)))});
    }
    return model;
}

TEST(Cascades, SpacingFollowsTheScenesUnit) {
    const double inMetres = fitted(furnace(0.5F)).front().spacing.x;
    EXPECT_THAT(inMetres, testing::AllOf(testing::Gt(0.1), testing::Lt(0.3)));
    for (const double scale : {0.05, 100.0}) {
        EXPECT_NEAR(fitted(furnace(0.5F, glm::scale(dmat4(1), dvec3(scale)))).front().spacing.x / scale, inMetres,
                    0.01);
    }
}

TEST(Cascades, AWideGroundDoesNotCoarsenTheTown) {
    EXPECT_LT(fitted(town(6, 2000)).front().spacing.x, 1.5);
}

TEST(Cascades, FineProbesGoToWhatIsBuiltOnEmptyGround) {
    std::vector<ddgi::Cascade> cascades = fitted(town(6, 2000));
    const dvec3 building(-700, 2, 500);
    const auto distanceToFinest = [&] {
        return glm::distance(dvec3(ddgi::placeCascades(cascades, {&building, 1}, dvec3(0))[0].onGpu.firstPosition),
                             building);
    };
    EXPECT_GT(distanceToFinest(), 500);
    ddgi::extendScrollBounds(cascades, {building - 2.0, building + 2.0});
    EXPECT_LT(distanceToFinest(), 50);
}

TEST(Cascades, MemoryDoesNotGrowWithTheWorld) {
    for (const int houses : {1, 10, 100}) {
        const std::vector<ddgi::Cascade> cascades = fitted(town(houses, 24 * static_cast<float>(houses)));
        EXPECT_LE(ddgi::probeCountOf(cascades), DdgiOptions().maxProbes);
        EXPECT_LT(cascades.front().spacing.x, 1.5) << houses;
    }
}

TEST(Cascades, TheClassicPresetIsOneGridOf22ASide) {
    const std::vector<ddgi::Cascade> cascades = fitted(furnace(0.5F), DdgiOptions::classic());
    ASSERT_EQ(cascades.size(), 1U);
    EXPECT_EQ(dvec3(cascades[0].size), dvec3(22));
}

TEST(Cascades, AVolumeTooLargeForItsSpacingSaysWhatToChange) {
    const auto fit = [] { return fitted(furnace(0.5F), {.spacing = 0.01F, .volume = Box{{0, 0, 0}, {4, 3, 5}}}); };
    EXPECT_TRUE(failsWith(guarded(fit), ErrorCode::LimitExceeded, "maxProbes"));
}

TEST(Cascades, InnerOnesHoldTheFocusAndTheLastHoldsEverything) {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        SCOPED_TRACE(trial);
        const dvec3 centre = random.point(1e5F);
        const dvec3 half = glm::exp2(dvec3(random.point(6)) + 4.0);
        const WorldBox bounds{centre - half, centre + half};
        const DdgiOptions options{.spacing = trial % 2 == 0 ? random.between(0.05F, 5) : 0,
                                  .maxProbes = static_cast<uint32_t>(std::exp2(random.between(9, 18)))};
        const auto cascades = ddgi::fitCascades({bounds, bounds, random.between(0.1F, 50)}, options);
        ASSERT_LE(ddgi::probeCountOf(cascades), options.maxProbes);
        ASSERT_LE(cascades.size(), ddgi::MAX_LEVELS);
        ASSERT_TRUE(options.spacing == 0 || cascades.front().spacing.x == options.spacing);
        ASSERT_TRUE(ddgi::areStillAdequate(cascades, cascades));

        const dvec3 focus = centre + half * dvec3(random.point(1));
        const std::vector<ddgi::CascadePlacement> placements = ddgi::placeCascades(cascades, {&focus, 1}, centre);
        for (size_t level = 0; level < cascades.size(); ++level) {
            const dvec3 first = cascades[level].anchor + dvec3(placements[level].firstCell) * cascades[level].spacing;
            const WorldBox covered{first, first + dvec3(cascades[level].size - 1) * cascades[level].spacing};
            ASSERT_TRUE(covered.contains(level + 1 == cascades.size() ? bounds : WorldBox{focus, focus}));
        }
    }
}

} // namespace
} // namespace aglow::tests
