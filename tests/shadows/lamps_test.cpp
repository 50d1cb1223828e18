// The direct light of lamps: area lights against their closed forms, and many lamps against the sum of their lights.
#include "shadows/floor.h"

#include "assets/fixtures.h"

namespace aglow::tests {
namespace {

using renderer::Aov;

// E = integral of L cos cos / d^2 over the light's surface, at a point of the floor, by the midpoint rule.
double integrated(const Light& light, const dvec3& point) {
    constexpr int steps = 200;
    const dvec3 axis = unitVector(light.direction);
    const dvec3 across = glm::normalize(glm::cross(axis, dvec3(toGlm(light.widthAxis))));
    const dvec3 wide = glm::cross(across, axis);
    double sum = 0;
    for (int i = 0; i < steps * steps; ++i) {
        const glm::dvec2 u = (glm::dvec2(ivec2(i % steps, i / steps)) + 0.5) / double{steps};
        const dvec3 outward = std::cos(2 * pi * u.x) * wide + std::sin(2 * pi * u.x) * across;
        dvec3 offset = (u.x - 0.5) * light.width * wide + (u.y - 0.5) * light.length * across;
        if (light.kind == LightKind::Disc) {
            offset = light.radius * std::sqrt(u.y) * outward;
        } else if (light.kind == LightKind::Tube) {
            offset = double{light.radius} * outward + (u.y - 0.5) * light.length * axis;
        }
        const dvec3 toLight = toGlm(light.position) + offset - point;
        const double facing =
            light.kind == LightKind::Tube ? -pi * glm::dot(outward, toLight) : -glm::dot(axis, toLight);
        sum += std::max(facing, 0.0) * std::max(toLight.y, 0.0) / std::pow(glm::dot(toLight, toLight), 2);
    }
    return sum / (steps * steps);
}

// A light, and the irradiance that it gives the origin for each unit of its intensity.
std::vector<std::pair<Light, double>> areaLightCases() {
    using enum LightKind;
    const auto slanted = [](LightKind kind, Position position) {
        const Light light{.kind = kind,
                          .position = position,
                          .direction = {-1, -0.4F, 0.3F},
                          .radius = kind == Tube ? 0.05F : 0.7F,
                          .width = 2,
                          .length = 1.2F,
                          .widthAxis = {0, 1, 1}};
        return std::pair(light, integrated(light, dvec3(0)));
    };
    return {
        {{.kind = Rectangle, .position = {0.3, 0.5, 0}, .width = 2, .length = 1},
         rectangleIrradiance({-0.7, -0.5}, {1.3, 0.5}, 0.5) / 2},
        {{.kind = Rectangle, .position = {0, 0.02, 0}, .width = 3, .length = 3},
         rectangleIrradiance({-1.5, -1.5}, {1.5, 1.5}, 0.02) / 9},
        {{.kind = Rectangle, .position = {0, 40, 0}, .width = 0.1F, .length = 0.1F}, 1.0 / (40 * 40)}, // As a point.
        {{.kind = Rectangle, .position = {0, 1, 0}, .direction = {0, 1, 0}}, 0},                       // From behind.
        {{.kind = Disc, .position = {0, 0.5, 0}, .radius = 1}, 1 / (1 + 0.5 * 0.5)}, // 1 / (r^2 + h^2)
        // An endless tube gives pi L r / h, with L = 1 / (2 r length).
        {{.kind = Tube, .position = {0, 0.4, 0}, .direction = {0, 0, 1}, .radius = 0.1F, .length = 30},
         pi / (2 * 30 * 0.4)},
        // The horizon cuts the first three of these.
        slanted(Rectangle, {0.8, 0.2, 0}),
        slanted(Disc, {0.8, 0.2, 0}),
        slanted(Tube, {0.2, 0.1, 0.5}),
        slanted(Tube, {1, 1.5, 0})};
}

TEST(Lamps, EachAreaLightMeetsItsClosedFormInOneFrameAndInThePathTracer) {
    TestScene setup(floorOnly(4, {.albedo = grey(1)}), Gi::Reference);
    const LightHandle handle = orThrow(setup.scene.addLight({}));
    Floor floor(setup);
    floor.frame.camera = cameraAbove(0.5, 0.001); // Every pixel shows the origin.
    const renderer::ViewParams origin{{.eye = {0, 0.01, 0.01}, .target = {0, 0, 0}, .fovDegrees = 1}, Aov::Direct};
    for (int index = 0; auto [light, exact] : areaLightCases()) {
        light.intensity = rgb(warm, 3);
        orThrow(setup.scene.setLight(handle, light));
        const vec3 irradiance = 3.0F * warm * static_cast<float>(exact);
        EXPECT_THAT(meanOf(floor.lampColumns()), rgbNear(irradiance, 0.005F)) << index;
        EXPECT_THAT(pi * meanOf(pixelsOf(setup.render(origin, {32, 32}, 8))), rgbNear(irradiance, 0.01F)) << index;
        ++index;
    }
}

// The roof's edge is halfway up, so from x the floor sees the part of the light that lies beyond -x.
TEST(Lamps, ARectanglesPenumbraIsTheLightOfItsVisiblePart) {
    Model model = edgeAt(1);
    model.lights.push_back(
        {{.kind = LightKind::Rectangle, .intensity = rgb(warm), .position = {0, 2, 0}, .width = 1.2F, .length = 3}});
    TestScene setup(model, Gi::None);
    Floor floor(setup);
    floor.frame.camera.clipFromView[5] *= 1000; // All rows lie at z = 0.
    std::vector<vec3> exact;
    for (size_t column = 0; column < strip.x; ++column) {
        const double x = xOfColumn(column);
        const double visible = rectangleIrradiance({std::clamp(-x, -0.6, 0.6) - x, -1.5}, {0.6 - x, 1.5}, 2);
        exact.push_back(warm * static_cast<float>(visible / (1.2 * 3)));
    }
    EXPECT_THAT(relativeError(floor.lampColumns(16), exact), rgbAtMost(0.012F));
}

TEST(Lamps, SharingRaysQuietensAPenumbraInOneFrame) {
    Model model = edgeAt(1);
    model.lights.push_back({{.kind = LightKind::Disc, .position = {0, 2, 0}, .radius = 0.7F}});
    for (int i = 0; i < 3; ++i) { // So that each gets one ray.
        model.lights.push_back({{.intensity = grey(1e-9F), .position = {0, 0.5, 0}}});
    }
    TestScene setup(model, Gi::None);
    const auto errorWith = [&](uint32_t taps) {
        const renderer::ViewParams above{{.eye = {0, 0.9, 0.01}, .target = {0, 0, 0}}, Aov::Direct};
        return relativeError(pixelsOf(setup.render(above, {48, 48}, 1, {.taa = false, .shadows = {.taps = taps}})),
                             pixelsOf(setup.render(above, {48, 48}, 64)))
            .g;
    };
    EXPECT_LT(errorWith(4), errorWith(1) / 3);
}

TEST(Lamps, OneThatCastsNoShadowShinesThroughTheRoof) {
    TestScene setup(edgeAt(1), Gi::None);
    const LightHandle handle = orThrow(setup.scene.addLight({}));
    Floor floor(setup);
    for (const LightKind kind : {LightKind::Point, LightKind::Directional, LightKind::Disc}) {
        Light light{.kind = kind, .intensity = rgb(warm), .position = {0, 3, 0}, .radius = 0.1F};
        orThrow(setup.scene.setLight(handle, light));
        const std::vector<vec3> shadowed = floor.lampColumns();
        EXPECT_EQ(shadowed.front(), vec3(0));
        light.castsShadow = false;
        orThrow(setup.scene.setLight(handle, light));
        EXPECT_THAT(floor.lampColumns().front(), rgbNear(shadowed.back(), 0.002F));
        EXPECT_THAT(
            floor.columns(
                1, [&](VkCommandBuffer commands) { return floor.shadows.record(commands, handle, floor.frame); }),
            allNear(1, 0));
    }
}

TEST(Lamps, OneInsideAGlowingBulbLightsTheRoomAndOneInACrateDoesNot) {
    for (const auto& [glows, copies] : {std::pair(true, 1), std::pair(true, 2), std::pair(false, 1)}) {
        Model model = edgeAt(1);
        ModelMesh bulbs;
        for (int copy = 0; copy < copies; ++copy) {
            assets::addSphere(bulbs, {3 * copy, 3, 0}, 0.05F, 8);
        }
        assets::addObject(model, "bulbs", bulbs, {.emission = grey(glows ? 1 : 0)});
        model.lights.push_back({{.intensity = rgb(warm, 9), .position = {0, 3.01, 0}}});
        assets::clearFixtures(model, 1);
        TestScene setup(model, Gi::None);
        Floor floor(setup);
        floor.frame.camera.clipFromView[5] *= 1000;
        const std::vector<vec3> columns = floor.lampColumns();
        EXPECT_THAT(columns[33], rgbNear(glows ? warm : vec3(0), 0.01F));
        EXPECT_EQ(columns[30], vec3(0)); // The roof still casts its shadow.
    }
}

TEST(Lamps, OneInADomeOnTheCeilingLeavesTheRoomAboveDark) {
    for (const int copies : {1, 2}) {
        Model model;
        assets::addObject(model, "ceiling", box({-4, -0.05F, -4}, {4, 0, 4}), {});
        assets::addObject(model, "wall", quad({1, 0, -4}, {0, 0, 8}, {0, 3, 0}), {});
        ModelMesh domes;
        for (int copy = 0; copy < copies; ++copy) {
            assets::addBox(domes, {-0.1F - 2.0F * static_cast<float>(copy), -0.2F, -0.1F},
                           {0.1F - 2.0F * static_cast<float>(copy), -0.04F, 0.1F});
        }
        assets::addObject(model, "domes", domes, {.emission = grey(1)});
        model.lights.push_back({{.position = {0, -0.1, 0}}});
        model.rig.instances.push_back({2, model.instances[2]});
        assets::clearFixtures(model, 1);
        assets::pose(model, 1); // Which poses the domes as it would animated ones.
        EXPECT_EQ(model.instances[2].castsShadow, copies == 2);
        TestScene setup(model, Gi::None);
        EXPECT_THAT(pixelsOf(setup.render({{.eye = {-1, 1, 0}, .target = {1, 1, 0}}, Aov::Direct}, {16, 16}, 1)),
                    allBelow(0));
    }
}

TEST(Lamps, OneUnderASmoothRidgeLightsNothingAboveIt) {
    Model model = ridgeAndGround(0.1F);
    model.lights.push_back({{.intensity = grey(100), .position = {5, 0.6, 0}}});
    TestScene setup(model, Gi::None);
    EXPECT_THAT(pixelsOf(setup.render({{.eye = {-4, 3, 0.1}, .target = {-4, 0, 0}}, Aov::Direct}, {32, 32}, 2)),
                allBelow(0));
}

TEST(Lamps, ALampsRadiusSoftensItsShadow) {
    Model model = edgeAt(1);
    model.lights.push_back({{.intensity = rgb(warm, 9), .position = {0, 3, 0}, .radius = 0.3F}});
    TestScene setup(model, Gi::None);
    const LightHandle lamp = setup.handles.lights[0];
    Floor floor(setup);
    const auto mask = [&](VkCommandBuffer commands) { return floor.shadows.record(commands, lamp, floor.frame); };
    // On the floor the penumbra's radius is 0.3 * 1 / (3 - 1).
    EXPECT_LT(penumbraError(floor.columns(8, mask), 0.15F), 0.004F);
    EXPECT_LT(penumbraError(floor.lampColumns(8), 0.15F, warm), 0.04F); // Unshadowed, E = I / 3^2 = warm.

    orThrow(setup.scene.setLight(lamp, {.position = {0, 3, 0}}));
    EXPECT_EQ(penumbraError(floor.columns(1, mask), 1e-6F), 0);
    orThrow(setup.scene.removeLight(lamp));
    EXPECT_TRUE(failsWith(guarded([&] { floor.columns(1, mask); }), ErrorCode::StaleHandle, "light"));
}

// Enough lamps that each pixel samples only some of them. E = sum of I cos(theta) / d^2, plus the directional light.
TEST(Lamps, ManyLampsAndADirectionalLightAddUpInEachChannel) {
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
    EXPECT_THAT(meanOf(floor.lampColumns(8)), rgbNear(exact, 0.01F));
}

// Dim lamps under the roof, which light all of the strip, and as many that a wall hides.
Model edgeWithDimLamps(int count, float totalIntensity) {
    Random random(2);
    Model model = edgeAt(1);
    assets::addObject(model, "wall", quad({3, 0, -9}, {0, 0, 18}, {0, 9, 0}), {});
    for (int i = 0; i < count; ++i) {
        const vec3 position = random.point(1) * vec3(2, 0.1F, 2) + vec3(0, 0.8F, 0);
        const Rgb intensity = rgb(cool, totalIntensity / static_cast<float>(count));
        model.lights.push_back({{.intensity = intensity, .position = toPosition(position)}});
        model.lights.push_back({{.intensity = intensity, .position = toPosition(position + vec3(5.1F, 1, 0))}});
    }
    return model;
}

// Of every second lamp, from `first` on, at the floor's point (x, 0, 0).
vec3 unshadowedAt(const Model& model, size_t first, float x) {
    vec3 sum(0);
    for (size_t i = first; i < model.lights.size(); i += 2) {
        const vec3 toLight = vec3(toGlm(model.lights[i].light.position)) - vec3(x, 0, 0);
        sum += toGlm(model.lights[i].light.intensity) * toLight.y / std::pow(glm::length(toLight), 3.0F);
    }
    return sum;
}

TEST(Lamps, TheSumAndTheRatioHoldFromFourLampsToTenThousand) {
    for (const int count : {2, 20, 5000}) {
        const Model model = edgeWithDimLamps(count, 4);
        TestScene setup(model, Gi::None);
        std::vector<vec3> sums;
        std::vector<vec3> ratios;
        for (size_t column = 0; column < strip.x; ++column) {
            sums.push_back(unshadowedAt(model, 0, xOfColumn(column)));
            ratios.push_back(sums.back() / (sums.back() + unshadowedAt(model, 1, xOfColumn(column))));
        }
        for (const LampOutput output : {LampOutput::Irradiance, LampOutput::Ratio}) {
            Floor floor(setup);
            floor.frame.camera.clipFromView[5] *= 1000;
            floor.frame.lampOutput = output;
            floor.lampColumns(16);
            EXPECT_THAT(relativeError(floor.lampColumns(), output == LampOutput::Ratio ? ratios : sums),
                        rgbAtMost(0.02F))
                << count << " lamps, output " << static_cast<int>(output);
        }
    }
}

TEST(Lamps, AmongManyOneThatIsSwitchedAnswersInTheSameFrame) {
    TestScene setup(edgeWithDimLamps(20, 4), Gi::None);
    Floor floor(setup);
    floor.frame.camera = cameraAbove(0.5, 0.001);
    floor.lampColumns(16);
    const vec3 before = meanOf(floor.lampColumns());
    for (const LightKind kind : {LightKind::Point, LightKind::Disc}) {
        const float radius = kind == LightKind::Disc ? 0.5F : 0;
        const LightHandle handle = orThrow(
            setup.scene.addLight({.kind = kind, .intensity = rgb(warm, 3), .position = {0, 0.5, 0}, .radius = radius}));
        const vec3 after = before + 3.0F * warm / (0.5F * 0.5F + radius * radius);
        for (int frame = 0; frame < 8; ++frame) {
            EXPECT_THAT(meanOf(floor.lampColumns()), rgbNear(after, 0.06F)) << frame;
        }
        orThrow(setup.scene.removeLight(handle));
        for (int frame = 0; frame < 8; ++frame) {
            EXPECT_THAT(meanOf(floor.lampColumns()), rgbNear(before, 0.06F)) << frame;
        }
    }
}

TEST(Lamps, HiddenLampsThatFlickerGiveNoLight) {
    Model model = edgeWithDimLamps(20, 400);
    std::erase_if(model.lights, [](const auto& entry) { return entry.light.position.x < 3; });
    TestScene setup(model, Gi::None);
    Floor floor(setup);
    Random random(1);
    for (int frame = 0; frame < 6; ++frame) {
        for (size_t i = 0; i < model.lights.size(); ++i) {
            model.lights[i].light.intensity = rgb(warm, random.between(1, 100));
            orThrow(setup.scene.setLight(setup.handles.lights[i], model.lights[i].light));
        }
        EXPECT_THAT(floor.lampColumns(), allBelow(0)) << frame;
    }
}

// The picture is so large that a texel stands for four pixels.
TEST(Lamps, AmongManyTheShadowOfABrightOneThatMovesStaysHard) {
    constexpr uvec2 size(4096, 152);
    const Model model = edgeWithDimLamps(10, 0.3F);
    TestScene setup(model, Gi::None);
    const LightHandle torch = orThrow(setup.scene.addLight({}));
    Shadows shadows = orThrow(Shadows::create(setup.scene));
    const TestImage depth(size, std::vector(size_t{size.x} * size.y, 0.5F));
    const TestImage output(size);
    ShadowFrame frame{cameraAbove(0.5, stripWidth), {size.x, size.y}, depth.view(), {}, output.view()};
    frame.camera.clipFromView[5] *= static_cast<float>(size.x) / size.y; // Square pixels.
    const double pixelWidth = stripWidth / size.x;
    for (int number = 0; number < 5; ++number) {
        // The edge lies at minus half of the torch's x.
        const size_t firstLit = size.x / 2 + 7 * number;
        orThrow(
            setup.scene.setLight(torch, {.intensity = rgb(warm, 9), .position = {-14 * number * pixelWidth, 3, 0}}));
        vulkan().frame([&](VkCommandBuffer commands) {
            orThrow(setup.scene.record(commands));
            orThrow(shadows.recordLamps(commands, frame));
        });
        if (number >= 2) {
            const std::vector<vec3> pixels = output.colors();
            const std::vector row(pixels.begin() + ptrdiff_t{size.x} * 76, pixels.begin() + ptrdiff_t{size.x} * 77);
            const vec3 dim = unshadowedAt(model, 0, 0);
            EXPECT_THAT(std::vector(&row[firstLit - 20], &row[firstLit]), allMatch(rgbWithin(dim, 0.1F * warm)))
                << number;
            EXPECT_THAT(std::vector(&row[firstLit], &row[firstLit + 20]), allMatch(rgbWithin(dim + warm, 0.1F * warm)))
                << number;
        }
    }
}

} // namespace
} // namespace aglow::tests
