// The sun's shadows, against the closed form of a penumbra.
#include "shadows/floor.h"

#include "shadows/sun/tile_window.h"

#include <random>
#include <set>

namespace aglow::tests {
namespace {

using renderer::Aov;

constexpr ShadowOptions filtered{.sun = SunShadows::Filtered};

class EitherSunShadows : public testing::TestWithParam<SunShadows> {};

INSTANTIATE_TEST_SUITE_P(Methods, EitherSunShadows, testing::Values(SunShadows::Traced, SunShadows::Filtered));

TEST(Shadows, ThePenumbraFollowsTheSunsSizeAndTheBlockersDistance) {
    for (const auto& [height, degrees] : {std::pair(2.0F, 30.0F), std::pair(1.0F, 30.0F), std::pair(2.0F, 8.0F)}) {
        TestScene setup(edgeAt(height), Gi::None);
        orThrow(setup.scene.setSun({.diameterRadians = glm::radians(degrees)}));
        for (const ShadowOptions& options : {ShadowOptions(), filtered}) {
            EXPECT_LT(penumbraError(Floor(setup, options).sunColumns(), height * std::tan(glm::radians(degrees / 2))),
                      0.012F)
                << height << " m, " << degrees << " degrees, method " << static_cast<int>(options.sun);
        }
    }
}

TEST(Shadows, EverySamplerGivesAFixedRadius) {
    TestScene setup(edgeAt(2), Gi::None);
    for (const auto sampler :
         {ShadowSampler::White, ShadowSampler::Poisson, ShadowSampler::Sobol, ShadowSampler::Blue}) {
        EXPECT_LT(penumbraError(Floor(setup, {.sampler = sampler, .taps = 3, .radius = 0.4F}).sunColumns(), 0.4F),
                  0.02F)
            << static_cast<int>(sampler);
    }
}

TEST(Shadows, TheApplicationsMapNeedsNoTriangles) {
    TestScene setup({}, Gi::None);
    orThrow(setup.scene.setSun({.diameterRadians = glm::radians(20.0F)}));
    constexpr uint32_t texels = 256;
    std::vector<float> depths(size_t{texels} * texels);
    for (size_t i = 0; i < depths.size(); ++i) {
        depths[i] = i % texels < texels / 2 ? 1 / 6.0F : 0.5F; // A roof at 2, and the floor.
    }
    const TestImage map({texels, texels}, depths, true);
    // The first cascade covers none of the view, so the lookup must go on to the second.
    Camera aside = cameraAbove(3, 1);
    aside.worldFromView.origin.x = 10;
    const std::array cascades{ShadowCascade{aside, {{0, 0}, {64, 64}}},
                              ShadowCascade{cameraAbove(3, 4), {{0, 0}, {texels, texels}}}};
    Floor floor(setup);
    floor.frame.map = {map.view(), cascades};
    EXPECT_LT(penumbraError(floor.sunColumns(), 2 * std::tan(glm::radians(10.0F))), 0.012F);
    EXPECT_EQ(floor.shadows.statistics().tracedTexels, 0U);

    orThrow(setup.scene.setSun({.toSun = {1, 0.1F, 0}}));
    EXPECT_TRUE(failsWith(guarded([&] { floor.sunColumns(); }), ErrorCode::InvalidArgument, "along the sun"));
}

TEST_P(EitherSunShadows, LightFallsThroughAlphaMasks) {
    Model model = edgeAt(1, {.alphaCutoff = 0.5F});
    ModelMesh& roof = model.meshes[1];
    for (const vec3& corner : roof.positions) {
        roof.colors.emplace_back(1, 1, 1, corner.x < -1 ? 0 : 0.55F); // A hole up to x = -0.36.
    }
    TestScene setup(model, Gi::None);
    const std::vector<vec3> columns = Floor(setup, {.sun = GetParam()}).sunColumns(1);
    EXPECT_EQ(columns[8], vec3(1));
    EXPECT_EQ(columns[24], vec3(0));
    EXPECT_EQ(columns[40], vec3(1));
}

TEST(Shadows, CascadesStandStillUnderAMovingCameraAndTraceOnlyWhatChanged) {
    Model model = edgeAt(2);
    assets::addObject(model, "bird", box({0.3F, 1, -0.05F}, {0.4F, 1.1F, 0.05F}), {});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.toSun = {0.01F, 1, 0}, .diameterRadians = 0}));
    Floor floor(setup, {.taps = 16, .animated = false, .sun = SunShadows::Filtered});
    const std::vector<vec3> first = floor.sunColumns(1);
    const uint32_t whole = floor.shadows.statistics().tracedTexels;
    EXPECT_GT(whole, 0U);
    EXPECT_EQ(floor.sunColumns(1), first);
    EXPECT_EQ(floor.shadows.statistics().tracedTexels, 0U);

    // Each step of the camera moves the edge by exactly one column. A map that was not snapped to its texels would add
    // a fraction of a texel to that.
    for (int step = 1; step <= 5; ++step) {
        const float shift = stripWidth / strip.x * static_cast<float>(step);
        floor.frame.camera.worldFromView.origin.x = shift;
        EXPECT_THAT(meanOf(floor.sunColumns(1)) - shift / stripWidth, rgbWithin(meanOf(first), 5e-4F)) << step;
    }

    floor.frame.camera.worldFromView.origin.x = 0;
    floor.sunColumns(1);
    orThrow(setup.scene.setTransform(setup.handles.instances[2], {.origin = {0.3, 0, 0}}));
    const std::vector<vec3> moved = floor.sunColumns(1);
    EXPECT_THAT(floor.shadows.statistics().tracedTexels, testing::AllOf(testing::Gt(0U), testing::Lt(whole / 8)));
    EXPECT_LT(largest(first[46]), 1);
    EXPECT_EQ(moved[46], vec3(1));
    EXPECT_LT(largest(moved[59]), 1);
}

// A cascade's scrolling window of cached tiles, against a std::set of the tiles that it should hold.
TEST(Shadows, AWindowHoldsEachTileUntilItIsInvalidatedOrLeftBehind) {
    using shadows::Tile;
    constexpr int64_t side = shadows::TileWindow::side;
    std::mt19937 random(1);
    const auto upTo = [&](int64_t max) { return std::uniform_int_distribution<int64_t>(0, max)(random); };
    shadows::TileWindow window;
    std::set<std::pair<int64_t, int64_t>> held;
    const auto keepOnly = [&](bool inside, Tile minTile, Tile maxTile) {
        std::erase_if(held, [&](const auto& pair) {
            const Tile tile(pair.first, pair.second);
            return (glm::clamp(tile, minTile, maxTile) == tile) != inside;
        });
    };
    Tile minTile(-5);
    for (int turn = 0; turn < 500; ++turn) {
        const int64_t stride = turn % 20 == 0 ? 40 : 2;
        minTile += Tile{upTo(2 * stride), upTo(2 * stride)} - stride;
        const Tile maxTile = minTile + (side - 1 - upTo(3));
        window.cover(minTile, maxTile);
        keepOnly(true, window.first(), window.first() + (side - 1));
        for (int64_t y = minTile.y; y <= maxTile.y; ++y) {
            const int64_t first = minTile.x + upTo(20);
            const int64_t last = maxTile.x - upTo(20);
            uint32_t missing = 0;
            for (int64_t x = first; x <= last; ++x) {
                missing |= held.emplace(x, y).second ? 1U << static_cast<uint32_t>(x - window.first().x) : 0;
            }
            ASSERT_EQ(window.claim(y, static_cast<double>(first) + 0.3, static_cast<double>(last) + 0.7), missing);
        }
        const Tile changed = minTile + Tile{upTo(50), upTo(50)} - int64_t{15};
        const Tile size{upTo(12), upTo(12)};
        window.invalidate(glm::dvec2(changed) + 0.5, glm::dvec2(changed + size) + 0.5);
        keepOnly(false, changed, changed + size);
    }
}

TEST_P(EitherSunShadows, NoAcneOnAGrazingFloorOrOnFolds) {
    Model model;
    assets::addObject(model, "floor", quad({-20, 0, -20}, {0, 0, 40}, {40, 0, 0}), {});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.toSun = {1, 0.02F, 0.3F}}));
    const renderer::ViewParams viewParams{{.eye = {0, 1.7, 6}, .target = {0, 0, 0}}, Aov::Shadow};
    EXPECT_THAT(pixelsOf(setup.render(viewParams, {64, 48}, 4, {.shadows = {.sun = GetParam()}})), allNear(1, 1e-4F));

    // Folds that face the sun at many angles. None shades another, so every pixel must be fully lit.
    ModelMesh cloth;
    assets::addSheet(cloth, {200, 4},
                     [](vec2 p) { return vec3(4 * p.x - 2, 1 + 0.05F * std::sin(40 * p.x), 4 - 4 * p.y); });
    Model folds;
    assets::addObject(folds, "cloth", cloth, {});
    TestScene draped(folds, Gi::None);
    orThrow(draped.scene.setSun({.toSun = {1, 0.8F, 0.2F}}));
    const renderer::RendererOptions fullSize{.shadows = {.mapSize = 1024, .sun = GetParam()}};
    EXPECT_THAT(
        pixelsOf(draped.render({{.eye = {0, 2.2, 3}, .target = {0, 1, 2.2}}, Aov::Shadow}, {128, 128}, 4, fullSize)),
        allNear(1, 1e-4F));
}

TEST_P(EitherSunShadows, AShadowTouchesWhatCastsIt) {
    Model model;
    assets::addObject(model, "floor", quad({-4, 0, -4}, {0, 0, 8}, {8, 0, 0}), {});
    assets::addObject(model, "sheet", quad({0, 0, -4}, {0, 0, 8}, {0, 0.4F, 0}), {});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.toSun = {-1, 1, 0}}));
    const std::vector<vec3> columns = Floor(setup, {.sun = GetParam()}).sunColumns(4);
    EXPECT_THAT(columns[31], rgbAtLeast(0.9F)); // Each is 1.2 cm from the sheet.
    EXPECT_THAT(columns[32], rgbAtMost(0.1F));
    EXPECT_THAT(std::vector(columns.begin() + 33, columns.begin() + 46), allBelow(0));
}

// The filtered map leaks here, since the shell is thinner than its bias.
TEST(Shadows, TheSunLightsNothingInsideASmoothShell) {
    ModelMesh shell;
    assets::addSphere(shell, vec3(0), 2, 12);
    for (const ModelMesh& mesh : {shell, assets::insideOut(shell)}) {
        Model model = floorOnly(200);
        assets::addObject(model, "dome", mesh, {});
        TestScene setup(model, Gi::None);
        orThrow(setup.scene.setSun({.toSun = {1, 0.15F, 0.2F}}));
        const assets::Viewpoint inside{.eye = {0, 0.3, 1}, .target = {0, 1.2, -2}, .fovDegrees = 110};
        EXPECT_THAT(pixelsOf(setup.render({inside, Aov::Shadow}, {96, 64}, 4)), allBelow(0));
    }
}

// Near the terminator some facets face away from the sun, and shade their neighbours, while the shading normals do not.
TEST(Shadows, FacetsCastNoShadowsOnTheirOwnCurve) {
    Model model;
    ModelMesh ball;
    assets::addSphere(ball, vec3(0), 1, 12);
    assets::addObject(model, "ball", ball, {});
    const vec3 toSun = glm::normalize(vec3(1, 0.3F, 0.1F));
    for (const Gi gi : {Gi::None, Gi::Reference}) {
        TestScene setup(model, gi);
        orThrow(setup.scene.setSun({.toSun = toVec3(toSun), .diameterRadians = 0}));
        const auto render = [&](Aov aov) {
            return pixelsOf(setup.render({{.eye = {0, 0, 4}, .target = {0, 0, 0}, .fovDegrees = 20}, aov}, {96, 96}, 1,
                                         {.taa = false}));
        };
        const std::vector<vec3> normals = render(Aov::Normal);
        std::vector<vec3> facing;
        for (size_t i = 0; const vec3& visibility : render(Aov::Shadow)) {
            if (glm::dot(normals[i++], toSun) > 0.03F) {
                facing.push_back(visibility);
            }
        }
        EXPECT_THAT(facing, allNear(1, 0))
            << static_cast<int>(gi) << ": " << std::ranges::count(facing, vec3(0)) << " are dark";
    }
}

TEST(Shadows, AFlatFloorGetsTheWholeShadowOfASmoothRidge) {
    TestScene setup(ridgeAndGround(0), Gi::None);
    orThrow(setup.scene.setSun({.toSun = {1, 0.06F, 0}}));
    EXPECT_THAT(pixelsOf(setup.render({{.eye = {-4, 3, 0.1}, .target = {-4, 0, 0}}, Aov::Shadow}, {32, 32}, 2)),
                allBelow(0));
}

TEST(Shadows, SlatsKeepTheirShadowsThroughALongLens) {
    Model model = floorOnly(500);
    ModelMesh slats;
    for (int i = -8; i < 8; ++i) {
        assets::addQuad(slats, {static_cast<float>(i), 3, -3}, {0, 0, 6}, {0.5F, 0, 0});
    }
    assets::addObject(model, "slats", slats, {});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.toSun = {0, 1, 0}, .diameterRadians = 0}));
    const renderer::ViewParams scope{{.eye = {0, 100, 300}, .target = {0, 0, 0}, .fovDegrees = 0.2}, Aov::Shadow};
    for (const SunShadows sun : {SunShadows::Traced, SunShadows::Filtered}) {
        const std::vector<vec3> pixels =
            pixelsOf(setup.render(scope, {64, 16}, 1, {.taa = false, .shadows = {.mapSize = 1024, .sun = sun}}));
        const double pixelWidth = std::hypot(100, 300) * 2 * std::tan(glm::radians(0.1)) / 16;
        std::vector<vec3> errors;
        for (size_t column = 0; column < 64; ++column) {
            const bool isLit = glm::fract((static_cast<double>(column) - 31.5) * pixelWidth) > 0.5;
            errors.push_back(glm::abs(pixels[size_t{8} * 64 + column] - (isLit ? 1.0F : 0.0F)));
        }
        EXPECT_THAT(meanOf(errors), rgbAtMost(sun == SunShadows::Traced ? 0 : 0.03F)); // An even grey would be 0.5 off.
    }
}

TEST(Shadows, WrongOptionsAreNamed) {
    TestScene setup({}, Gi::None);
    const auto refuses = [&](const ShadowOptions& options, const char* words) {
        return failsWith(Shadows::create(setup.scene, options), ErrorCode::InvalidArgument, words);
    };
    EXPECT_TRUE(refuses({.taps = 0}, "taps"));
    EXPECT_TRUE(refuses({.taps = 17}, "taps"));
    EXPECT_TRUE(refuses({.radius = -1}, "radius"));
    EXPECT_TRUE(refuses({.bias = std::numeric_limits<float>::quiet_NaN()}, "bias"));
    EXPECT_TRUE(refuses({.mapSize = 1000}, "power of two"));
    EXPECT_TRUE(refuses({.sun = static_cast<SunShadows>(7)}, "SunShadows"));
}

} // namespace
} // namespace aglow::tests
