// Reflections, through the renderer and as a host records them, against closed forms and the path tracer.
#include "support/images.h"
#include "support/support.h"

namespace aglow::tests {
namespace {

constexpr uvec2 size(32);
constexpr Material whiteMirror{.albedo = {1, 1, 1}, .metallic = 1, .roughness = 0};
const renderer::ViewParams downAtTheFloor{{.eye = {0, 2, 2}, .target = dvec3(0), .fovDegrees = 30}};
const Material glowing{.albedo = {}, .emission = rgb(warm), .doubleSided = true};

// A floor that shows a wall at z = -2, which is itself out of view. A glowing box and a glowing panel lie below the
// floor until a test moves them. So all scenes here are alike to lavapipe, and share their compiled shaders.
Model floorAndHiddenWall(const Material& floor, const Material& wall) {
    Model model = floorOnly(4, floor);
    assets::addObject(model, "wall", quad({-4, 0.7F, -2}, {8, 0, 0}, {0, 4, 0}), wall);
    for (const ModelMesh& mesh : {box(vec3(-0.2F), vec3(0.2F)), quad({-0.6F, -0.6F, 0}, {1.2F, 0, 0}, {0, 1.2F, 0})}) {
        assets::addObject(model, "mover", mesh, glowing, glm::translate(dmat4(1), {0, -1, 0}));
        model.instances.back().dynamic = true;
    }
    return model;
}

vec3 pixelAt(const std::vector<vec3>& pixels, uint32_t x, uint32_t y) {
    return pixels.at(y * size.x + x);
}

TEST(Reflections, AWhiteSurfaceVanishesUnderAnEvenSky) {
    Model model = floorAndHiddenWall({}, {.alpha = 0, .alphaCutoff = 1});
    for (const Gi gi : {Gi::Reference, Gi::Ddgi}) {
        TestScene setup = coarseScene(model, gi, 4);
        orThrow(setup.scene.setSky({rgb(cool)}));
        setup.run(8);
        for (const auto& [metallic, roughness] : {std::pair(1.0F, 0.0F), {1, 0.4F}, {1, 1}, {0, 0.2F}, {0, 1}}) {
            orThrow(setup.scene.setMaterial(
                setup.handles.materials[0],
                {.albedo = grey(1), .metallic = metallic, .roughness = roughness, .specular = 1}));
            const renderer::ViewParams grazing{{.eye = {0, 0.5, 2}, .target = dvec3(0), .fovDegrees = 8}};
            EXPECT_THAT(meanOf(pixelsOf(setup.render(grazing, size, 8, {.resolve = {.gather = true}}))),
                        rgbNear(cool, 0.02F))
                << metallic << ' ' << roughness;
        }
    }
}

TEST(Reflections, AMirrorIsSharpAndShowsWhatIsOffScreenLitShadowedAndInItsPlace) {
    Model model = floorAndHiddenWall(whiteMirror, {.albedo = rgb(wallAlbedo)});
    assets::addObject(model, "blind", quad({0, 0.1F, 3}, {4, 0, 0}, {0, 5, 0}), {.albedo = {}});
    TestScene setup = coarseScene(model, Gi::Ddgi, 4);
    orThrow(setup.scene.setSun({.toSun = {0, 0, 1}, .irradiance = rgb(cool), .diameterRadians = 0, .bounce = 0}));
    TestCamera camera(setup, size, {.taa = false});
    const std::vector<vec3> still = camera.run(downAtTheFloor, 2);
    EXPECT_THAT(pixelAt(still, 15, 16), rgbNear(wallAlbedo * cool / pi, 0.01F));
    EXPECT_THAT(pixelAt(still, 16, 16), rgbAtMost(1e-4F));

    orThrow(setup.scene.setTransform(setup.handles.instances[2], {.origin = {0, 1.5, -1.5}}));
    EXPECT_THAT(pixelAt(camera.run(downAtTheFloor, 1), 16, 16), rgbNear(warm, 0.01F));
    orThrow(setup.scene.setTransform(setup.handles.instances[2], {.origin = {0, -1, 0}}));
    EXPECT_THAT(pixelAt(camera.run(downAtTheFloor, 1), 16, 16), rgbAtMost(0.02F * warm));
}

// Both eyes lie on one line of sight. The far one is next to the wall's point that the floor shows.
TEST(Reflections, AMirrorShowsAWallAlikeHoweverNearTheEyeIsToIt) {
    TestScene setup = coarseScene(floorAndHiddenWall(whiteMirror, {.albedo = rgb(wallAlbedo)}), Gi::Ddgi, 4);
    orThrow(setup.scene.setSun({.toSun = {0, 1, 0}, .irradiance = rgb(cool), .diameterRadians = 0}));
    setup.run(32);
    const auto seenFrom = [&](double height) {
        const dvec3 target(0, 0, -1.5);
        const renderer::ViewParams view{
            {.eye = target + height * dvec3(0, 1, 0.125), .target = target, .fovDegrees = 1}};
        return meanOf(pixelsOf(setup.render(view, size, 2, {.taa = false})));
    };
    const vec3 wall = seenFrom(0.5);
    EXPECT_THAT(wall, rgbAtLeast(0.02F * wallAlbedo * cool));
    EXPECT_THAT(seenFrom(4), rgbNear(wall, 0.05F));
}

TEST(Reflections, AMirrorInAMirrorShowsWhatThatOneDoes) {
    const vec3 gold(1, 0.8F, 0.3F);
    Model model = floorAndHiddenWall(whiteMirror, {.albedo = rgb(gold), .metallic = 1, .roughness = 0});
    model.instances[3].worldFromMesh = glm::rotate(glm::translate(dmat4(1), {0, 4, 0}), pi / 2.0, {1, 0, 0});
    TestScene setup = coarseScene(model, Gi::Ddgi, 4);
    EXPECT_THAT(pixelAt(pixelsOf(setup.render(downAtTheFloor, size, 2, {.taa = false})), 16, 16),
                rgbNear(gold * warm, 0.01F));

    // Past the last bounce it is a blur, and not black.
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.run(16);
    EXPECT_THAT(
        pixelAt(pixelsOf(setup.render(downAtTheFloor, size, 2, {.taa = false, .reflections = {.bounces = 1}})), 4, 16),
        rgbAtLeast(0.3F * gold * cool));
}

TEST(Reflections, AGlossyFloorMatchesThePathTracerStillAndMoving) {
    Model model = floorAndHiddenWall({.albedo = rgb(brightAlbedo), .metallic = 1, .roughness = 0.25F}, {.albedo = {}});
    model.instances[3].worldFromMesh = glm::translate(dmat4(1), {0, 2, -1.9});
    TestScene reference(model, Gi::Reference);
    const std::vector<vec3> truth = pixelsOf(reference.render(downAtTheFloor, size, 256));
    TestScene setup = coarseScene(model, Gi::Ddgi, 4);
    TestCamera camera(setup, size, {.taa = false});
    const std::vector<vec3> still = camera.run(downAtTheFloor, 32);
    EXPECT_THAT(relativeError(still, truth), rgbAtMost(0.06F));
    EXPECT_THAT(relativeError(camera.run(downAtTheFloor, 1), still), rgbAtMost(0.01F)) << "it must be steady";

    // A history that followed the floor would leave the panel's image far behind.
    for (int frame = 16; frame >= 0; --frame) {
        renderer::ViewParams stepped = downAtTheFloor;
        stepped.viewpoint.eye.x = stepped.viewpoint.target.x = 0.05 * frame;
        camera.advance(stepped, frame == 16 ? 8 : 1);
    }
    EXPECT_THAT(relativeError(camera.pixels(), truth), rgbAtMost(0.12F));
}

// The wall lies low, where the Fresnel term is far above its mean over the lobe.
TEST(Reflections, ANonMetalAtAGrazingAngleMatchesThePathTracer) {
    const Model model = floorAndHiddenWall({.albedo = {}, .roughness = 0.5F, .specular = 1}, glowing);
    const renderer::ViewParams grazing{{.eye = {0, 0.25, 5.5}, .target = {0, 0, 3.5}, .fovDegrees = 1}};
    const vec3 truth = meanOf(pixelsOf(TestScene(model, Gi::Reference).render(grazing, size, 64)));
    EXPECT_THAT(truth, rgbAtLeast(0.02F * warm));
    EXPECT_THAT(meanOf(pixelsOf(coarseScene(model, Gi::Ddgi, 4).render(grazing, size, 8, {.taa = false}))),
                rgbNear(truth, 0.04F));
}

// Half of the sky is bright, over a black floor. A normal that leans toward it by an angle gets cos + sin times the
// light, and one that leans away 1 - sin. The probes' maps are coarse, and give about two thirds of that difference.
TEST(Reflections, IndirectLightShowsANormalMapsRelief) {
    TestScene setup = coarseScene(floorAndHiddenWall({.albedo = {}}, {.alpha = 0, .alphaCutoff = 1}), Gi::Ddgi, 4);
    std::vector<float> sky(size_t{64} * 3);
    std::fill_n(sky.begin(), 32 * 3, 1.0F);
    orThrow(setup.scene.setSky({rgb(cool)}));
    orThrow(setup.scene.setSkyImage({64, 1, sky}));
    setup.run(24);
    Resolve resolve = orThrow(Resolve::create(setup.scene, {.occlusion = false}));
    const auto litWith = [&](const vec3& normal) {
        const TestImage depth(uvec2(4), std::vector(16, 0.5F));
        const TestImage mapped(uvec2(4), vec4(normal, 0));
        const TestImage output(uvec2(4));
        vulkan().frame([&](VkCommandBuffer commands) {
            setup.lighting.record(commands, setup.focus);
            orThrow(resolve.record(commands, *setup.lighting.probes(),
                                   {.camera = cameraAbove(1, 1),
                                    .size = {4, 4},
                                    .depth = depth.view(),
                                    .output = output.view(),
                                    .mappedNormal = mapped.view()}));
        });
        return meanOf(output.colors());
    };
    const vec3 flat = litWith({0, 1, 0});
    EXPECT_THAT(litWith({-0.28F, 0.96F, 0}), rgbNear(1.24F * flat, 0.08F));
    EXPECT_THAT(litWith({0.28F, 0.96F, 0}), rgbNear(0.72F * flat, 0.12F));
}

TEST(Reflections, AHostGetsRadianceWithoutAResolveAndErrorsThatNameTheirCause) {
    TestScene setup = coarseScene(floorAndHiddenWall({}, {.alpha = 0, .alphaCutoff = 1}), Gi::Prt, 4);
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.run(8);
    Reflections reflections = orThrow(Reflections::create(setup.scene));
    const TestImage depth(uvec2(8), std::vector(64, 0.5F));
    const TestImage roughness(uvec2(8), vec4(0, 0.4F, 1, 0));
    const TestImage output(uvec2(8));
    ReflectionFrame frame{
        .camera = cameraAbove(1, 0.1), .size = {8, 8}, .depth = depth.view(), .output = output.view(), .exposure = 2};
    const auto record = [&] {
        Status status;
        vulkan().frame([&](VkCommandBuffer commands) {
            setup.lighting.record(commands, setup.focus);
            status = reflections.record(commands, *setup.lighting.probes(), frame);
        });
        return status;
    };
    EXPECT_TRUE(failsWith(record(), ErrorCode::InvalidArgument, "roughness image"));
    for (uint32_t channel = 0; channel < 3; ++channel) { // A mirror, a glossy surface and a rough one.
        frame.roughness = {roughness.view(), channel};
        orThrow(record());
        EXPECT_THAT(meanOf(output.colors()), rgbNear(2.0F * cool, 0.04F)) << channel;
    }
    frame.roughness.channel = 4;
    EXPECT_TRUE(failsWith(record(), ErrorCode::InvalidArgument, "channel"));
    EXPECT_TRUE(failsWith(Reflections::create(setup.scene, {.bounces = 0}), ErrorCode::InvalidArgument, "bounces"));
    EXPECT_TRUE(
        failsWith(Reflections::create(setup.scene, {.maxRoughness = 2}), ErrorCode::InvalidArgument, "maxRoughness"));
}

} // namespace
} // namespace aglow::tests
