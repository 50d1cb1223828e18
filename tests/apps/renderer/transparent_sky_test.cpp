// Alpha, from the camera's rays to the files.
#include "support/support.h"

#include "assets/files.h"
#include "common/image_output.h"

#include <ImfRgbaFile.h>

namespace aglow::tests {
namespace {

// A glowing half plane in front of a bright sky. Its edge lies 0.3 pixels into column 24, and a pixel is 1/12 wide.
class TransparentSky : public testing::Test {
protected:
    static constexpr uvec2 size{48, 24};

    void build(Gi gi, const renderer::RendererOptions& options = {}, const Material& material = glowing()) {
        Model model;
        assets::addObject(model, "plane", quad({-9, -9, 0}, {9 + 0.3F / 12, 0, 0}, {0, 18, 0}), material);
        camera.reset();
        setup.emplace(model, gi);
        orThrow(setup->scene.setSky({.radiance = rgb(cool, 10)}));
        camera.emplace(setup->lighting, size, options);
    }

    static Material glowing() { return {.albedo = grey(0), .emission = rgb(warm, 0.25F)}; }

    void run(uint32_t frames) {
        for (uint32_t frame = 0; frame < frames; ++frame) {
            vulkan().frame([&](VkCommandBuffer commands) {
                setup->lighting.record(commands, eye);
                camera->record(commands, {.viewpoint = {.eye = eye, .target = eye - dvec3(0, 0, 1), .fovDegrees = 90},
                                          .exposureStops = 0,
                                          .look = look});
            });
        }
    }

    std::vector<vec4> exr() {
        app::writeImage(scratch.path("a.exr"), vulkan(), *camera);
        Imf::RgbaInputFile file(scratch.path("a.exr").c_str());
        std::vector<Imf::Rgba> halves(size_t{size.x} * size.y);
        file.setFrameBuffer(halves.data(), 1, size.x);
        file.readPixels(0, size.y - 1);
        std::vector<vec4> pixels(halves.size());
        std::ranges::transform(halves, pixels.begin(), [](Imf::Rgba p) { return vec4(+p.r, +p.g, +p.b, +p.a); });
        return pixels;
    }

    vec4 png(size_t column) {
        app::writeImage(scratch.path("a.png"), vulkan(), *camera);
        const std::vector<uint8_t> bytes = assets::decodeImage(assets::readFile(scratch.path("a.png"))).pixels;
        return {bytes[4 * column], bytes[4 * column + 1], bytes[4 * column + 2], bytes[4 * column + 3]};
    }

    void expectPremultiplied() {
        for (const vec4& pixel : exr()) {
            ASSERT_THAT(pixel, rgbWithin(0.25F * warm * pixel.a, 2e-3F));
        }
    }

    Scratch scratch;
    dvec3 eye{0, 0, 1};
    renderer::Look look{.hasTransparentSky = true};
    std::optional<TestScene> setup;
    std::optional<renderer::Renderer> camera;
};

TEST_F(TransparentSky, EdgesGetTheirCoverageAndNoFringe) {
    for (const Gi gi : {Gi::None, Gi::Reference}) {
        build(gi);
        look.hasTransparentSky = false;
        run(2);
        EXPECT_EQ(png(30).a, 255);
        look.hasTransparentSky = true;
        run(32);
        EXPECT_EQ(exr()[23].a, 1);
        EXPECT_NEAR(exr()[24].a, 0.3F, 0.04F);
        EXPECT_EQ(exr()[25], vec4(0));
        expectPremultiplied();

        EXPECT_EQ(png(23).a, 255);
        EXPECT_NEAR(png(24).a, 0.3F * 255, 10);
        EXPECT_THAT(png(24), rgbWithin(png(23), 1));
        EXPECT_EQ(png(25), vec4(0));
    }
}

TEST_F(TransparentSky, AlphaFollowsTheColourThroughMotionAndResizing) {
    build(Gi::None);
    run(8);
    for (int step = 0; step < 6; ++step) {
        eye.x += 0.11;
        run(1);
    }
    expectPremultiplied();
    EXPECT_NEAR(size.x * meanOf(camera->downloadAlpha(vulkan()).pixels), 24.3 - 0.66 * 12, 0.5);
    for (const uvec2 newSize : {uvec2(30, 16), size}) {
        camera->resize(newSize);
        run(1);
    }
    expectPremultiplied();
}

TEST_F(TransparentSky, WorksWithoutTaa) {
    build(Gi::None, {.taa = false});
    run(2);
    EXPECT_EQ(png(23).a, 255);
    EXPECT_EQ(png(24), vec4(0));
}

TEST_F(TransparentSky, ABlendedSurfaceHasItsOwnAlpha) {
    Material material = glowing();
    material.alpha = 0.4F;
    material.blendsAlpha = true;
    build(Gi::None, {}, material);
    run(2);
    EXPECT_NEAR(exr()[10].a, 0.4F, 0.005F);
    expectPremultiplied();
}

TEST_F(TransparentSky, AGlowFadesOutOverIt) {
    build(Gi::None);
    look.bloom = 0.5F;
    run(1);
    EXPECT_GT(png(26).a, png(32).a + 5);
    EXPECT_GT(png(26).r, png(26).b + 50);
    EXPECT_EQ(exr()[26], vec4(0));
}

TEST_F(TransparentSky, APfmIsRefused) {
    const std::string path = scratch.path("a.pfm");
    const auto saysWhy = testing::ThrowsMessage<std::exception>(testing::HasSubstr("no alpha"));
    EXPECT_THAT([&] { app::requireImagePath(path, look); }, saysWhy);
    build(Gi::None);
    run(1);
    EXPECT_THAT([&] { app::writeImage(path, vulkan(), *camera); }, saysWhy);
    EXPECT_FALSE(std::filesystem::exists(path));
}

} // namespace
} // namespace aglow::tests
