// Temporal anti-aliasing: coverage, energy, and reprojection.
#include "apps/renderer/glowing_wall.h"

namespace aglow::tests {
namespace {

using Taa = GlowingWall;

TEST_F(Taa, EdgesGetTheirCoverage) {
    build(edge(), 1);
    const std::vector<vec3> row = frames(32);
    EXPECT_THAT(row[23], rgbWithin(1, 1e-4F));
    EXPECT_THAT(row[24], rgbWithin(0.3F, 0.04F)); // The edge lies 0.3 pixels into this column.
    EXPECT_THAT(row[25], rgbWithin(0, 1e-4F));
}

TEST_F(Taa, ABrightWireKeepsItsEnergyStillAndUnderAMovingCamera) {
    constexpr float width = 0.4F / 12;
    build(quad({0, -9, 1e-4F}, {width, 0, 0}, {2.7F, 18, 0}), 1000);
    constexpr float exact = 1000 * width / 4; // The image is 4 wide.
    EXPECT_THAT(meanOf(frames(48)), rgbNear(exact, 0.02F));
    std::vector<vec3> means;
    for (int step = 0; step < 40; ++step) {
        eye.x += 0.031;
        means.push_back(meanOf(frames(1)));
    }
    EXPECT_THAT(meanOf(means), rgbNear(exact, 0.1F));
}

TEST_F(Taa, AMovingObjectLeavesNoTrailAndKeepsItsEnergy) {
    build(quad({-1.75F, -0.25F, 1e-4F}, {0.5F, 0, 0}, {0, 0.5F, 0}), 100);
    const vec3 still = meanOf(frames(16));
    for (int step = 1; step <= 24; ++step) {
        const double moved = 0.11 * step;
        orThrow(setup->scene.setTransform(setup->handles.instances[1], {.origin = {moved, 0, 0}}));
        const std::vector<vec3> image = frames(1);
        // Up to this column the object is outside every pixel's 3 x 3 neighbourhood, so only the wall may show.
        const auto behind = static_cast<size_t>((0.25 + moved) * 12 - 2);
        for (size_t pixel = 0; pixel < image.size(); ++pixel) {
            ASSERT_TRUE(pixel % size.x > behind || largest(glm::abs(image[pixel])) < 1e-3F) << step << ", " << pixel;
        }
        EXPECT_THAT(meanOf(image), rgbNear(still, 0.12F)) << step;
    }
}

TEST_F(Taa, HistoryFollowsTheCamera) {
    build(edge(), 1);
    frames(32);
    for (size_t step = 1; step <= 4; ++step) {
        eye.x += 3.0 / 12;
        EXPECT_THAT(frames(1)[24 - 3 * step], rgbWithin(0.3F, 0.12F)) << step; // One frame alone would give 0 or 1.
    }
}

TEST_F(Taa, HistoryFollowsAMovingObject) {
    build(edge(), 1);
    frames(32);
    for (size_t step = 1; step <= 4; ++step) {
        orThrow(setup->scene.setTransform(setup->handles.instances[1],
                                          {.origin = {3.0 / 12 * static_cast<double>(step), 0, 0}}));
        EXPECT_THAT(frames(1)[24 + 3 * step], rgbWithin(0.3F, 0.12F)) << step;
    }
}

TEST_F(Taa, HistoryOutlastsAChangeOfSize) {
    build(edge(), 1);
    frames(32);
    camera->resize({60, 24}); // A wider window shows more to either side.
    EXPECT_THAT(frames(1)[30], rgbWithin(0.3F, 0.12F));
    frames(16);
    camera->resize({24, 12}); // The edge now lies 0.15 pixels into its column.
    const std::vector<vec3> coarse = frames(32);
    ASSERT_EQ(coarse.size(), 24U * 12);
    EXPECT_THAT(coarse[12], rgbWithin(0.15F, 0.04F));
    camera->resize(size);
    const std::vector<vec3> fine = frames(1);
    EXPECT_THAT(fine[22], rgbWithin(1, 1e-4F));
    EXPECT_THAT(fine[26], rgbWithin(0, 1e-4F));
    EXPECT_THAT(fine[24], rgbWithin(0.4F, 0.2F)); // It is magnified, but still anti-aliased.
}

} // namespace
} // namespace aglow::tests
