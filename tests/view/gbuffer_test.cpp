// G-buffers as engines have them: packed, in a corner of larger images, of changing size, and drawn from other meshes
// than the scene holds.
#include "support/images.h"

#include <aglow/quality.h>

namespace aglow::tests {
namespace {

constexpr uvec2 size(24, 16);
constexpr double eyeHeight = 1;

// All three techniques, over a level floor that is seen from straight above.
class View {
public:
    explicit View(TestScene& setup, const ResolveOptions& options = {.gather = true})
        : resolve(orThrow(Resolve::create(setup.scene, options))),
          reflections(orThrow(Reflections::create(setup.scene))), shadows(orThrow(Shadows::create(setup.scene))),
          setup_(setup) {}

    struct Pictures {
        std::vector<vec3> irradiance, reflections, sun;
    };

    // Outside the picture the inputs hold nonsense, and the outputs must stay as they are.
    Pictures draw(uint32_t frames) {
        const uvec2 corner(gBuffer.offset.x, gBuffer.offset.y);
        const uvec2 whole = extent + 2U * corner;
        const auto isInside = [&](size_t i) {
            return glm::all(glm::lessThan(uvec2(i % whole.x, i / whole.x) - corner, extent));
        };
        const auto framed = [&]<typename T>(T inside, T outside) {
            std::vector<T> values(size_t{whole.x} * whole.y);
            std::ranges::generate(values, [&, i = size_t{0}]() mutable { return isInside(i++) ? inside : outside; });
            return values;
        };
        const TestImage depth(whole, framed(static_cast<float>((eyeHeight - drawnHeight) / (2 * eyeHeight)), 0.9F));
        const TestImage normals(whole, framed(vec4(storedNormal, 0.4F), vec4(1, 0, 0, 1)));
        const std::array outputs{TestImage(whole, vec4(7)), TestImage(whole, vec4(7)), TestImage(whole, vec4(7))};
        const Camera camera = cameraAbove(eyeHeight, 1);
        const VkExtent2D pixels{extent.x, extent.y};
        ResolveFrame diffuse{camera, pixels, depth.view(), normals.view(), outputs[0].view()};
        ReflectionFrame glossy{camera, pixels, depth.view(), normals.view(), {normals.view(), 3}, outputs[1].view()};
        ShadowFrame sun{camera, pixels, depth.view(), normals.view(), outputs[2].view()};
        diffuse.gBuffer = glossy.gBuffer = sun.gBuffer = gBuffer;
        for (uint32_t frame = 0; frame < frames; ++frame) {
            vulkan().frame([&](VkCommandBuffer commands) {
                setup_.lighting.record(commands, dvec3(0, 1, 0));
                orThrow(resolve.record(commands, *setup_.lighting.probes(), diffuse));
                orThrow(reflections.record(commands, *setup_.lighting.probes(), glossy));
                orThrow(shadows.record(commands, sun));
            });
        }
        const auto pictureIn = [&](const TestImage& output) {
            std::vector<vec3> picture;
            size_t overwritten = 0;
            for (size_t i = 0; const vec3& color : output.colors()) {
                if (isInside(i++)) {
                    picture.push_back(color);
                } else if (color != vec3(7)) {
                    ++overwritten;
                }
            }
            EXPECT_EQ(overwritten, 0U);
            return picture;
        };
        return {pictureIn(outputs[0]), pictureIn(outputs[1]), pictureIn(outputs[2])};
    }

    Resolve resolve;
    Reflections reflections;
    Shadows shadows;
    GBuffer gBuffer{};
    uvec2 extent = size;
    double drawnHeight = 0;
    vec3 storedNormal{0, 1, 0};

private:
    TestScene& setup_;
};

Model furnaceAroundOrigin() {
    return coloredFurnace(glm::translate(dmat4(1), dvec3(-2, 0, -2.5)));
}

// The floor is a slab, beside a glowing wall and under the sun and the sky.
class GBuffers : public testing::Test {
protected:
    static Model yard() {
        Model model;
        assets::addObject(model, "floor", box({-3, -0.3F, -3}, {3, 0, 3}), {.albedo = rgb(wallAlbedo)});
        assets::addObject(model, "wall", box({1.5F, 0, -3}, {2, 3, 3}), {.albedo = {}, .emission = rgb(warm, 4)});
        return model;
    }

    GBuffers() {
        orThrow(setup.scene.setSky({rgb(cool)}));
        orThrow(setup.scene.setSun({.toSun = {-0.6F, 0.8F, 0}, .irradiance = rgb(warm)}));
        setup.run(20);
    }

    static void expectAlike(const View::Pictures& pictures, const View::Pictures& expected, float tolerance) {
        EXPECT_THAT(relativeError(pictures.irradiance, expected.irradiance), rgbAtMost(tolerance));
        EXPECT_THAT(relativeError(pictures.reflections, expected.reflections), rgbAtMost(tolerance));
        EXPECT_THAT(pictures.sun, allNear(1, 0.001F));
    }

    TestScene setup{yard(), Gi::Ddgi, coarseDdgi(1)};
};

TEST_F(GBuffers, EveryEncodingOfNormalsAndAnyOffsetGiveTheSameLight) {
    const vec3 tilted = glm::normalize(vec3(0.3F, 1, -0.2F));
    const auto drawn = [&](const GBuffer& gBuffer, const vec3& storedNormal) {
        View view(setup);
        view.gBuffer = gBuffer;
        view.storedNormal = storedNormal;
        return view.draw(2);
    };
    const auto octahedral = [](const vec3& normal) {
        const vec2 p = vec2(normal) / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
        return vec3(normal.z >= 0 ? p : (1.0F - glm::abs(vec2(p.y, p.x))) * glm::sign(p), 0);
    };
    ASSERT_TRUE(setup.settle(600));
    const View::Pictures expected = drawn({}, tilted);
    EXPECT_THAT(relativeError(drawn({}, {0, 1, 0}).irradiance, expected.irradiance), rgbAtLeast(0.02F));

    const vec3 inView(tilted.x, -tilted.z, tilted.y);
    expectAlike(drawn({.offset = {13, 5}}, tilted), expected, 0.005F);
    expectAlike(drawn({.normalEncoding = NormalEncoding::Unsigned}, tilted * 0.5F + 0.5F), expected, 0.005F);
    expectAlike(drawn({.normalEncoding = NormalEncoding::Octahedral}, octahedral(tilted)), expected, 0.005F);
    expectAlike(drawn({.normalsAreInViewSpace = true}, inView), expected, 0.005F);
    expectAlike(drawn({{2, 9}, NormalEncoding::UnsignedOctahedral, true}, octahedral(inView) * 0.5F + 0.5F), expected,
                0.005F);
}

TEST_F(GBuffers, ASurfaceThatIsDrawnInsideTheScenesIsLitAsThatIs) {
    const auto drawnAt = [&](double height, std::optional<float> slack) {
        View view(setup);
        view.drawnHeight = height;
        view.gBuffer.slack = slack;
        return view.draw(8);
    };
    const View::Pictures expected = drawnAt(0, 0.0F);
    for (const double height : {0.0, -0.01, -0.03, 0.01}) {
        SCOPED_TRACE(height);
        expectAlike(drawnAt(height, {}), expected, 0.03F);
    }
    expectAlike(drawnAt(-0.2, 0.25F), expected, 0.03F);
    EXPECT_THAT(drawnAt(-0.01, 0.0F).sun, allBelow(0)) << "without slack the pixel is buried";
}

TEST(SealedGBuffers, NoSlackLetsLightThroughAThinWall) {
    Model model; // The camera is just under the ceiling, and the picture's edges touch the walls.
    assets::addObject(model, "inside", room({-0.5F, 0, -0.5F}, {0.5F, 1.01F, 0.5F}), {.albedo = rgb(brightAlbedo)});
    assets::addObject(model, "outside", box(vec3(-0.51F, -0.003F, -0.51F), {0.51F, 1.02F, 0.51F}), {});
    TestScene setup(model, Gi::Ddgi, coarseDdgi(0.4F));
    orThrow(setup.scene.setSky({rgb(cool)}));
    orThrow(setup.scene.setSun({.toSun = {-0.6F, 0.8F, 0}, .irradiance = rgb(warm)}));
    for (const std::optional<float> slack : {std::optional<float>(), {0.25F}, {5}}) {
        View view(setup);
        view.drawnHeight = slack ? -0.2 : -0.005;
        view.gBuffer.slack = slack;
        const View::Pictures pictures = view.draw(8);
        EXPECT_THAT(pictures.irradiance, allBelow(0.002F * pi * cool));
        EXPECT_THAT(pictures.reflections, allBelow(0.002F * cool));
        EXPECT_THAT(pictures.sun, allBelow(0));
    }
}

TEST(SteadyGBuffers, AResizeOrAChangeOfQualityCostsNoLight) {
    TestScene setup(furnaceAroundOrigin(), Gi::Ddgi, coarseDdgi(1));
    View view(setup);
    view.draw(30);
    const auto expectLit = [&] {
        for (int frame = 0; frame < 3; ++frame) {
            const View::Pictures pictures = view.draw(1);
            ASSERT_THAT(pictures.irradiance, allNear(furnaceIrradiance(), 0.1F)) << frame;
            ASSERT_THAT(pictures.reflections, allNear(furnaceIrradiance() / pi, 0.1F)) << frame;
        }
    };
    for (const uvec2 extent : {uvec2(40, 30), uvec2(17, 9), size}) {
        view.extent = extent;
        expectLit();
    }
    for (const Quality quality : {Quality::High, Quality::Low, Quality::Medium}) {
        SCOPED_TRACE(static_cast<int>(quality));
        orThrow(view.resolve.setOptions(optionsFor(quality).resolve));
        orThrow(view.reflections.setOptions(optionsFor(quality).reflections));
        orThrow(view.shadows.setOptions({.taps = 1 + static_cast<uint32_t>(quality)}));
        expectLit();
    }
}

} // namespace
} // namespace aglow::tests
