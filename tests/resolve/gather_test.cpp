// The final gather with a ray for each pixel, over probes that are too coarse for the detail that it must show.
// shared_rays_test.cpp has the case where pixels share a ray.
#include "support/support.h"

#include <aglow/quality.h>

namespace aglow::tests {
namespace {

using renderer::Aov;
using renderer::ViewParams;

constexpr uvec2 size(64, 64);
// A quarter of the budget goes to a settled image, so this is one ray for each pixel.
constexpr renderer::RendererOptions gathering{.taa = false,
                                              .resolve = {.gather = true, .gatherRays = 4 * size.x * size.y}};

// Looks down on a square of the floor that is `width` wide.
ViewParams fromAbove(double height, double width) {
    return {{.eye = {0, height, 0},
             .target = dvec3(0),
             .up = {0, 0, -1},
             .fovDegrees = glm::degrees(2 * std::atan(width / 2 / height))},
            Aov::Irradiance};
}

Model blackFloor() {
    return floorOnly(4, {.albedo = grey(0)});
}

// The point of the floor behind a pixel of `fromAbove(height, width)`, as (x, z).
glm::dvec2 floorPointAt(uvec2 pixel, double width) {
    return ((glm::dvec2(pixel) + 0.5) / glm::dvec2(size) - 0.5) * width;
}

const ViewParams inFurnace{{.eye = {1, 1, 1}, .target = {3, 1, 4}}, Aov::Irradiance};

class CornellBox : public testing::Test {
protected:
    // The path tracer's image of `front`, traced once.
    const std::vector<vec3>& reference() const {
        static const std::vector<vec3> traced =
            pixelsOf(TestScene(cornell, Gi::Reference).render(front, size, 256, gathering));
        return traced;
    }

    const Model cornell = assets::loadModel("cornell");
    const ViewParams front{cornell.cameras[0].viewpoint, Aov::Indirect};
};

using QualityGather = CornellBox;

class Gather : public CornellBox, public testing::WithParamInterface<Gi> {};
INSTANTIATE_TEST_SUITE_P(Kinds, Gather, testing::Values(Gi::Ddgi, Gi::Prt));

TEST_P(Gather, AFurnaceIsRightFromTheFirstFrame) {
    TestScene setup = coarseScene(coloredFurnace(), GetParam(), 1.5F);
    setup.run(20);
    // The first frame's rays are noisy, and it takes many pixels to average that away.
    EXPECT_THAT(meanOf(TestCamera(setup, uvec2(128), gathering).run(inFurnace, 1)),
                rgbNear(furnaceIrradiance(), 0.015F / pi));
    EXPECT_THAT(TestCamera(setup, uvec2(24), gathering).run(inFurnace, 96), allNear(furnaceIrradiance(), 0.05F));
}

TEST_P(Gather, ComesCloserToThePathTracerThanTheProbesAndDoesNotFlicker) {
    TestScene setup = coarseScene(cornell, GetParam(), 0.4F);
    TestCamera camera(setup, size, gathering);
    const std::vector<vec3> gathered = camera.run(front, 128);
    EXPECT_THAT(relativeError(camera.run(front, 1), gathered), rgbAtMost(0.01F));
    const vec3 error = relativeError(gathered, reference());
    // Most red comes off a side wall, which PRT probes this coarse light too little.
    EXPECT_THAT(error, rgbAtMost(vec3(GetParam() == Gi::Prt ? 0.1F : 0.07F, 0.07F, 0.07F)));
    TestCamera probesOnly(setup, size, {.taa = false, .resolve = {.occlusion = false}});
    EXPECT_THAT(error, rgbAtMost(0.6F * relativeError(probesOnly.run(front, 1), reference())));
}

TEST_P(Gather, NineTenthsOfALightAreGoneHalfASecondAfterIt) {
    TestScene setup = coarseScene(cornell, GetParam(), 0.6F);
    TestCamera camera(setup, uvec2(24), {.resolve = {.gather = true}});
    const vec3 lit = meanOf(camera.run(front, 64));
    for (size_t i = 0; i < setup.handles.materials.size(); ++i) {
        orThrow(
            setup.scene.setMaterial(setup.handles.materials[i], {.albedo = setup.handles.materialValues[i].albedo}));
    }
    EXPECT_THAT(meanOf(camera.run(front, 30)), rgbAtMost(0.1F * lit));
    EXPECT_THAT(lit, rgbAtLeast(0.02F));
}

TEST_P(Gather, HistoryFollowsAWalkingCamera) {
    TestScene setup = coarseScene(cornell, GetParam(), 0.4F);
    setup.run(40);
    TestCamera camera(setup, size, gathering);
    ViewParams viewParams = front;
    for (int stepsLeft = 40; stepsLeft-- > 0;) {
        viewParams.viewpoint.eye = front.viewpoint.eye + dvec3(0.015, 0.005, 0.04) * static_cast<double>(stepsLeft);
        camera.advance(viewParams);
    }
    const std::vector<vec3> walked = camera.pixels();
    EXPECT_THAT(relativeError(walked, reference()), rgbAtMost(0.12F));

    // What the history gains shows best against the settled gather, which has the same edges and no noise.
    TestCamera standing(setup, size, gathering);
    const std::vector<vec3> withoutHistory = standing.run(front, 1);
    const std::vector<vec3> settled = standing.run(front, 96);
    EXPECT_THAT(relativeError(walked, settled), rgbAtMost(0.8F * relativeError(withoutHistory, settled)));
}

// Without bounces, only the walls' emission is left: E = pi Le.
TEST(BakedGather, FollowsTheBounceStrength) {
    TestScene setup(coloredFurnace(), coarseBake(2), {.bounceStrength = 0});
    setup.run(4);
    EXPECT_THAT(meanOf(TestCamera(setup, uvec2(24), gathering).run(inFurnace, 8)), rgbNear(pi * warm, 0.05F / pi));
}

TEST(EmitterGather, ASmallBrightOneCastsACleanSoftShadow) {
    constexpr float half = 0.1F;
    const vec3 radiance = 1000.0F * warm;
    Model model = blackFloor();
    assets::addObject(model, "lamp", quad({-half, 2, -half}, {2 * half, 0, 0}, {0, 0, 2 * half}),
                      {.albedo = grey(0), .emission = rgb(radiance)});
    assets::addObject(model, "screen", quad({0, 1.5F, -2}, {0, 0, 4}, {2, 0, 0}), {.albedo = grey(0)});
    TestScene setup = coarseScene(model, Gi::Ddgi, 1);
    constexpr double width = 1.2;
    const std::vector<vec3> light = TestCamera(setup, size, gathering).run(fromAbove(1, width), 96);

    // From x on the floor, the screen hides the part of the lamp beyond -x / 3. The rest is a rectangle.
    std::vector<vec3> exact;
    vec3 brightest(0);
    for (uint32_t i = 0; i < size.x * size.y; ++i) {
        const glm::dvec2 at = floorPointAt({i % size.x, i / size.x}, width);
        const glm::dvec2 max(std::clamp<double>(-at.x / 3, -half, half), half);
        exact.push_back(radiance * static_cast<float>(rectangleIrradiance(glm::dvec2(-half) - at, max - at, 2)));
        brightest = glm::max(brightest, exact.back());
    }
    EXPECT_THAT(relativeError(light, exact), rgbAtMost(0.04F));
    EXPECT_THAT(maxError(light, exact), rgbAtMost(0.1F * brightest));
}

TEST(MovingGather, AnObjectCarriesItsShadeAlong) {
    constexpr double half = 0.4;
    constexpr double bottom = 0.15;
    constexpr double top = 0.2;
    constexpr double width = 4;
    Model model = blackFloor();
    assets::addObject(model, "table", box({-half, bottom, -half}, {half, top, half}), {.albedo = grey(0)});
    const ViewParams viewParams = fromAbove(4, width);
    TestScene setup = coarseScene(model, Gi::Ddgi, 1);
    orThrow(setup.scene.setSky({rgb(cool)}));
    const auto carryTo = [&](double x) {
        orThrow(setup.scene.setTransform(setup.handles.instances[1], {.origin = {x, 0, 0}}));
    };
    carryTo(-1);
    TestCamera camera(setup, size, gathering);
    const std::vector<vec3> before = camera.run(viewParams, 40);
    for (int step = 1; step <= 40; ++step) {
        carryTo(step / 20.0 - 1);
        camera.advance(viewParams);
    }
    const std::vector<vec3> after = camera.pixels();

    // Six pixels of the floor just beside the table's long edge, when the table is at x = -1 or at x = 1. Their shade
    // is the fraction of the sky's irradiance, pi L, that is missing.
    constexpr uint32_t row = 39;
    constexpr uint32_t start = 16;
    constexpr uint32_t end = 48;
    const auto shadeAt = [](const std::vector<vec3>& light, uint32_t column) {
        return 1.0F - meanOf(std::span(light).subspan(row * size.x + column - 3, 6)) / (pi * cool);
    };
    // From there, the table's underside and its near side hide the sky.
    double exact = 0;
    for (uint32_t column = end - 3; column < end + 3; ++column) {
        const glm::dvec2 at = floorPointAt({column, row}, width) - glm::dvec2(1, 0);
        exact += polygonIrradiance({at.x, 0, at.y}, {{-half, bottom, -half},
                                                     {half, bottom, -half},
                                                     {half, bottom, half},
                                                     {half, top, half},
                                                     {-half, top, half},
                                                     {-half, bottom, half}}) /
                 (6 * pi);
    }
    const auto exactShade = static_cast<float>(exact);
    EXPECT_THAT(shadeAt(before, start), rgbNear(exactShade, 0.2F));
    // While the table moves, the history still holds some of the light from before it came.
    EXPECT_THAT(shadeAt(after, end), testing::AllOf(rgbAtLeast(exactShade / 3), rgbAtMost(exactShade)));
    EXPECT_THAT(shadeAt(after, start), rgbWithin(0, 0.05F));
    const auto onTable = std::span(after).subspan(32 * size.x + end - 4, 8);
    EXPECT_THAT(std::vector(onTable.begin(), onTable.end()), allNear(pi * cool, 0.03F));
}

// Each level's ray budget is scaled down with the image, so that as many pixels share a ray as at 1080p.
TEST_F(QualityGather, EachLevelComesCloserToThePathTracerThanTheOneBelow) {
    TestScene setup = coarseScene(cornell, Gi::Ddgi, 0.4F);
    setup.run(64);
    const auto errorAt = [&](Quality quality) {
        ResolveOptions options = optionsFor(quality).resolve;
        options.gatherRays = static_cast<uint32_t>(uint64_t{options.gatherRays} * size.x * size.y / 1920 / 1080);
        return relativeError(TestCamera(setup, size, {.taa = false, .resolve = options}).run(front, 48), reference());
    };
    const vec3 medium = errorAt(Quality::Medium);
    EXPECT_THAT(medium, rgbAtMost(0.9F * errorAt(Quality::Low)));
    EXPECT_THAT(errorAt(Quality::High), rgbAtMost(0.9F * medium));
}

} // namespace
} // namespace aglow::tests
