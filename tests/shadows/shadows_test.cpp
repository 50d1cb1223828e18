// Shadows of the sun and of lamps, against the closed form of a penumbra.
#include "support/images.h"

#include "shadows/sun/tile_window.h"

#include <random>
#include <set>

namespace aglow::tests {
namespace {

using renderer::Aov;

constexpr uvec2 strip(64, 16);
constexpr float stripWidth = 1.5F;

// A floor, and a roof over all of it that has x < 0.
Model edgeAt(float height, const Material& roof = {}) {
    Model model;
    assets::addObject(model, "floor", quad({-4, 0, -4}, {0, 0, 8}, {8, 0, 0}), {});
    assets::addObject(model, "roof", quad({-4, height, -4}, {0, 0, 8}, {4, 0, 0}), roof);
    return model;
}

float xOfColumn(size_t column) {
    return stripWidth * ((static_cast<float>(column) + 0.5F) / strip.x - 0.5F);
}

// A strip of the floor across the roof's edge, from straight above, with depths as a rasteriser gives them.
class Floor {
public:
    explicit Floor(TestScene& setup, const ShadowOptions& options = {})
        : shadows(orThrow(Shadows::create(setup.scene, options))), setup_(setup) {
        frame = {cameraAbove(0.5, stripWidth), {strip.x, strip.y}, depth_.view(), {}, output_.view()};
    }

    // The mean of each column over some frames. A visibility mask has the same value in all three channels.
    template <typename Record>
    std::vector<vec3> columns(uint32_t frames, const Record& record) {
        std::vector<vec3> sums(strip.x, vec3(0));
        for (uint32_t i = 0; i < frames; ++i) {
            vulkan().frame([&](VkCommandBuffer commands) {
                orThrow(setup_.scene.record(commands));
                orThrow(record(commands));
            });
            for (size_t pixel = 0; const vec3& value : output_.colors()) {
                sums[pixel++ % strip.x] += value / static_cast<float>(frames * strip.y);
            }
        }
        return sums;
    }

    std::vector<vec3> sunColumns(uint32_t frames = 16) {
        return columns(frames, [&](VkCommandBuffer commands) { return shadows.record(commands, frame); });
    }

    Shadows shadows;
    ShadowFrame frame;

private:
    TestScene& setup_;
    TestImage depth_{strip, std::vector(size_t{strip.x} * strip.y, 0.5F)};
    TestImage output_{strip};
};

// The mean absolute error of the worst channel, as a fraction of the `unshadowed` value. In an exact penumbra of
// `radius`, visibility is the fraction of the light's disc that the roof's edge leaves uncovered.
float penumbraError(const std::vector<vec3>& columns, float radius, const vec3& unshadowed = vec3(1)) {
    std::vector<vec3> errors;
    for (size_t i = 0; i < columns.size(); ++i) {
        const auto visibility = static_cast<float>(discFractionBeyond(-xOfColumn(i) / radius));
        errors.push_back(glm::abs(columns[i] / unshadowed - visibility));
    }
    return largest(meanOf(errors));
}

TEST(Shadows, ThePenumbraFollowsTheSunsSizeAndTheBlockersDistance) {
    for (const auto& [height, degrees] : {std::pair(2.0F, 30.0F), std::pair(1.0F, 30.0F), std::pair(2.0F, 8.0F)}) {
        TestScene setup(edgeAt(height), Gi::None);
        orThrow(setup.scene.setSun({.diameterRadians = glm::radians(degrees)}));
        EXPECT_LT(penumbraError(Floor(setup).sunColumns(), height * std::tan(glm::radians(degrees / 2))), 0.012F)
            << height << " m, " << degrees << " degrees";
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

TEST(Shadows, LightFallsThroughAlphaMasks) {
    Model model = edgeAt(1, {.alphaCutoff = 0.5F});
    ModelMesh& roof = model.meshes[1];
    for (const vec3& corner : roof.positions) {
        roof.colors.emplace_back(1, 1, 1, corner.x < -1 ? 0 : 0.55F); // A hole up to x = -0.36.
    }
    TestScene setup(model, Gi::None);
    const std::vector<vec3> columns = Floor(setup).sunColumns(1);
    EXPECT_EQ(columns[8], vec3(1));
    EXPECT_EQ(columns[24], vec3(0));
    EXPECT_EQ(columns[40], vec3(1));
}

TEST(Shadows, CascadesStandStillUnderAMovingCameraAndTraceOnlyWhatChanged) {
    Model model = edgeAt(2);
    assets::addObject(model, "bird", box({0.3F, 1, -0.05F}, {0.4F, 1.1F, 0.05F}), {});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.toSun = {0.01F, 1, 0}, .diameterRadians = 0}));
    Floor floor(setup, {.taps = 16, .animated = false});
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

TEST(Shadows, NoAcneOnAGrazingFloorOrOnFolds) {
    Model model;
    assets::addObject(model, "floor", quad({-20, 0, -20}, {0, 0, 40}, {40, 0, 0}), {});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.toSun = {1, 0.02F, 0.3F}}));
    const renderer::ViewParams viewParams{{.eye = {0, 1.7, 6}, .target = {0, 0, 0}}, Aov::Shadow};
    EXPECT_THAT(pixelsOf(setup.render(viewParams, {64, 48}, 4)), allNear(1, 1e-4F));

    // Folds that face the sun at many angles. None shades another, so every pixel must be fully lit.
    ModelMesh cloth;
    assets::addSheet(cloth, {200, 4},
                     [](vec2 p) { return vec3(4 * p.x - 2, 1 + 0.05F * std::sin(40 * p.x), 4 - 4 * p.y); });
    Model folds;
    assets::addObject(folds, "cloth", cloth, {});
    TestScene draped(folds, Gi::None);
    orThrow(draped.scene.setSun({.toSun = {1, 0.8F, 0.2F}}));
    const renderer::RendererOptions fullSize{.shadows = {.mapSize = 1024}};
    EXPECT_THAT(
        pixelsOf(draped.render({{.eye = {0, 2.2, 3}, .target = {0, 1, 2.2}}, Aov::Shadow}, {128, 128}, 4, fullSize)),
        allNear(1, 1e-4F));
}

TEST(Shadows, AShadowTouchesWhatCastsIt) {
    Model model;
    assets::addObject(model, "floor", quad({-4, 0, -4}, {0, 0, 8}, {8, 0, 0}), {});
    assets::addObject(model, "sheet", quad({0, 0, -4}, {0, 0, 8}, {0, 0.4F, 0}), {});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.toSun = {-1, 1, 0}}));
    const std::vector<vec3> columns = Floor(setup).sunColumns(4);
    EXPECT_THAT(columns[31], rgbAtLeast(0.9F)); // Each is 1.2 cm from the sheet.
    EXPECT_THAT(columns[32], rgbAtMost(0.1F));
    EXPECT_THAT(std::vector(columns.begin() + 33, columns.begin() + 46), allBelow(0));
}

TEST(Shadows, ALampsRadiusSoftensItsShadow) {
    Model model = edgeAt(1);
    model.lights.push_back({{.intensity = rgb(warm, 9), .position = {0, 3, 0}, .radius = 0.3F}});
    TestScene setup(model, Gi::None);
    const LightHandle lamp = setup.handles.lights[0];
    Floor floor(setup);
    const auto mask = [&](VkCommandBuffer commands) { return floor.shadows.record(commands, lamp, floor.frame); };
    const auto light = [&](VkCommandBuffer commands) { return floor.shadows.recordLamps(commands, floor.frame); };
    // On the floor the penumbra's radius is 0.3 * 1 / (3 - 1).
    EXPECT_LT(penumbraError(floor.columns(8, mask), 0.15F), 0.004F);
    EXPECT_LT(penumbraError(floor.columns(8, light), 0.15F, warm), 0.04F); // Unshadowed, E = I / 3^2 = warm.

    orThrow(setup.scene.setLight(lamp, {.position = {0, 3, 0}}));
    EXPECT_EQ(penumbraError(floor.columns(1, mask), 1e-6F), 0);
    orThrow(setup.scene.removeLight(lamp));
    EXPECT_TRUE(failsWith(guarded([&] { floor.columns(1, mask); }), ErrorCode::StaleHandle, "light"));
}

// Enough lamps that each pixel samples only some of them. E = sum of I cos(theta) / d^2, plus the directional light.
TEST(Shadows, ManyLampsAndADirectionalLightAddUpInEachChannel) {
    Random random(1);
    Model model = floorOnly(4);
    model.lights.push_back({{.kind = LightKind::Directional, .intensity = rgb(cool), .direction = {3, -4, 0}}});
    vec3 exact = 0.8F * cool;
    for (int i = 0; i < 30; ++i) {
        const vec3 position = random.point(2) + vec3(0, 4, 0);
        const vec3 intensity = 3.0F * warm * glm::abs(random.point(1));
        model.lights.push_back({{.intensity = rgb(intensity), .position = toPosition(position)}});
        exact += intensity * position.y / std::pow(glm::length(position), 3.0F);
    }
    TestScene setup(model, Gi::None);
    Floor floor(setup);
    floor.frame.camera = cameraAbove(0.5, 0.01); // Every pixel shows the origin.
    const auto light = [&](VkCommandBuffer commands) { return floor.shadows.recordLamps(commands, floor.frame); };
    EXPECT_THAT(meanOf(floor.columns(8, light)), rgbNear(exact, 0.01F));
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
}

} // namespace
} // namespace aglow::tests
