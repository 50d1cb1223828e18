// The final gather where each square of step x step pixels shares one ray, as it does at 720p and above. The images are
// small, so `gatherRays` is lowered to match. No size is a multiple of a step: the last squares are cut off.
#include "support/images.h"

namespace aglow::tests {
namespace {

using renderer::Aov;
using renderer::ViewParams;

// The smallest budget that allows one ray for each step x step pixels.
ResolveOptions sharingRays(uvec2 size, uint32_t step) {
    return {.gather = true, .gatherRays = (size.x * size.y + step * step - 1) / (step * step)};
}

class SharedRayGather : public testing::TestWithParam<uint32_t> {
protected:
    static uint32_t step() { return GetParam(); }

    static TestCamera cameraOn(TestScene& setup, uvec2 size) {
        return {setup, size, {.taa = false, .resolve = sharingRays(size, step())}};
    }
};
INSTANTIATE_TEST_SUITE_P(Steps, SharedRayGather, testing::Values(2, 3, 4), testing::PrintToStringParamName());

// The probes are dark, and each pixel of a square lies at a depth of its own. So most pixels match no texel, and must
// still find light.
TEST_P(SharedRayGather, EveryPixelHasLightInTheFirstFrame) {
    constexpr uvec2 size(23, 13);
    TestScene setup(floorOnly(1), coarseBake(2), {.probeBudget = 0});
    orThrow(setup.scene.setSky({rgb(cool)}));
    std::vector<float> depths(size_t{size.x} * size.y);
    for (uint32_t i = 0; i < depths.size(); ++i) {
        depths[i] = 0.02F * static_cast<float>(1 + i % size.x % step() + i / size.x % step() * step());
    }
    const TestImage depth(size, depths);
    const TestImage normal(size, vec4(0, 1, 0, 0));
    const TestImage output(size);
    Resolve resolve = orThrow(Resolve::create(setup.scene, sharingRays(size, step())));
    const ResolveFrame frame{cameraAbove(10, 0.1), {size.x, size.y}, depth.view(), normal.view(), output.view()};
    vulkan().frame([&](VkCommandBuffer commands) {
        setup.lighting.record(commands, setup.focus);
        orThrow(resolve.record(commands, setup.prt(), frame));
    });
    // Such depths give steep faces, which see only a part of the sky.
    for (const vec3& pixel : output.colors()) {
        ASSERT_THAT(pixel,
                    testing::AllOf(testing::Ne(vec3(0)), rgbAtMost(1.01F * pi * cool), rgbNear(pixel.g * cool, 0.01F)));
    }
}

// A black shelf over one half of a black floor, under a uniform sky. Its underside glows. From above, its edge divides
// two surfaces with the same normal and very different light.
class Shelf {
public:
    // The denoiser resolves texels, so each step gets the same number of those.
    static uvec2 sizeFor(uint32_t step) { return step * uvec2(33, 24) + 1U; }

    static Model model() {
        Model model = floorOnly(4, {.albedo = grey(0)});
        assets::addObject(model, "underside", quad({0, height, -halfLength}, {width, 0, 0}, {0, 0, 2 * halfLength}),
                          {.albedo = grey(0), .emission = rgb(emission)});
        assets::addObject(model, "top", quad({0, top, -halfLength}, {0, 0, 2 * halfLength}, {width, 0, 0}),
                          {.albedo = grey(0)});
        return model;
    }

    // Looks straight down. The camera is rolled, so that the edge cuts the squares of pixels in every way.
    static ViewParams viewFrom(const dvec3& eye) {
        return {{.eye = eye, .target = {eye.x, 0, eye.z}, .up = {0.5, 0, -1}, .fovDegrees = 20}, Aov::Irradiance};
    }

    // Pixels of an image, and the exact irradiance at each.
    struct Region {
        std::vector<vec3> light, exact;
    };

    // Sorts an image's pixels by what they show.
    Shelf(const std::vector<vec3>& image, const assets::Viewpoint& view, uint32_t step) {
        const uvec2 size = sizeFor(step);
        const dvec3 up = glm::normalize(view.up);
        const dvec3 right = glm::cross(up, dvec3(0, 1, 0));
        const double pixelSlope = 2 * std::tan(glm::radians(view.fovDegrees / 2)) / size.y;
        for (uint32_t i = 0; i < image.size(); ++i) {
            const glm::dvec2 slope =
                (glm::dvec2(uvec2(i % size.x, i / size.x)) + 0.5 - glm::dvec2(size) / 2.0) * pixelSlope;
            const dvec3 direction = slope.x * right - slope.y * up - dvec3(0, 1, 0);
            const double pixelsFromEdge = (view.eye.x / (view.eye.y - top) + direction.x) / pixelSlope;
            if (pixelsFromEdge > 0.05) {
                add(onTop, image[i], pi * cool);
            } else if (pixelsFromEdge < -0.05) {
                const vec3 exact = floorIrradiance(view.eye + view.eye.y * direction);
                add(onFloor, image[i], exact);
                if (-pixelsFromEdge < step) {
                    add(besideEdge, image[i], exact);
                }
            }
        }
    }

    Region onTop, onFloor;
    Region besideEdge; // The floor's pixels within a texel of the edge.

private:
    static constexpr float height = 1;
    static constexpr float top = height + 1e-4F;
    static constexpr float width = 4;
    static constexpr float halfLength = 4;
    static constexpr vec3 emission{12, 8, 4};

    // The shelf takes the place of the sky over a projected solid angle F: E = L_sky (pi - F) + L_shelf F.
    static vec3 floorIrradiance(const dvec3& p) {
        const auto covered =
            static_cast<float>(rectangleIrradiance({-p.x, -halfLength - p.z}, {width - p.x, halfLength - p.z}, height));
        return cool * (pi - covered) + emission * covered;
    }

    static void add(Region& region, const vec3& light, const vec3& exact) {
        region.light.push_back(light);
        region.exact.push_back(exact);
    }
};

// The probes are dark here, so all of the light must come from the gather's rays.
TEST_P(SharedRayGather, EachSideOfAnEdgeGetsItsOwnLight) {
    TestScene setup(Shelf::model(), coarseBake(4), {.probeBudget = 0});
    orThrow(setup.scene.setSky({rgb(cool)}));
    const ViewParams view = Shelf::viewFrom({0, 4, 0});
    const Shelf shelf(cameraOn(setup, Shelf::sizeFor(step())).run(view, 192), view.viewpoint, step());
    EXPECT_THAT(shelf.onTop.light, allNear(pi * cool, 0.03F));
    EXPECT_THAT(relativeError(shelf.onFloor.light, shelf.onFloor.exact), rgbAtMost(0.1F));
    EXPECT_THAT(meanOf(shelf.onFloor.light), rgbNear(meanOf(shelf.onFloor.exact), 0.06F));
    EXPECT_THAT(relativeError(shelf.besideEdge.light, shelf.besideEdge.exact), rgbAtMost(0.2F));
}

// As the camera moves, parallax uncovers floor that was behind the shelf. The top's history must not follow onto it.
TEST_P(SharedRayGather, AnEdgeStaysSharpUnderAMovingCamera) {
    TestScene setup = coarseScene(Shelf::model(), Gi::Ddgi, 1);
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.run(16);
    TestCamera camera = cameraOn(setup, Shelf::sizeFor(step()));
    ViewParams view;
    for (int frame = 0; frame <= 60; ++frame) {
        view = Shelf::viewFrom(glm::mix(dvec3(0.5, 4.5, -0.3), dvec3(-0.2, 4, 0), frame / 60.0));
        camera.advance(view);
    }
    const Shelf shelf(camera.pixels(), view.viewpoint, step());
    EXPECT_THAT(shelf.onTop.light, allNear(pi * cool, 0.01F));
    EXPECT_THAT(relativeError(shelf.onFloor.light, shelf.onFloor.exact), rgbAtMost(0.12F));
    EXPECT_THAT(relativeError(shelf.besideEdge.light, shelf.besideEdge.exact), rgbAtMost(0.2F));
}

// The Cornell box has creases, silhouettes and colour bleeding.
TEST(HalfResolutionGather, BeatsTheProbesWhenStillAndKeepsUpWithThemInMotion) {
    constexpr uvec2 size(99, 97);
    const Model cornell = assets::loadModel("cornell");
    const ViewParams front{cornell.cameras[0].viewpoint, Aov::Indirect};
    const std::vector<vec3> reference =
        pixelsOf(TestScene(cornell, Gi::Reference).render(front, size, 256, {.taa = false}));
    TestScene setup(cornell, coarseBake(0.4F));
    ASSERT_TRUE(setup.settle(400));
    const vec3 probesError = relativeError(
        pixelsOf(setup.render(front, size, 1, {.taa = false, .resolve = {.occlusion = false}})), reference);

    TestCamera camera(setup, size, {.taa = false, .resolve = sharingRays(size, 2)});
    ViewParams view = front;
    for (int framesLeft = 40; framesLeft-- > 0;) {
        view.viewpoint.eye = front.viewpoint.eye + dvec3(0.015, 0.005, 0.04) * static_cast<double>(framesLeft);
        camera.advance(view);
    }
    const vec3 movingError = relativeError(camera.pixels(), reference);
    const std::vector<vec3> still = camera.run(front, 128);
    EXPECT_THAT(movingError, rgbAtMost(1.05F * probesError));
    EXPECT_THAT(relativeError(still, reference), rgbAtMost(0.75F * probesError));
    EXPECT_THAT(meanOf(still), rgbNear(meanOf(reference), 0.07F));
}

} // namespace
} // namespace aglow::tests
