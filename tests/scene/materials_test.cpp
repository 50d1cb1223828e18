// Materials, as the path tracer and the real-time passes light them, against closed forms and quadrature.
#include "support/support.h"

#include "scene/materials/mips.h"

namespace aglow::tests {
namespace {

using renderer::Aov;
using testing::ElementsAre;

constexpr vec3 stain(0.9F, 0.5F, 0.1F);

// The mean of a narrow view of the origin.
vec3 seenFrom(TestScene& setup, const dvec3& eye, Aov aov, uint32_t frames = 1, uint32_t side = 4) {
    return meanOf(
        pixelsOf(setup.render({{.eye = eye, .target = dvec3(0), .fovDegrees = 0.05}, aov}, uvec2(side), frames)));
}

// D V n.l on a floor, from the textbook forms of both.
double lobeOnFloor(double roughness, const dvec3& toViewer, const dvec3& toLight) {
    const double a2 = std::pow(roughness, 4);
    const double nh = glm::normalize(toViewer + toLight).y;
    const auto lambda = [&](double cosine) { return (std::sqrt(1 + a2 * (1 / (cosine * cosine) - 1)) - 1) / 2; };
    return a2 / (pi * std::pow(nh * nh * (a2 - 1) + 1, 2)) / (1 + lambda(toViewer.y) + lambda(toLight.y)) /
           (4 * toViewer.y);
}

// What a white metal floor reflects of a unit of irradiance from `toLight`: its Fresnel term is 1, and all that single
// scattering loses is given back.
class WhiteMetal {
public:
    WhiteMetal(double roughness, const dvec3& eye) : roughness_(roughness), toViewer_(glm::normalize(eye)) {
        constexpr int steps = 400;
        for (int i = 0; i < steps * steps; ++i) {
            const int ring = i / steps;
            const double cosine = (ring + 0.5) / steps;
            const double turn = 2 * pi * (i % steps + 0.5) / steps;
            const double sine = std::sqrt(1 - cosine * cosine);
            albedo_ += lobeOnFloor(roughness, toViewer_, {sine * std::cos(turn), cosine, sine * std::sin(turn)}) * 2 *
                       pi / (steps * steps);
        }
    }

    float operator()(const dvec3& toLight) const {
        return static_cast<float>(lobeOnFloor(roughness_, toViewer_, glm::normalize(toLight)) / albedo_);
    }

private:
    double roughness_;
    dvec3 toViewer_;
    double albedo_ = 0;
};

// A floor under a sheet at a height of 1.
Model underASheet(const Material& sheet) {
    Model model = floorOnly(100);
    assets::addObject(model, "sheet", quad({-100, 1, -100}, {0, 0, 200}, {200, 0, 0}), sheet);
    return model;
}

TEST(Materials, MipsKeepDataLinearAndLeaveOutTheColourOfHoles) {
    const std::vector<uint8_t> pixels{255, 0, 0, 255, 0, 255, 0, 0, 255, 0, 0, 255, 0, 255, 0, 0};
    const auto smallest = [&](TextureContent content) {
        const std::vector<uint8_t> chain = scene::squareMipChain({2, 2, pixels, TextureFilter::Linear, content}, 2);
        return std::vector(chain.end() - 4, chain.end());
    };
    EXPECT_THAT(smallest(TextureContent::Color), ElementsAre(188, 188, 0, 128));
    EXPECT_THAT(smallest(TextureContent::Data), ElementsAre(128, 128, 0, 128));
    EXPECT_THAT(smallest(TextureContent::ColorAndCoverage), ElementsAre(255, testing::Le(1), 0, 128));
    const std::vector<uint8_t> chain =
        scene::squareMipChain({2, 2, pixels, TextureFilter::Linear, TextureContent::ColorAndCoverage}, 2);
    EXPECT_EQ(chain.at(4), 255) << "a hole takes the colour around it";
}

TEST(Materials, WhatCannotWorkIsRefused) {
    TestScene setup({}, Gi::None);
    const std::vector<uint8_t> texel(4);
    const TextureHandle color = orThrow(setup.scene.addTexture({1, 1, texel}));
    const TextureHandle data =
        orThrow(setup.scene.addTexture({1, 1, texel, TextureFilter::Linear, TextureContent::Data}));
    const auto refuses = [&](const Material& material, const char* words) {
        return failsWith(setup.scene.addMaterial(material), ErrorCode::InvalidArgument, words);
    };
    EXPECT_TRUE(refuses({.roughness = 2}, "roughness"));
    EXPECT_TRUE(refuses({.transmission = std::nanf("")}, "transmission"));
    EXPECT_TRUE(refuses({.ior = 0.5F}, "ior"));
    EXPECT_TRUE(refuses({.normalTexture = {color}}, "must be TextureContent::Data"));
    EXPECT_TRUE(refuses({.albedoTexture = {data}}, "must not be TextureContent::Data"));
    orThrow(setup.scene.addMaterial({.roughnessTexture = {data}}));
    EXPECT_TRUE(failsWith(setup.scene.removeTexture(data), ErrorCode::InvalidArgument, "still uses"));
}

TEST(Materials, DataTexturesAreLinearAndNormalMapsFollowTheImage) {
    const std::vector<uint8_t> texel{191, 102, 230, 255};
    const vec3 mapped = glm::normalize(vec3(191, 102, 230) / 127.5F - 1.0F);
    const auto check = [&](float rightward, const std::vector<vec4>& tangents, const Transform& pose,
                           const vec3& expected) {
        TestScene setup({}, Gi::None);
        const TextureUse use{
            orThrow(setup.scene.addTexture({1, 1, texel, TextureFilter::Linear, TextureContent::Data}))};
        const std::vector<vec3> positions{{-1, 0, -1}, {-1, 0, 3}, {3, 0, -1}};
        const std::vector<vec2> uvs{{0, 0}, {0, 1}, {rightward, 0}};
        orThrow(setup.scene.addInstance(
            {orThrow(setup.scene.addMesh({.positions = positions, .uvs = uvs, .tangents = tangents})),
             orThrow(setup.scene.addMaterial(
                 {.metallic = 0.5F, .metallicTexture = use, .roughnessTexture = use, .normalTexture = use})),
             pose}));
        EXPECT_THAT(seenFrom(setup, {0, 1, 0.1}, Aov::Normal), rgbWithin(expected, 0.004F));
        EXPECT_THAT(seenFrom(setup, {0, 1, 0.1}, Aov::Roughness), rgbNear(0.4F, 0.002F));
        EXPECT_THAT(seenFrom(setup, {0, 1, 0.1}, Aov::Metalness), rgbNear(0.451F, 0.002F));
    };
    check(1, {}, {}, {mapped.x, mapped.z, -mapped.y}); // Up the image is -Z.
    check(-1, {}, {}, {-mapped.x, mapped.z, -mapped.y});
    check(1, {}, {.x = {-1, 0, 0}}, {-mapped.x, mapped.z, -mapped.y});
    check(1, std::vector(3, vec4(0, 0, 1, 1)), {}, {mapped.y, mapped.z, mapped.x});
    check(1, std::vector(3, vec4(0, 0, 1, -1)), {}, {-mapped.y, mapped.z, mapped.x});
    check(1, std::vector(3, vec4(1, 0, 0, 1)), {.x = {-1, 0, 0}}, {-mapped.x, mapped.z, -mapped.y});
}

TEST(Materials, TheCameraSkipsCulledBackFacesAndSeesUnlitColours) {
    Model model = floorOnly(9, {.albedo = rgb(stain), .unlit = true});
    assets::addObject(model, "lid", quad({-1, 1, -1}, {2, 0, 0}, {0, 0, 2}),
                      {.albedo = grey(1), .cullsBackFaces = true});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.irradiance = grey(5)}));
    EXPECT_THAT(seenFrom(setup, {0, 2, 0.1}, Aov::Color), rgbNear(stain, 0.001F));
    EXPECT_EQ(seenFrom(setup, {0, 2, 0.1}, Aov::Shadow), vec3(0)) << "light meets both sides";
}

// Gi::None stands for the real-time passes of direct light.
class LitMaterials : public testing::TestWithParam<Gi> {
protected:
    static uint32_t frames() { return GetParam() == Gi::Reference ? 256 : 16; }
};
INSTANTIATE_TEST_SUITE_P(Both, LitMaterials, testing::Values(Gi::Reference, Gi::None));

TEST_P(LitMaterials, HighlightsMatchTheBrdfAndHaveShadows) {
    const dvec3 eye(0, 2, 2);
    const WhiteMetal reflected(0.3, eye);
    Model model = floorOnly(9, {.albedo = grey(1), .metallic = 1, .roughness = 0.3F});
    assets::addObject(model, "blocker", box({-2, 0.9F, -2}, {2, 1, -0.3F}), {}, glm::translate(dmat4(1), {50, 0, 0}));
    TestScene setup(model, GetParam());
    const auto check = [&](const vec3& expected, float tolerance) {
        orThrow(setup.scene.setTransform(setup.handles.instances[1], {}));
        EXPECT_THAT(seenFrom(setup, eye, Aov::Direct), rgbAtMost(1e-3F * expected));
        orThrow(setup.scene.setTransform(setup.handles.instances[1], {.origin = {50, 0, 0}}));
        EXPECT_THAT(seenFrom(setup, eye, Aov::Direct, frames(), 8), rgbNear(expected, tolerance));
    };
    const dvec3 lamp(0.2, 2, -2.2);
    const auto squaredDistance = static_cast<float>(glm::dot(lamp, lamp));

    const LightHandle light = orThrow(setup.scene.addLight(
        {.kind = LightKind::Rectangle, .intensity = rgb(warm), .position = toPosition(lamp), .width = 1.5F}));
    float sum = 0;
    for (int i = 0; i < 1600; ++i) {
        const int row = i / 40;
        const dvec3 point = lamp + dvec3(1.5 * ((i % 40 + 0.5) / 40 - 0.5), 0, (row + 0.5) / 40 - 0.5);
        sum += reflected(point) * static_cast<float>(point.y / std::pow(glm::length(point), 3)) / 1600;
    }
    check(warm * sum, 0.02F);

    orThrow(setup.scene.setLight(light, {.intensity = rgb(warm), .position = toPosition(lamp)}));
    check(warm * reflected(lamp) / squaredDistance, 0.01F);

    vec3 ofAll = warm * reflected(lamp) / squaredDistance;
    std::vector<LightHandle> lamps{light};
    for (int i = 0; i < 12; ++i) { // So many that they are sampled.
        const dvec3 position(0.3 * i - 1.6, 2, -2);
        lamps.push_back(orThrow(setup.scene.addLight({.intensity = rgb(cool), .position = toPosition(position)})));
        ofAll += cool * reflected(position) / static_cast<float>(glm::dot(position, position));
    }
    check(ofAll, 0.03F);

    std::ranges::for_each(lamps, [&](LightHandle each) { orThrow(setup.scene.removeLight(each)); });
    orThrow(setup.scene.setSun({.toSun = toVec3(lamp), .irradiance = rgb(warm)}));
    check(warm * reflected(lamp), 0.01F);
}

TEST_P(LitMaterials, AMirrorShowsTheRadianceOfTheSunAndOfEachAreaLight) {
    const dvec3 eye(0, 2, 2);
    Model model = floorOnly(9, {.albedo = grey(1), .metallic = 1, .roughness = 0});
    assets::addObject(model, "mover", box(vec3(50), vec3(51)), {});
    model.instances.back().dynamic = true; // The shaders are then those of the test above.
    TestScene setup(model, GetParam());
    const LightHandle light = orThrow(setup.scene.addLight({}));
    for (const auto& [kind, area] :
         {std::pair(LightKind::Rectangle, 1.0F), {LightKind::Disc, pi / 16}, {LightKind::Tube, 0.5F}}) {
        const Vec3 direction = kind == LightKind::Tube ? Vec3{1, 0, 0} : Vec3{0, -1, 0};
        orThrow(setup.scene.setLight(light, {.kind = kind,
                                             .intensity = rgb(warm),
                                             .position = {0.1, 2, -2.1},
                                             .direction = direction,
                                             .radius = 0.25F,
                                             .widthAxis = {0, 0, 1}}));
        EXPECT_THAT(seenFrom(setup, eye, Aov::Direct, 4), rgbNear(warm / area, 0.02F));
    }
    orThrow(setup.scene.removeLight(light));
    orThrow(setup.scene.setSun({.toSun = {0, 1, -1}, .irradiance = rgb(warm), .diameterRadians = 0.2F}));
    EXPECT_THAT(seenFrom(setup, eye, Aov::Direct, 4), rgbNear(warm / (pi * 0.01F), 0.02F));
}

TEST_P(LitMaterials, CurtainsAndStainedGlassPassTheirPartToShadowsAndToTheCamera) {
    const auto check = [&](const Material& sheet, const vec3& transmittance, const vec3& own) {
        TestScene setup(underASheet(sheet), GetParam());
        const vec3 floor = wallAlbedo / pi * transmittance * warm;
        orThrow(setup.scene.setSun({.irradiance = rgb(warm)}));
        EXPECT_THAT(seenFrom(setup, {0, 0.5, 0.1}, Aov::Direct), rgbNear(floor, 0.01F));
        EXPECT_THAT(seenFrom(setup, {0, 2, 0.1}, Aov::Direct, frames(), 8),
                    rgbNear(own / pi * warm + transmittance * floor, 0.015F));
        orThrow(setup.scene.setSun({}));
        orThrow(setup.scene.addLight({.intensity = rgb(warm, 4), .position = {0, 2, 0}}));
        EXPECT_THAT(seenFrom(setup, {0, 0.5, 0.1}, Aov::Direct), rgbNear(floor, 0.01F));
    };
    check({.albedo = rgb(brightAlbedo), .alpha = 0.5F, .blendsAlpha = true}, vec3(0.5F), 0.5F * brightAlbedo);
    check({.albedo = rgb(stain), .transmission = 1}, stain, vec3(0));
}

TEST(Materials, ADecalLetsNoLightThroughItsWall) {
    Model model = underASheet({.alpha = 0.5F, .blendsAlpha = true});
    assets::addObject(model, "wall", model.meshes.back(), {});
    TestScene setup(model, Gi::None);
    orThrow(setup.scene.setSun({.toSun = {0.3F, 1, 0.2F}, .irradiance = rgb(warm)}));
    EXPECT_THAT(pixelsOf(setup.render({{.eye = {0, 0.9, 0.1}, .target = dvec3(0)}, Aov::Direct}, uvec2(16), 1)),
                allBelow(0));
}

class TransparentMaterials : public testing::TestWithParam<Gi> {};
INSTANTIATE_TEST_SUITE_P(Kinds, TransparentMaterials, testing::Values(Gi::Reference, Gi::Ddgi, Gi::Prt));

// The floor is black, so its light is the sky's that the dome lets through, and the dome's own glow.
TEST_P(TransparentMaterials, BouncesPassThroughThem) {
    const vec3 pale(1, 0.9F, 0.5F);
    Model model = floorOnly(2, {.albedo = {}});
    assets::addObject(model, "dome", box({-2, -0.1F, -2}, {2, 2, 2}),
                      {.albedo = rgb(pale), .emission = rgb(warm, 0.2F), .doubleSided = true, .transmission = 1});
    TestScene setup = coarseScene(model, GetParam(), 1);
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt(std::vector(256, Point{{0.2, 0, 0.1}}));
    EXPECT_THAT(meanOf(setup.run(32)), rgbNear(pi * (pale * cool + 0.2F * warm), 0.06F));
}

} // namespace
} // namespace aglow::tests
