// The light model, through the renderer and its path tracer, against closed forms.
#include "support/support.h"

#include "base/access.h"

namespace aglow::tests {
namespace {

using renderer::Aov;

Model ground() {
    return floorOnly(150);
}

// One narrow pixel, looking straight down at (x, z).
vec3 seenAt(TestScene& setup, float x, float z, Aov aov) {
    return pixelsOf(setup.render({{.eye = {x, 0.5, z}, .target = {x, 0, z}, .fovDegrees = 0.01}, aov}, {1, 1}, 1))[0];
}

// The indirect irradiance at a point, from 32 paths for each copy of it.
vec3 meanAt(TestScene& setup, const Point& point, size_t copies = 1024) {
    setup.measureAt(std::vector(copies, point));
    return meanOf(setup.run(32));
}

// The radiance that a surface of `wallAlbedo` reflects: L = albedo E / pi.
vec3 reflected(const vec3& irradiance) {
    return wallAlbedo * irradiance / pi;
}

TEST(Reference, FurnacesKeepTheirEnergy) {
    for (const vec3& albedo : {vec3(0), wallAlbedo, brightAlbedo, vec3(0.8F, 0, 0.5F)}) {
        TestScene setup(coloredFurnace(dmat4(1), albedo), Gi::Reference);
        EXPECT_THAT(meanAt(setup, {{1, 0, 1}}), rgbNear(furnaceIrradiance(albedo), 0.01F));
    }
}

TEST(Reference, ALampsBouncesFollowItsMultiplier) {
    TestScene setup(lampInSphere(true), Gi::Reference);
    EXPECT_THAT(meanAt(setup, {{0, -1.99, 0}}), rgbNear(sphereIrradiance(), 0.016F));
    orThrow(setup.scene.setLight(setup.handles.lights[0], {.intensity = rgb(cool, 10), .bounce = 3}));
    EXPECT_THAT(meanAt(setup, {{0, -1.99, 0}}), rgbNear(3.0F * sphereIrradiance(10.0F * cool), 0.016F));
    EXPECT_THAT(seenAt(setup, 0, 0, Aov::Direct),
                rgbNear(reflected(2.5F * cool), 0.012F)); // E = I / r^2, unmultiplied.
    orThrow(setup.scene.removeLight(setup.handles.lights[0]));
    EXPECT_EQ(meanAt(setup, {{0, -1.99, 0}}), vec3(0));
}

TEST(Reference, AnEmitterShinesFromItsFrontOrFromBothSides) {
    Material material{.albedo = {}, .emission = rgb(warm, 50)};
    Model model;
    assets::addObject(model, "panel", quad({0, 2, 0}, {1, 0, 0}, {0, 0, 1}), material);
    TestScene setup(model, Gi::Reference);
    const vec3 exact = 50 * static_cast<float>(cornerIrradiance(1, 1, 2)) * warm;
    EXPECT_THAT(meanAt(setup, {{0, 0, 0}, {0, 1, 0}}), rgbNear(exact, 0.01F));
    EXPECT_EQ(meanAt(setup, {{0, 4, 0}, {0, -1, 0}}), vec3(0));
    material.doubleSided = true;
    orThrow(setup.scene.setMaterial(setup.handles.materials[0], material));
    EXPECT_THAT(meanAt(setup, {{0, 4, 0}, {0, -1, 0}}), rgbNear(exact, 0.01F));
}

TEST(Reference, ASkyImageIsSampledWhereItIsBrightAndTurnsAboutY) {
    // A patch of 2 x 2 pixels on the horizon at -Z, too bright for a half float.
    constexpr size_t width = 128;
    constexpr size_t height = 64;
    const vec3 patch = 1e6F * warm;
    std::vector<float> pixels(width * height * 3);
    for (const size_t y : {31, 32}) {
        std::ranges::copy(std::array{patch.r, patch.g, patch.b, patch.r, patch.g, patch.b},
                          &pixels[(y * width + 63) * 3]);
    }
    const vec3 multiplier(3, 2, 1);
    TestScene setup({}, Gi::Reference);
    orThrow(setup.scene.setSkyImage({width, height, pixels}));
    orThrow(setup.scene.setSky({rgb(multiplier)}));

    // Facing the patch, E = L times its solid angle. A pixel on the horizon is pi / height radians wide.
    const vec3 exact = multiplier * patch * std::pow(2 * pi / height, 2.0F);
    EXPECT_THAT(meanAt(setup, {dvec3(0), {0, 0, -1}}), rgbNear(exact, 0.05F));
    EXPECT_EQ(meanAt(setup, {dvec3(0), {0, 0, 1}}), vec3(0));
    orThrow(setup.scene.setSky({rgb(multiplier), pi / 2}));
    EXPECT_THAT(meanAt(setup, {dvec3(0), {-1, 0, 0}}), rgbNear(exact, 0.05F));
    orThrow(setup.scene.setSkyImage({}));
    EXPECT_THAT(meanAt(setup, {dvec3(0), {0, 0, 1}}), rgbWithin(pi * multiplier, 1e-3F)); // E = pi L
}

// E = I cos(theta) / d^2, times 1 - (d / range)^4 for a range, and times the square of a ramp in cosines for a cone.
TEST(Reference, PunctualLightsFallOffAsGltfSays) {
    Model model = ground();
    model.lights.push_back({{.intensity = rgb(warm, 4), .position = {0, 2, 0}, .range = 4}});
    TestScene setup(model, Gi::None);
    const vec3 underLamp = reflected(warm);
    const vec3 tolerance = 1e-3F * underLamp;
    EXPECT_THAT(seenAt(setup, 0, 0, Aov::Direct), rgbWithin(underLamp * (1 - std::pow(0.5F, 4.0F)), tolerance));
    EXPECT_EQ(seenAt(setup, 4, 0, Aov::Direct), vec3(0));

    orThrow(setup.scene.setLight(setup.handles.lights[0], {.kind = LightKind::Spot,
                                                           .intensity = rgb(warm, 4),
                                                           .position = {0, 2, 0},
                                                           .innerConeRadians = pi / 6,
                                                           .outerConeRadians = pi / 3}));
    const float cosine = std::cos(pi / 4); // At x = 2, where d^2 has doubled.
    const float ramp = (cosine - std::cos(pi / 3)) / (std::cos(pi / 6) - std::cos(pi / 3));
    EXPECT_THAT(seenAt(setup, 0, 0, Aov::Direct), rgbWithin(underLamp, tolerance));
    EXPECT_THAT(seenAt(setup, 2, 0, Aov::Direct), rgbWithin(underLamp * (cosine / 2 * ramp * ramp), tolerance));
    EXPECT_EQ(seenAt(setup, 4, 0, Aov::Direct), vec3(0));
}

TEST(Reference, TheSunAndDirectionalLightsAddUpAndCastShadows) {
    Model model = ground();
    assets::addObject(model, "roof", quad({100, 1, -5}, {0, 0, 10}, {10, 0, 0}), {});
    model.lights.push_back({{.kind = LightKind::Directional, .intensity = rgb(cool, 3), .direction = {0, -5, 0}}});
    TestScene setup(model, Gi::Reference);
    orThrow(setup.scene.setSun(
        {.toSun = {0, 1, std::numbers::sqrt3_v<float>}, .irradiance = rgb(warm, 10), .diameterRadians = 0}));
    const vec3 onGround = 3.0F * cool + 10 * std::cos(pi / 3) * warm;
    EXPECT_THAT(seenAt(setup, 0, 0, Aov::Direct), rgbWithin(reflected(onGround), 1e-3F));
    EXPECT_EQ(seenAt(setup, 0, 0, Aov::Shadow), vec3(1));
    EXPECT_EQ(seenAt(setup, 105, 0, Aov::Direct), vec3(0));
    EXPECT_EQ(seenAt(setup, 105, 0, Aov::Shadow), vec3(0));
    // Facing the ground. A path picks one of the two lights, whose hues differ, so this takes more paths.
    EXPECT_THAT(meanAt(setup, {{0, 1, 0}, {0, -1, 0}}, 8192), rgbNear(wallAlbedo * onGround, 0.005F));
}

TEST(Reference, AThousandLampsGiveTheSumOfTheirLight) {
    Random random(1);
    Model model = ground();
    vec3 irradiance(0);
    for (int i = 0; i < 1000; ++i) {
        const vec3 position = random.point(10) + vec3(0, 8, 0); // Some are under the ground.
        const vec3 intensity = random.between(0, 2) * (i % 3 == 0 ? cool : warm);
        const float range = i % 2 == 0 ? random.between(1, 20) : 0;
        model.lights.push_back({{.intensity = rgb(intensity), .position = toPosition(position), .range = range}});
        const float distance = glm::length(position);
        const float window = range > 0 ? std::max(0.0F, 1 - std::pow(distance / range, 4.0F)) : 1;
        irradiance += intensity * window * std::max(position.y, 0.0F) / std::pow(distance, 3.0F);
    }
    TestScene setup(model, Gi::Reference);
    const auto image =
        setup.render({{.eye = {0, 1, 0}, .target = dvec3(0), .fovDegrees = 0.01}, Aov::Direct}, {16, 16}, 16);
    EXPECT_THAT(meanOf(pixelsOf(image)), rgbNear(reflected(irradiance), 0.02F));
}

TEST(Reference, APointIsOffsetByTheScaleOfItsOwnSurface) {
    Model model;
    assets::addObject(model, "ground", quad({-5e4F, -1, -5e4F}, {0, 0, 1e5F}, {1e5F, 0, 0}), {.albedo = grey(0)});
    assets::addObject(model, "drawer", room({0, 0, 0}, {1, 0.1F, 1}), {.albedo = grey(0)});
    TestScene setup(model, Gi::Reference);
    orThrow(setup.scene.setSky({rgb(cool)}));
    // Two points in the sealed drawer must stay in it. Two that rounding has left just under its top and just under the
    // ground must be lifted out, to receive pi L.
    setup.measureAt({{{0.5, 0, 0.5}}, {{0.5, 0.05, 0.5}}, {{0.5, 0.099995, 0.5}}, {{900, -1.0001, 0}}});
    const RgbRangeMatcher dark = rgbWithin(0, 0.01F);
    const RgbRangeMatcher lit = rgbWithin(pi * cool, 0.01F);
    EXPECT_THAT(setup.run(16), testing::ElementsAre(dark, dark, lit, lit));
}

// The room comes last, when the list is full, and so only the paths' own rays find its light.
TEST(Reference, AnEmitterThatTheListHasNoRoomForStillShines) {
    Model model;
    ModelMesh ball;
    assets::addSphere(ball, vec3(-9), 1, 64);
    assets::addObject(model, "ball", ball, {.emission = grey(1)});
    const size_t maxNodes = implOf(vulkan().context())->limits.maxStorageBufferRange / sizeof(scene::LightBvhNode);
    model.instances.resize(std::min<size_t>(maxNodes / 2, 1'500'000) / model.triangleCount(), model.instances[0]);
    ModelMesh globe;
    assets::addSphere(globe, vec3(0), 2, 64);
    assets::addObject(model, "room", assets::insideOut(globe), {.albedo = {}, .emission = rgb(warm)});
    TestScene setup(model, Gi::Reference);
    setup.measureAt(std::vector<Point>(64, {{0, 0, 0}}));
    EXPECT_THAT(meanOf(setup.run(8)), rgbNear(pi * warm, 0.03F));
}

TEST(Reference, AlbedoIsFactorTimesTextureTimesVertexColour) {
    Model model;
    ModelMesh floor = quad({0, 0, 0}, {0, 0, 1}, {1, 0, 0}); // u runs along Z.
    floor.colors.assign(4, {1, 0.25F, 1, 1});
    assets::addObject(model, "floor", floor, {.albedo = {1, 1, 0.5F}, .emission = rgb(warm, 2)});
    model.textures.push_back({{2, 1, {255, 255, 255, 255, 188, 188, 188, 255}}});
    model.materials[0].albedoTexture = model.materials[0].emissiveTexture = 0;
    TestScene setup(model, Gi::None);
    const auto expectAlbedo = [&](float z, const vec3& albedo) {
        EXPECT_LT(glm::distance(seenAt(setup, 0.5F, z, Aov::Albedo), albedo), 0.01F) << z;
    };
    expectAlbedo(0.1F, {1, 0.25F, 0.5F});
    expectAlbedo(0.9F, {0.5F, 0.125F, 0.25F});
    EXPECT_THAT(seenAt(setup, 0.5F, 0.9F, Aov::Color), rgbNear(warm, 0.02F)); // sRGB 188 halves the emission.

    // Shifting u by 1 makes the wrap mode visible. The new texture makes the atlas grow, which must keep the old one.
    const std::vector<uint8_t> black(size_t{64} * 64 * 4);
    ASSERT_TRUE(setup.scene.addTexture({64, 64, black}));
    Material material = setup.handles.materialValues[0];
    material.albedoTexture.textureFromUv = {1, 0, 1, 0, 1, 0};
    for (const auto& [wrap, first, last] : {std::tuple(Wrap::Repeat, 1.0F, 0.5F), std::tuple(Wrap::Clamp, 0.5F, 0.5F),
                                            std::tuple(Wrap::Mirror, 0.5F, 1.0F)}) {
        material.albedoTexture.wrapU = wrap;
        orThrow(setup.scene.setMaterial(setup.handles.materials[0], material));
        expectAlbedo(0.1F, first * vec3(1, 0.25F, 0.5F));
        expectAlbedo(0.9F, last * vec3(1, 0.25F, 0.5F));
    }
}

} // namespace
} // namespace aglow::tests
