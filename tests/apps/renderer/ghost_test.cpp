// What TAA must forget: the path of a bright bulb, the shot before a cut, and light that has changed.
#include "apps/renderer/glowing_wall.h"

namespace aglow::tests {
namespace {

// A square bulb, half way between the eye and the wall. The parameter is its width in pixels.
class TaaBulb : public GlowingWall, public testing::WithParamInterface<float> {
protected:
    void SetUp() override {
        const float width = GetParam() / 24;
        build(quad({-width / 2, -width / 2, 0.5F}, {width, 0, 0}, {0, width, 0}), 1000);
        frames(16);
    }

    // The largest difference from the wall, more than `reach` pixels to either side of the bulb, which is `shift`
    // pixels from the image's centre.
    static float worstBeyond(const std::vector<vec3>& image, double shift, double reach) {
        float worst = 0;
        for (size_t pixel = 0; pixel < image.size(); ++pixel) {
            if (std::abs(static_cast<double>(pixel % size.x) - 23.5 - shift) > GetParam() / 2 + reach) {
                worst = std::max(worst, largest(glm::abs(image[pixel])));
            }
        }
        return worst;
    }
};

TEST_P(TaaBulb, LeavesNoStreakAndKeepsItsEnergyAsTheCameraPasses) {
    std::vector<vec3> means;
    for (int step = 1; step <= 48; ++step) {
        eye.x += (step / 12 % 2 == 0 ? 1.37 : -1.37) / 24;
        const std::vector<vec3> image = frames(1);
        ASSERT_LT(worstBeyond(image, -24 * eye.x, 3), 1e-3F) << step;
        means.push_back(meanOf(image));
    }
    EXPECT_THAT(meanOf(means), rgbNear(1000 * GetParam() * GetParam() / (size.x * size.y), 0.3F));
    EXPECT_LT(worstBeyond(frames(4), -24 * eye.x, 3), 1e-3F);
}

TEST_P(TaaBulb, HasNoDarkRingAsTheCameraTurns) {
    for (int step = 1; step <= 8; ++step) {
        forward.x += 0.37 / 12;
        EXPECT_THAT(frames(1),
                    testing::Each(testing::Truly([](const vec3& pixel) { return largest(-pixel) < 1e-3F; })));
    }
}

TEST_P(TaaBulb, LeavesNothingWhereItStood) {
    moveObjectTo({12.0 / 24, 0, 0});
    EXPECT_LT(worstBeyond(frames(1), 12, 2), 1e-3F);
}

TEST_P(TaaBulb, IsGoneOnceItGoesOut) {
    orThrow(setup->scene.setMaterial(setup->handles.materials[1], {.emission = rgb(wall)}));
    EXPECT_THAT(frames(1), testing::Each(rgbWithin(0, 1e-3F)));
}

INSTANTIATE_TEST_SUITE_P(Widths, TaaBulb, testing::Values(0.7F, 1.4F));

class TaaGhosts : public GlowingWall {
protected:
    // Stripes two pixels wide give each neighbourhood the contrast in which a ghost survives the clamp.
    static void addStripes(Model& model, float z, float pixel, const Material& material) {
        for (int i = -8; i < 8; ++i) {
            const float x = (4 * static_cast<float>(i) - 0.5F) * pixel;
            assets::addObject(model, "stripe", quad({x, -9, z}, {2 * pixel, 0, 0}, {0, 18, 0}), material);
        }
    }

    // Column 24 has an albedo of 0.8, and column 26 one of 0.2.
    static Model stripedWall() {
        Model model;
        assets::addObject(model, "wall", quad({-9, -9, 0}, {18, 0, 0}, {0, 18, 0}), {.albedo = rgb(vec3(0.2F))});
        addStripes(model, 1e-5F, 1.0F / 12, {.albedo = rgb(vec3(0.8F))});
        return model;
    }

    void setSun(float strength) {
        orThrow(setup->scene.setSun({.toSun = {0, 0, 1}, .irradiance = rgb(pi * strength * warm)}));
    }

    bool isCutAfter(const dvec3& step, double degrees) {
        eye += step;
        forward = dmat3(glm::rotate(dmat4(1), glm::radians(degrees), dvec3(0, 1, 0))) * forward;
        frames(1);
        return camera->wasCut();
    }
};

TEST_F(TaaGhosts, AJumpIsACutAtAnyScaleAndFastMotionIsNot) {
    for (const float scale : {0.01F, 100.0F}) {
        build(floorOnly(1000 * scale));
        eye = dvec3(0, scale, 0);
        forward = {0, -1, -1};
        frames(3);
        for (int step = 1; step <= 6; ++step) {
            EXPECT_FALSE(isCutAfter({0.4 * step * scale, 0, 0}, 10)) << step;
        }
        EXPECT_FALSE(isCutAfter(dvec3(0), 0)); // It stops dead.
        EXPECT_TRUE(isCutAfter({0, 0, 2 * scale}, 0));
        EXPECT_FALSE(isCutAfter(dvec3(0), 0));
        EXPECT_TRUE(isCutAfter(dvec3(0), 60));
    }
}

TEST_F(TaaGhosts, AJumpThroughAWallLeavesNothingOfIt) {
    // Too short a step for a cut, to a wall that is then as far away as the first one was.
    Model model;
    assets::addObject(model, "near", quad({-9, -9, 0.8F}, {18, 0, 0}, {0, 18, 0}), {.emission = rgb(0.5F * warm)});
    addStripes(model, 0.55F, 0.2F / 12, {.emission = rgb(warm)});
    build(model);
    frames(16);
    eye.z = 0.75;
    for (const vec3& pixel : radiance(1)) {
        ASSERT_THAT(pixel / warm, testing::AnyOf(rgbWithin(0, 1e-4F), rgbWithin(1, 1e-4F)));
    }
}

TEST_F(TaaGhosts, AChangeOfLightLeavesTheHistoryWithinTenFrames) {
    build(stripedWall());
    for (const float strength : {1.0F, 2.0F, 0.02F, 1.0F, 0.6F}) {
        setSun(strength);
        const std::vector<vec3> image = radiance(10);
        EXPECT_THAT(image[24] / warm, rgbNear(0.8F * strength, 0.02F)) << strength;
        EXPECT_THAT(image[26] / warm, rgbNear(0.2F * strength, 0.02F)) << strength;
    }
}

TEST_F(TaaGhosts, TheAverageDoesNotKeepTheFirstDarkFrames) {
    // The light doubles in small steps over the first 15 frames, as bounces do. The probes only have to exist.
    setup.emplace(stripedWall(), Gi::Ddgi, DdgiOptions{.spacing = 8, .maxProbes = 512, .rayBudget = 4096});
    camera.emplace(setup->lighting, size);
    for (int frame = 1; frame <= 15; ++frame) {
        setSun(0.5F + static_cast<float>(frame) / 30);
        radiance(1);
    }
    EXPECT_THAT(radiance(15)[24] / warm, rgbNear(0.8F, 0.02F));
}

} // namespace
} // namespace aglow::tests
