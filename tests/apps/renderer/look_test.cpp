// From linear light to bytes: tone maps, white balance, bloom and the automatic exposure.
#include "apps/renderer/glowing_wall.h"

#include "assets/color_temperature.h"

#include <glm/gtc/color_space.hpp>

namespace aglow::tests {
namespace {

using renderer::ToneMap;

constexpr std::array allToneMaps{ToneMap::Filmic, ToneMap::Agx, ToneMap::Neutral};

class Looks : public GlowingWall {
protected:
    Looks() { build(edge(), 1); }

    /// The bytes, from 0 to 255, of a picture that `lightAt` paints. It is given points in units of the height.
    std::vector<vec3> shown(uvec2 pixels, const std::function<vec3(vec2)>& lightAt, std::optional<float> stops,
                            const renderer::Look& look = {}) {
        assets::FloatImage image{pixels.x, pixels.y, {}};
        for (uint32_t i = 0; i < pixels.x * pixels.y; ++i) {
            const vec3 light = lightAt((vec2(uvec2(i % pixels.x, i / pixels.x)) + 0.5F) / static_cast<float>(pixels.y));
            image.pixels.insert(image.pixels.end(), {light.r, light.g, light.b});
        }
        camera.emplace(setup->lighting, pixels);
        const std::vector<uint8_t> bytes = camera->tonemapWithSharedExposure(vulkan(), {image}, stops, look)[0].pixels;
        std::vector<vec3> colors;
        for (size_t i = 0; i < bytes.size(); i += 4) {
            colors.emplace_back(bytes[i], bytes[i + 1], bytes[i + 2]);
        }
        return colors;
    }

    vec3 shown(const vec3& light, const renderer::Look& look) {
        return shown(
            {1, 1}, [&](vec2) { return light; }, 0, look)[0];
    }

    float metered(uvec2 pixels, const std::function<vec3(vec2)>& lightAt, const renderer::Look& look = {}) {
        shown(pixels, lightAt, std::nullopt, look);
        return camera->exposureStops(vulkan()).value();
    }

    /// Renders a frame of the scene, and returns its exposure.
    float frame(float adaptation, std::optional<float> stops = std::nullopt, const renderer::Look& look = {}) {
        vulkan().frame([&](VkCommandBuffer commands) {
            setup->lighting.record(commands, eye);
            camera->record(commands, {.viewpoint = {.eye = eye, .target = eye + forward, .fovDegrees = 90},
                                      .exposureStops = stops,
                                      .look = look,
                                      .adaptation = adaptation});
        });
        return camera->exposureStops(vulkan()).value();
    }

    static vec3 encoded(const vec3& linear) { return 255.0F * glm::convertLinearToSRGB(linear); }
};

TEST_F(Looks, FilmicKeepsMiddleGreyAndIsTheDefault) {
    EXPECT_THAT(shown(vec3(0.18F), {}), rgbWithin(encoded(vec3(0.18F)), 0.6F));
    EXPECT_THAT(shown(vec3(1), {}), rgbWithin(encoded(vec3(0.671F)), 0.6F));
}

TEST_F(Looks, PbrNeutralFollowsItsSpecification) {
    const renderer::Look look{.toneMap = ToneMap::Neutral};
    EXPECT_THAT(shown(brightAlbedo, look), rgbWithin(encoded(brightAlbedo - 0.04F), 0.6F));
    // In the toe, f = 0.04 - 0.04^2 / 0.16.
    EXPECT_THAT(shown({0.3F, 0.04F, 0.1F}, look), rgbWithin(encoded({0.27F, 0.01F, 0.07F}), 0.6F));
    // Above the knee, p = 4, p_n = 0.98345 and g = 0.68848.
    EXPECT_THAT(shown({1.04F, 4.04F, 0.24F}, look), rgbWithin(encoded({0.47564F, 0.98345F, 0.34022F}), 0.6F));
}

// The judge is the polynomial form that three.js and Filament use, which is within about a step of the sigmoid.
TEST_F(Looks, AgxHasItsKnownValuesAndTurnsBrightColoursWhite) {
    const renderer::Look look{.toneMap = ToneMap::Agx};
    EXPECT_THAT(shown({0.18F, 0.18F, 0.18F}, look), rgbWithin(vec3(127.6F, 127.6F, 127.6F), 2));
    EXPECT_THAT(shown({0.02F, 0.02F, 0.02F}, look), rgbWithin(vec3(36.7F, 36.7F, 36.7F), 2));
    EXPECT_THAT(shown({1, 1, 1}, look), rgbWithin(vec3(201.9F, 201.9F, 201.9F), 2));
    EXPECT_THAT(shown({0.6F, 0.2F, 0.05F}, look), rgbWithin(vec3(187.0F, 134.1F, 92.5F), 2));
    EXPECT_THAT(shown({0.1F, 2, 0.4F}, look), rgbWithin(vec3(175.2F, 223.7F, 176.4F), 2));
    EXPECT_THAT(shown({0.5F, 1, 8}, look), rgbWithin(vec3(199.6F, 220.2F, 255.0F), 2));
    EXPECT_THAT(shown(vec3(0), look), rgbWithin(0, 0));
    EXPECT_THAT(shown(vec3(16.3F), look), rgbWithin(255, 0));
    EXPECT_THAT(shown({0, 0, 200}, look), rgbAtLeast(240));
}

TEST_F(Looks, EveryToneMapShowsTheStrongestLightAsWhite) {
    for (const ToneMap toneMap : allToneMaps) {
        EXPECT_THAT(shown(1e29F * warm, {.toneMap = toneMap, .exposureCompensation = 20}), rgbWithin(255, 0));
    }
}

TEST_F(Looks, WhiteBalanceMakesItsBlackBodyGreyAndLeavesTheExposure) {
    for (const float kelvin : {2000.0F, 3200.0F, 6500.0F, 15000.0F}) {
        const vec3 lamp = 0.18F * assets::blackbodyColor(kelvin);
        const renderer::Look look{.whiteBalanceKelvin = kelvin};
        EXPECT_THAT(shown(lamp, look), rgbWithin(encoded(vec3(0.18F)), 0.6F)) << kelvin;
        EXPECT_EQ(metered(
                      {4, 4}, [&](vec2) { return lamp; }, look),
                  metered({4, 4}, [&](vec2) { return lamp; }));
    }
    const vec3 daylight = shown(vec3(0.18F), {.whiteBalanceKelvin = 3200});
    EXPECT_GT(daylight.b, daylight.r + 40);
}

TEST_F(Looks, CompensationAddsToEitherExposureAndIsNotReported) {
    EXPECT_EQ(shown(wallAlbedo, {.exposureCompensation = -2}), shown(wallAlbedo / 4.0F, {}));
    const auto ramp = [](vec2 point) { return warm * point.x; };
    const std::vector<vec3> automatic = shown({16, 4}, ramp, std::nullopt, {.exposureCompensation = 1});
    const float stops = camera->exposureStops(vulkan()).value();
    EXPECT_EQ(stops, metered({16, 4}, ramp));
    EXPECT_THAT(maxError(shown({16, 4}, ramp, stops + 1), automatic), rgbAtMost(1));
}

// Between 0.08 and 0.8, PBR Neutral only subtracts 0.04, so the bytes give the light back.
TEST_F(Looks, BloomKeepsEnergyEvenInACorner) {
    const auto spot = [](vec2 point) { return vec3(0.1F) + (point.x < 0.5F && point.y < 0.5F ? 0.3F : 0.0F) * cool; };
    std::vector<vec3> image = shown({61, 36}, spot, 0, {.toneMap = ToneMap::Neutral, .bloom = 1});
    std::ranges::for_each(image, [](vec3& pixel) { pixel = glm::convertSRGBToLinear(pixel / 255.0F) - 0.06F; });
    EXPECT_THAT(meanOf(image), rgbNear(0.3F * cool * 324.0F / (61.0F * 36), 0.04F));
    EXPECT_THAT(image[19], rgbAtLeast(0.004F * cool));
}

TEST_F(Looks, BloomIsRoundSmoothAndAlikeAtAnySize) {
    const auto sun = [](vec2 point) {
        return largest(vec3(glm::abs(point - 0.5F), 0)) < 0.5F / 45 ? 1e12F * warm : vec3(0);
    };
    const renderer::Look look{.bloom = 0.03F};
    const std::vector<vec3> preview = shown({45, 45}, sun, -26, look);
    const std::vector<vec3> poster = shown({315, 315}, sun, -26, look);
    const auto posterAt = [&](size_t x, size_t y) { return poster[315 * (157 + y) + 157 + x]; };
    for (const size_t x : {8, 12, 16, 20}) {
        EXPECT_THAT(posterAt(7 * x, 0), rgbWithin(128, 125)) << x; // Neither black nor white.
        EXPECT_THAT(preview[45 * 22 + 22 + x], rgbWithin(posterAt(7 * x, 0), 4)) << x;
    }
    EXPECT_THAT(posterAt(30, 40), rgbWithin(posterAt(50, 0), 3));
    for (size_t x = 20; x < 150; ++x) {
        EXPECT_THAT(posterAt(x + 1, 0), rgbAtMost(posterAt(x, 0))) << x;
        EXPECT_THAT(posterAt(x - 1, 0) + posterAt(x + 1, 0), rgbWithin(2.0F * posterAt(x, 0), 2)) << x;
    }
}

TEST_F(Looks, BloomAndAlphaCostNothingWhileTheyAreOff) {
    frame(1, 0, {.bloom = 0.1F, .hasTransparentSky = true});
    EXPECT_GT(bytesNamed("renderer.bloom"), 0U);
    EXPECT_GT(bytesNamed("renderer.alphas"), 0U);
    frame(1);
    frame(1);
    EXPECT_EQ(bytesNamed("renderer.bloom") + bytesNamed("renderer.alphas"), 0U);
    EXPECT_THAT(passesOfLastFrame("renderer.bloom"), testing::IsEmpty());
    EXPECT_THAT(passesOfLastFrame("renderer.alpha"), testing::IsEmpty());
}

// The sunlit fifth is a texture of two albedos, half a stop apart, and 64 times as bright as the shade.
TEST_F(Looks, SunlitSurfacesKeepTheirTexture) {
    const auto yard = [](vec2 point) { return vec3(point.y > 0.2F ? 1.0F : point.x < 0.5F ? 54.0F : 76.0F); };
    for (const ToneMap toneMap : allToneMaps) {
        const std::vector<vec3> image = shown({20, 20}, yard, std::nullopt, {.toneMap = toneMap});
        EXPECT_THAT(image[19] - image[0], rgbAtLeast(8)) << static_cast<int>(toneMap);
        EXPECT_THAT(image[19], rgbAtMost(248));
        EXPECT_THAT(image.back(), rgbAtLeast(4));
    }
}

TEST_F(Looks, SmallHighlightsBurnOutAndLargeOnesLeaveTheShadeVisible) {
    const auto withPatch = [&](float area) {
        return metered({10, 160}, [&](vec2 point) { return vec3(point.y < area ? 1e5F : 1); });
    };
    EXPECT_NEAR(withPatch(0), std::log2(0.18F), 0.05F);
    EXPECT_NEAR(withPatch(0.008F), withPatch(0), 0.01F);
    EXPECT_NEAR(withPatch(0.025F), withPatch(0) - 1, 0.1F);
}

TEST_F(Looks, LargeLampsBurnOut) {
    build(quad({-0.5F, -0.25F, 1e-4F}, {0.5F, 0, 0}, {0, 0.5F, 0}), 1000); // 3% of the picture.
    EXPECT_NEAR(frame(1), std::log2(0.18F / luminance(wall)), 0.1F);
}

TEST_F(Looks, ExposureFollowsTheLightSmoothlyAtAnySize) {
    const auto stopsFor = [&](uvec2 pixels, float brighter) {
        return metered(pixels, [&](vec2 point) { return warm * std::exp2(brighter + (point.y < 0.1F ? 5 : point.x)); });
    };
    const float first = stopsFor({40, 20}, 0);
    for (const float brighter : {0.03F, 0.06F, 0.09F, 0.12F, -20.0F, 40.0F}) {
        EXPECT_NEAR(stopsFor({40, 20}, brighter), first - brighter, 0.04F) << brighter;
    }
    EXPECT_NEAR(stopsFor({400, 200}, 0), first, 0.02F);
}

TEST_F(Looks, AdaptationGoesPartOfTheWayExceptAtACut) {
    build(edge(), 0);
    const float own = frame(0);
    EXPECT_NEAR(own, std::log2(0.18F / luminance(wall)), 0.1F);
    EXPECT_NEAR(frame(0, own + 4), own + 4, 1e-3F);
    EXPECT_NEAR(frame(0), own + 4, 1e-3F);
    EXPECT_NEAR(frame(0.25F), own + 3, 0.01F);
    forward = {0.8, 0, -1};
    EXPECT_NEAR(frame(0), own, 0.01F);
    EXPECT_TRUE(camera->wasCut());
}

TEST_F(Looks, ChangingItKeepsTheHistory) {
    frames(32);
    frame(1, 3, {ToneMap::Agx, 1, 3000, 0.1F});
    const vec3 pixel = pixelsOf(camera->downloadLinearImage(vulkan()))[24];
    EXPECT_THAT((pixel - wall) / warm, rgbWithin(0.3F, 0.06F)); // One frame alone would give 0 or 1.
}

} // namespace
} // namespace aglow::tests
