// How soon DDGI has light after a start or a cut, and what it spends on that.
#include "support/support.h"

namespace aglow::tests {
namespace {

// The budget for a quarter of the room's probes.
constexpr DdgiOptions boosted{.spacing = 1, .rayBudget = 4096, .rayBoost = 3};

TEST(ProbeStart, ABrightRoomHasAllOfItsBouncesInTheFirstFrame) {
    DdgiOptions options = coarseDdgi(1.5F);
    options.rayBoost = 3;
    TestScene setup(coloredFurnace(dmat4(1), brightAlbedo), Gi::Ddgi, options);
    setup.measureAt(wallPoints(roomSize, 0.05F));
    EXPECT_THAT(setup.run(1), allNear(furnaceIrradiance(brightAlbedo), 0.02F));
}

// Placing all of the hall's probes takes this budget over 40 frames.
TEST(ProbeStart, TheFocusIsLitBeforeTheRestIsPlaced) {
    Model model;
    assets::addObject(model, "hall", room(vec3(0), {3, 3, 120}), {.albedo = rgb(wallAlbedo), .emission = rgb(warm)});
    TestScene setup(model, Gi::Ddgi, {.spacing = 1, .rayBudget = 16384});
    setup.measureAt({{{1.5, 0, 100}}});
    EXPECT_THAT(setup.run(8), allNear(furnaceIrradiance(), 0.02F));
}

TEST(ProbeStart, OnlyAStartOrALargeChangeIsBoosted) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, boosted);
    // The most rays in a frame, as a multiple of the budget, while the sky brightens by `rate` in each.
    float sky = 1;
    const auto peakOver = [&](int frames, float rate) {
        uint32_t peak = 0;
        for (int frame = 0; frame < frames; ++frame) {
            orThrow(setup.scene.setSky({rgb(cool, sky *= rate)}));
            setup.run(1);
            peak = std::max(peak, setup.statistics().budgetedRays);
        }
        return static_cast<float>(peak) / static_cast<float>(boosted.rayBudget);
    };
    const auto tripled = testing::AllOf(testing::Gt(2.9F), testing::Le(3));
    EXPECT_THAT(peakOver(56, 1), tripled);
    EXPECT_LE(peakOver(16, 1.003F), 1);
    EXPECT_THAT(peakOver(56, 1.5F), tripled);
    EXPECT_LE(peakOver(8, 1.5F), 1) << "a large change that goes on is steady too";
}

TEST(ProbeStart, BatchesSpendTheSameBudgetAndHoldBackNothingUrgent) {
    constexpr DdgiOptions options{.spacing = 1, .rayBudget = 4096, .batchFrames = 3};
    TestScene setup(coloredFurnace(), Gi::Ddgi, options);
    // Each frame's rays, in whole budgets, while the sky brightens gently.
    float sky = 1;
    const auto budgetsOver = [&](int frames, bool invalidates) {
        std::vector<long> budgets;
        for (int frame = 0; frame < frames; ++frame) {
            orThrow(setup.scene.setSky({rgb(cool, sky *= 1.003F)}));
            if (invalidates) {
                orThrow(setup.lighting.ddgi()->invalidate({{1, 1, 1}, {1.1, 1.1, 1.1}}));
            }
            setup.run(1);
            budgets.push_back(std::lround(setup.statistics().budgetedRays / static_cast<double>(options.rayBudget)));
        }
        return budgets;
    };
    budgetsOver(64, false);
    EXPECT_THAT(budgetsOver(6, false), testing::UnorderedElementsAre(0, 0, 3, 0, 0, 3));
    // After one such change no frame waits, wherever in a batch it falls, until the probes are known to be placed.
    constexpr int delay = renderer::VulkanDevice::framesInFlight;
    for (int phase = 0; phase < 3; ++phase) {
        budgetsOver(24 + phase, false);
        budgetsOver(1, true);
        budgetsOver(delay - 1, false);
        EXPECT_THAT(budgetsOver(3, false), testing::Each(1)) << phase;
    }
}

TEST(ProbeStart, SettledRisesToOneAndFallsWithAChange) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(3));
    setup.run(1);
    EXPECT_EQ(setup.statistics().settled, 0);
    setup.run(20);
    EXPECT_THAT(setup.statistics().settled, testing::AllOf(testing::Gt(0.5F), testing::Lt(1)));
    ASSERT_TRUE(setup.settle(400));
    EXPECT_EQ(setup.statistics().settled, 1);
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.run(1 + renderer::VulkanDevice::framesInFlight);
    EXPECT_LT(setup.statistics().settled, 0.1F);
}

} // namespace
} // namespace aglow::tests
