// Resolve as an application drives it: from a depth image to indirect irradiance.
#include "support/images.h"

#include <numeric>

namespace aglow::tests {
namespace {

constexpr uvec2 size(33, 21);

// What a rasteriser would make of the floor: depths, and the points behind them.
struct Raster {
    std::vector<float> depths;
    std::vector<std::optional<dvec3>> points;
};

Raster rasterise(const dmat4& clipFromWorld, bool flipped, float farDepth) {
    Raster raster;
    for (uint32_t i = 0; i < size.x * size.y; ++i) {
        const glm::dvec2 ndc = ((glm::dvec2(uvec2(i % size.x, i / size.x)) + 0.5) / glm::dvec2(size) * 2.0 - 1.0) *
                               glm::dvec2(1, flipped ? -1 : 1);
        const dvec4 a = glm::inverse(clipFromWorld) * dvec4(ndc, 0.4, 1);
        const dvec4 b = glm::inverse(clipFromWorld) * dvec4(ndc, 0.6, 1);
        const dvec3 point = glm::mix(dvec3(a) / a.w, dvec3(b) / b.w, a.y / a.w / (a.y / a.w - b.y / b.w));
        const dvec4 clip = clipFromWorld * dvec4(point, 1);
        const bool onFloor = clip.w > 0 && largest(glm::abs(point)) < floorHalfWidth;
        raster.depths.push_back(onFloor ? static_cast<float>(clip.z / clip.w) : farDepth);
        raster.points.push_back(onFloor ? std::optional(point) : std::nullopt);
    }
    return raster;
}

std::vector<vec3> resolved(TestScene& setup, const Camera& camera, const std::vector<float>& depths) {
    const TestImage depth(size, depths);
    const TestImage output(size);
    const ResolveFrame frame{camera, {size.x, size.y}, depth.view(), {}, output.view(), 100};
    Resolve resolve = orThrow(Resolve::create(setup.scene));
    vulkan().frame([&](VkCommandBuffer commands) { orThrow(resolve.record(commands, *setup.lighting.ddgi(), frame)); });
    std::vector<vec3> irradiance = output.colors();
    std::ranges::for_each(irradiance, [&](vec3& pixel) { pixel /= frame.exposure; });
    return irradiance;
}

TEST(Resolve, EveryDepthConventionGivesTheLightOfThePointsBehindIt) {
    TestScene setup(floorAndWall(), Gi::Ddgi, coarseDdgi(1));
    orThrow(setup.scene.setOrigin({3, 2, 1}));
    setup.run(20);

    const dvec3 eye(1, 3, 6);
    const dmat4 rightHanded = glm::lookAtRH(eye, dvec3(0), {0, 1, 0});
    const dmat4 leftHanded = glm::lookAtLH(eye, dvec3(0), {0, 1, 0});
    const dmat4 infiniteReversed({1, 0, 0, 0}, {0, -1.5, 0, 0}, {0.01, 0.02, 0, -1}, {0, 0, 0.1, 0});
    const std::vector<std::tuple<dmat4, dmat4, bool, float>> conventions{
        {rightHanded, glm::perspectiveRH_ZO(1.0, 1.5, 0.5, 50.0), false, 1},
        {rightHanded, glm::perspectiveRH_ZO(1.0, 1.5, 0.5, 50.0), true, 1},
        {leftHanded, glm::perspectiveLH_ZO(1.0, 1.5, 50.0, 0.5), true, 0},
        {rightHanded, infiniteReversed, false, 0},
        {rightHanded, glm::orthoRH_ZO(-5.0, 5.0, -3.0, 3.0, 0.0, 50.0), false, 1}};
    for (const auto& [viewFromWorld, clipFromView, flipped, farDepth] : conventions) {
        const Raster raster = rasterise(clipFromView * viewFromWorld, flipped, farDepth);
        const std::vector<vec3> pixels = resolved(setup, cameraOf(viewFromWorld, clipFromView, flipped), raster.depths);

        std::vector<Point> points;
        points.reserve(raster.points.size());
        for (const std::optional<dvec3>& point : raster.points) {
            points.push_back({point.value_or(dvec3(0))});
        }
        setup.measureAt(points);
        std::vector<vec3> expected = setup.run(1);
        for (size_t i = 0; i < pixels.size(); ++i) {
            expected[i] = raster.points[i] ? expected[i] : vec3(0);
            ASSERT_TRUE(raster.points[i] || pixels[i] == vec3(0));
        }
        EXPECT_THAT(meanOf(expected), rgbAtLeast(0.02F * warm));
        // They differ a little: Resolve biases its lookup toward the viewer, and a sampled point has no viewer.
        EXPECT_THAT(relativeError(pixels, expected), rgbAtMost(0.06F));
    }
}

TEST(Resolve, HalfResolutionIsWithinTwoPercentOfFullAtAnySize) {
    const Model model = assets::loadModel("cornell");
    renderer::ViewParams viewParams{model.cameras[0].viewpoint, renderer::Aov::Irradiance};
    for (const Gi gi : {Gi::Ddgi, Gi::Prt}) {
        TestScene setup = coarseScene(model, gi, 0.6F);
        ASSERT_TRUE(setup.settle(400));
        for (const uvec2 pixels : {uvec2(96, 96), uvec2(97, 81), uvec2(1, 1), uvec2(2, 3)}) {
            viewParams.viewpoint.fovDegrees = 0.4 * pixels.y;
            const auto image = [&](Resolution resolution) {
                return pixelsOf(setup.render(
                    viewParams, pixels, 1, {.taa = false, .resolve = {.resolution = resolution, .occlusion = false}}));
            };
            const std::vector<vec3> half = image(Resolution::Half);
            EXPECT_THAT(relativeError(half, image(Resolution::Full)), rgbAtMost(0.02F)) << pixels.x;
        }
    }
}

TEST(Resolve, OcclusionBringsACreaseCloserToThePathTracerAndSparesTheOpenFloor) {
    Model model = floorOnly(9);
    assets::addObject(model, "step", box({-9, 0, -9}, {9, 0.4F, 0}), {.albedo = rgb(wallAlbedo)});
    const renderer::ViewParams viewParams{{.eye = {0, 3, 6}, .target = {0, 0, 1}, .fovDegrees = 30},
                                          renderer::Aov::Irradiance};
    const auto image = [&](Gi gi, const ResolveOptions& options) {
        TestScene setup(model, gi, coarseDdgi(2));
        orThrow(setup.scene.setSky({rgb(cool)}));
        return pixelsOf(setup.render(viewParams, {48, 48}, gi == Gi::Ddgi ? 24 : 64, {.resolve = options}));
    };
    const std::vector<vec3> reference = image(Gi::Reference, {});
    const std::vector<vec3> plain = image(Gi::Ddgi, {.occlusion = false});
    const std::vector<vec3> shaded = image(Gi::Ddgi, {});
    const auto crease = [](const std::vector<vec3>& light) {
        return meanOf(std::span(light).subspan(size_t{48} * 18, size_t{48} * 3));
    };
    EXPECT_THAT(crease(shaded), rgbWithin(crease(reference), 0.6F * (crease(plain) - crease(reference))));
    EXPECT_THAT(shaded.back(), rgbWithin(plain.back(), 0.01F * cool));
    EXPECT_THAT(relativeError(image(Gi::Ddgi, {.resolution = Resolution::Half}), shaded), rgbAtMost(0.02F));
}

TEST(Resolve, AddsIntoAnApplicationsColourAndSparesItsAlphaAndItsSky) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(1.5F));
    setup.run(20);
    Camera camera = cameraAbove(1, 2);
    camera.worldFromView.origin = {2, 1, 2};
    std::vector<float> depths(size_t{size.x} * size.y, 0.5F);
    depths[40] = 1;
    const TestImage depth(size, depths);
    const vec3 surfaceAlbedo(0.125F, 0.25F, 0.5F);
    const TestImage albedo(size, vec4(surfaceAlbedo, 1));
    for (const ResolveOptions& options : {ResolveOptions{}, {.resolution = Resolution::Half}, {.gather = true}}) {
        const TestImage color(size, vec4(1, 2, 3, 0.75F));
        Resolve resolve = orThrow(Resolve::create(setup.scene, options));
        vulkan().frame([&](VkCommandBuffer commands) {
            setup.lighting.record(commands, setup.focus);
            orThrow(resolve.record(commands, *setup.lighting.ddgi(),
                                   {camera, {size.x, size.y}, depth.view(), {}, color.view(), 1, albedo.view()}));
        });
        std::vector<vec4> pixels = color.pixels();
        EXPECT_EQ(pixels[40], vec4(1, 2, 3, 0.75F));
        pixels.erase(pixels.begin() + 40);
        const vec4 mean = std::accumulate(pixels.begin(), pixels.end(), vec4(0)) / static_cast<float>(pixels.size());
        EXPECT_LT(glm::distance(vec3(mean), vec3(1, 2, 3) + surfaceAlbedo / pi * furnaceIrradiance()), 0.01F);
        EXPECT_EQ(mean.a, 0.75F);
    }
}

TEST(Resolve, DecodesAnAlbedoThatIsSaidToBeSrgb) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(1.5F));
    setup.run(20);
    Camera camera = cameraAbove(1, 2);
    camera.worldFromView.origin = {2, 1, 2};
    const TestImage depth(size, std::vector<float>(size_t{size.x} * size.y, 0.5F));
    const TestImage albedo(size, vec4(0.02F, 0.5F, 0.8F, 1));
    const TestImage color(size, vec4(0));
    ResolveFrame frame{camera, {size.x, size.y}, depth.view(), {}, color.view(), 1, albedo.view()};
    frame.albedoIsSrgb = true;
    Resolve resolve = orThrow(Resolve::create(setup.scene));
    vulkan().frame([&](VkCommandBuffer commands) {
        setup.lighting.record(commands, setup.focus);
        orThrow(resolve.record(commands, *setup.lighting.ddgi(), frame));
    });
    const vec3 linear(0.02F / 12.92F, 0.2140F, 0.6038F);
    EXPECT_THAT(meanOf(color.colors()), rgbNear(linear / pi * furnaceIrradiance(), 0.02F));
}

TEST(Resolve, TheFastLookupOfBakedProbesAgreesWithTheExactOne) {
    const Model model = assets::loadModel("cornell");
    TestScene setup(model, coarseBake(0.4F));
    ASSERT_TRUE(setup.settle(400));
    const auto image = [&](Lookup lookup) {
        return pixelsOf(setup.render({model.cameras[0].viewpoint, renderer::Aov::Irradiance}, {64, 64}, 1,
                                     {.taa = false, .resolve = {.lookup = lookup, .occlusion = false}}));
    };
    const std::vector<vec3> fast = image(Lookup::Fast);
    const vec3 error = relativeError(fast, image(Lookup::Exact));
    EXPECT_THAT(error, rgbAtMost(0.02F));
    EXPECT_NE(error, vec3(0)) << "the option must select another lookup";
}

TEST(Resolve, RefusesAFrameThatItCannotRead) {
    TestScene setup(coloredFurnace(), Gi::Ddgi, coarseDdgi(1.5F));
    Resolve resolve = orThrow(Resolve::create(setup.scene));
    vulkan().frame([&](VkCommandBuffer commands) {
        const auto refuses = [&](const ResolveFrame& frame, const char* words) {
            return failsWith(resolve.record(commands, *setup.lighting.ddgi(), frame), ErrorCode::InvalidArgument,
                             words);
        };
        EXPECT_TRUE(refuses({}, "size"));
        EXPECT_TRUE(refuses({.size = {4, 4}}, "singular"));
        EXPECT_TRUE(refuses({.camera = renderer::CameraModel({}, {4, 4}, {}).camera(), .size = {4, 4}}, "depth image"));
    });
}

TEST(Resolve, TwoCamerasShareAFrameAndEachMayBeResized) {
    TestScene setup(floorAndWall(), Gi::Ddgi, coarseDdgi(3));
    setup.measureAt({{{3, 0, 0}}});
    const vec3 probed = setup.run(12)[0];
    TestScene reference(floorAndWall(), Gi::Reference);
    reference.measureAt(std::vector<Point>(64, {{-3, 0, 0}}));
    const vec3 traced = meanOf(reference.run(16));
    std::array<Resolve, 2> resolves{orThrow(Resolve::create(setup.scene, {.gather = true})),
                                    orThrow(Resolve::create(setup.scene, {.resolution = Resolution::Half}))};
    const TestImage depth(size, std::vector(size_t{size.x} * size.y, 0.5F));
    for (const uint32_t width : {9U, size.x, 16U}) {
        const std::array<TestImage, 2> outputs{TestImage(size), TestImage(size)};
        const auto both = [&](VkCommandBuffer commands) {
            for (size_t i = 0; i < 2; ++i) {
                Camera camera = cameraAbove(1, 1);
                camera.worldFromView.origin.x = i == 0 ? -3 : 3;
                orThrow(resolves.at(i).record(commands, *setup.lighting.ddgi(),
                                              {camera, {width, 8}, depth.view(), {}, outputs.at(i).view()}));
            }
        };
        for (int frame = 0; frame < 48; ++frame) { // The gather's history starts over at each size.
            vulkan().frame(both);
        }
        // Of the width x 8 pixels that were written. The others are still 0.
        const auto meanIn = [&](size_t i) {
            return meanOf(outputs.at(i).colors()) * static_cast<float>(size.x * size.y) / static_cast<float>(8 * width);
        };
        EXPECT_THAT(meanIn(0), rgbNear(traced, 0.15F)) << width;
        EXPECT_THAT(meanIn(1), rgbNear(probed, 0.15F)) << width;
    }
}

} // namespace
} // namespace aglow::tests
