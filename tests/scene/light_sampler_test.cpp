// The light sampler: each pdf against its own samples, and each estimate against a closed form.
#include "support/support.h"

#include "base/access.h"
#include "scene/scene_impl.h"
#include "tests/shaders.h"

namespace aglow::tests {
namespace {

enum class Group : uint32_t { LocalLights, Emitters, Sky };

struct Sample { // As sample_lights.comp writes it.
    vec3 direction;
    float pdf;
    vec3 irradiance;
    float pdfOfRay;
    vec3 evenDirection;
    float pdfOfEvenRay;
    uvec3 unused;
    uint32_t light;
};

constexpr uint32_t sampleCount = 1U << 16U;
constexpr vec3 up(0, 1, 0);

std::vector<Sample> samplesOf(TestScene& setup, Group group, const vec3& normal = up) {
    const struct {
        vec3 position;
        Group group;
        vec3 normal;
        uint32_t count;
    } constants{vec3(0), group, normal, sampleCount};
    gpu::Device& device = setup.lighting.sceneView().device();
    gpu::Buffer output(device, "tests.samples", sampleCount * sizeof(Sample));
    const gpu::Buffer readback(device, "tests.samples", output.size(), gpu::Memory::Readback);
    vulkan().frame([&](VkCommandBuffer commands) {
        orThrow(setup.scene.record(commands));
        gpu::Recorder recorder(device, commands, "tests.upload");
        recorder.pass(shaders::sample_lights)
            .uses(setup.lighting.sceneView().bindings())
            .writes(output)
            .constants(constants)
            .run(sampleCount);
        recorder.copy(output, readback);
    });
    vulkan().waitUntilIdle();
    return {readback.mapped<Sample>().begin(), readback.mapped<Sample>().end()};
}

vec3 irradianceOf(const std::vector<Sample>& samples) {
    dvec3 sum(0);
    std::ranges::for_each(samples, [&](const Sample& sample) { sum += sample.irradiance; });
    return sum / double{sampleCount};
}

// The fraction of the samples whose pdf differs from that of a ray in their direction.
double pdfMismatches(const std::vector<Sample>& samples) {
    const auto differs = [](const Sample& one) { return one.pdf > 0 && std::abs(one.pdfOfRay / one.pdf - 1) > 0.02F; };
    return static_cast<double>(std::ranges::count_if(samples, differs)) / sampleCount;
}

// Over 32 parts of the sphere: the largest difference between the fraction of the samples there, and the pdf's
// integral.
double histogramError(const std::vector<Sample>& samples) {
    const auto binOf = [](const vec3& d) {
        return (d.x > 0 ? 1 : 0) + (d.y > 0 ? 2 : 0) + (d.z > 0 ? 4 : 0) + (std::abs(d.x) > std::abs(d.z) ? 8 : 0) +
               (std::abs(d.y) > 0.6F ? 16 : 0);
    };
    std::array<double, 32> differences{};
    for (const Sample& sample : samples) {
        differences.at(binOf(sample.direction)) += sample.pdf > 0 ? 1.0 / sampleCount : 0;
        differences.at(binOf(sample.evenDirection)) -= 4.0 * pi * sample.pdfOfEvenRay / sampleCount;
    }
    return std::max(std::ranges::max(differences), -std::ranges::min(differences));
}

// It faces down, and its texture coordinates run from 0 to 1 along X.
ModelMesh ceilingPanel(const vec2& min, const vec2& max, float height, uint32_t cells) {
    ModelMesh mesh;
    assets::addSheet(mesh, uvec2(cells),
                     [&](vec2 p) { return vec3(glm::mix(min.x, max.x, p.x), height, glm::mix(min.y, max.y, p.y)); });
    mesh.uvs.clear();
    std::ranges::transform(mesh.positions, std::back_inserter(mesh.uvs),
                           [&](const vec3& p) { return vec2((p.x - min.x) / (max.x - min.x), 0.5F); });
    return mesh;
}

vec3 panelIrradiance(const vec2& min, const vec2& max, float height, const vec3& radiance) {
    return radiance * static_cast<float>(rectangleIrradiance(min, max, height));
}

TEST(LightSampler, EmittersFollowTheirPdfWhileTheyMoveAndChange) {
    Model model;
    assets::addObject(model, "wide", ceilingPanel({-2, -1}, {-0.5F, 2}, 1, 9), {.emission = rgb(warm)});
    assets::addObject(model, "mirrored", ceilingPanel({-1.5F, -1}, {-0.5F, 0}, 2, 3), {.emission = rgb(cool, 5)},
                      glm::scale(dmat4(1), dvec3(-1, 1, 1)));
    assets::addObject(model, "under the horizon", ceilingPanel({-1, -1}, {1, 1}, -1, 1),
                      {.emission = grey(9), .doubleSided = true});
    TestScene setup(model, Gi::Reference);
    const vec3 wide = panelIrradiance({-2, -1}, {-0.5F, 2}, 1, warm);
    const auto holds = [&](const vec3& exact) {
        const std::vector<Sample> samples = samplesOf(setup, Group::Emitters);
        EXPECT_THAT(irradianceOf(samples), rgbNear(exact, 0.005F));
        EXPECT_LT(pdfMismatches(samples), 0.002); // A few rays along an edge hit the next triangle.
        EXPECT_LT(histogramError(samples), 0.004);
    };
    holds(wide + panelIrradiance({0.5F, -1}, {1.5F, 0}, 2, 5.0F * cool));
    EXPECT_LT(histogramError(samplesOf(setup, Group::Emitters, vec3(0))), 0.004); // As a probe samples them.

    const scene::EmitterList& list = implOf(setup.scene)->emitters;
    const uint64_t before = list.updatedTriangles();
    orThrow(setup.scene.setTransform(setup.handles.instances[1], {.x = {-1, 0, 0}, .origin = {0.5, -1, 1}}));
    holds(wide + panelIrradiance({1, 0}, {2, 1}, 1, 5.0F * cool));
    EXPECT_EQ(list.updatedTriangles() - before, 2U * 3 * 3); // Its own triangles, and no others.

    orThrow(setup.scene.setMaterial(setup.handles.materials[1], {}));
    holds(wide);
    orThrow(setup.scene.setMaterial(setup.handles.materials[1], {.emission = rgb(warm)}));
    orThrow(setup.scene.removeInstance(setup.handles.instances[0]));
    holds(panelIrradiance({1, 0}, {2, 1}, 1, warm));
}

TEST(LightSampler, ATexturesDarkPartsTakeFewSamples) {
    TestScene setup({}, Gi::Reference);
    std::vector<uint8_t> texels(size_t{16} * 16 * 4, 0);
    for (size_t row = 0; row < 16; ++row) {
        std::fill_n(texels.begin() + static_cast<ptrdiff_t>(4 * (16 * row + 4)), 4, 255); // One column in 16 glows.
    }
    const TextureHandle texture = orThrow(setup.scene.addTexture({16, 16, texels, TextureFilter::Nearest}));
    const ModelMesh panel = ceilingPanel({-1, -1}, {1, 1}, 2, 16);
    orThrow(setup.scene.addInstance(
        {orThrow(setup.scene.addMesh({.positions = panel.positions, .uvs = panel.uvs, .indices = panel.indices})),
         orThrow(setup.scene.addMaterial({.emission = rgb(warm), .emissiveTexture = {texture}}))}));
    const std::vector<Sample> samples = samplesOf(setup, Group::Emitters);
    EXPECT_THAT(irradianceOf(samples), rgbNear(panelIrradiance({-0.5F, -1}, {-0.375F, 1}, 2, warm), 0.005F));
    EXPECT_LT(std::ranges::count(samples, vec3(0), &Sample::irradiance), sampleCount / 20);
    EXPECT_LT(histogramError(samples), 0.004);
}

TEST(LightSampler, LocalLightsArePickedAsOftenAsTheirProbabilitiesSay) {
    Random random(3);
    TestScene setup({}, Gi::None);
    std::vector<std::pair<LightHandle, Light>> lights;
    const auto randomLight = [&] {
        const float outer = random.between(0.2F, 3);
        return Light{.kind = random.below(2) == 0 ? LightKind::Point : LightKind::Spot,
                     .intensity = rgb(glm::abs(random.point(3))),
                     .position = toPosition(random.point(5)),
                     .direction = toVec3(random.direction()),
                     .range = random.below(2) == 0 ? 0 : random.between(2, 9),
                     .innerConeRadians = random.between(0, outer),
                     .outerConeRadians = outer};
    };
    for (int round = 0; round < 4; ++round) { // The tree is built, refitted, and built again.
        while (lights.size() < 200) {
            const Light light = randomLight();
            lights.emplace_back(orThrow(setup.scene.addLight(light)), light);
        }
        for (int i = 0; i < 10 * round * round; ++i) {
            auto& [handle, light] = lights[random.below(lights.size())];
            orThrow(setup.scene.setLight(handle, light = randomLight()));
        }
        orThrow(setup.scene.removeLight(lights.back().first));
        lights.pop_back();

        const std::vector<Sample> samples = samplesOf(setup, Group::LocalLights);
        vec3 exact(0);
        for (const auto& [handle, light] : lights) {
            const vec3 position = toGlm(light.position);
            const float distance = glm::length(position);
            const float outer = std::cos(light.outerConeRadians);
            const float inCone = (-glm::dot(position, unitVector(light.direction)) / distance - outer) /
                                 std::max(std::cos(light.innerConeRadians) - outer, 0.001F);
            const float cone = light.kind == LightKind::Spot ? std::clamp(inCone, 0.0F, 1.0F) : 1;
            const float window = light.range > 0 ? std::max(1 - std::pow(distance / light.range, 4.0F), 0.0F) : 1;
            exact +=
                toGlm(light.intensity) * window * cone * cone * std::max(position.y, 0.0F) / std::pow(distance, 3.0F);
        }
        EXPECT_THAT(irradianceOf(samples), rgbNear(exact, 0.003F)) << round;

        std::map<uint32_t, std::pair<float, float>> picks; // How many there were, and how many were due.
        for (const Sample& sample : samples) {
            if (sample.pdf > 0) {
                picks[sample.light] = {picks[sample.light].first + 1, sample.pdf * sampleCount};
            }
        }
        EXPECT_GT(picks.size(), 30U);
        for (const auto& [light, counts] : picks) {
            EXPECT_NEAR(counts.first, counts.second, 4) << light;
        }
    }
}

// Rays that aim at the hidden sheet hit the one in front of it, and must not count.
TEST(LightSampler, ProbesCountAnEmitterBehindAnotherOnlyOnce) {
    Model model = floorOnly(2, {.albedo = {}});
    for (const float height : {2.0F, 2.001F}) {
        assets::addObject(model, "sheet", ceilingPanel(vec2(-0.15F), vec2(0.15F), height, 1),
                          {.albedo = {}, .emission = rgb(warm, 50), .doubleSided = true});
    }
    TestScene setup(model, Gi::Ddgi, coarseDdgi(0.5F));
    setup.measureAt({{{0, 0, 0}}});
    EXPECT_THAT(setup.run(48), allNear(panelIrradiance(vec2(-0.15F), vec2(0.15F), 2, 50.0F * warm), 0.25F));
}

// A grey sky of 1, with one texel for a sun, 30 degrees up, that gives the ground the irradiance 50.
std::vector<float> skyWithSun(uvec2 size) {
    std::vector<float> pixels(size_t{3} * size.x * size.y, 1);
    const uint32_t row = size.y / 3;
    const float theta = pi * (static_cast<float>(row) + 0.5F) / static_cast<float>(size.y);
    const float solidAngle = 2 * pi * pi * std::sin(theta) / static_cast<float>(size.x * size.y);
    std::fill_n(pixels.begin() + ptrdiff_t{3} * (row * size.x + size.x / 5), 3,
                1 + 50 / (solidAngle * std::cos(theta)));
    return pixels;
}

TEST(LightSampler, TheSkysPdfCoversWhatItsFilterSpreads) {
    TestScene setup({}, Gi::None);
    orThrow(setup.scene.setSky({rgb(cool), 1}));
    Random random(1);
    std::vector<float> clouds(size_t{3} * 16 * 8);
    std::ranges::generate(clouds, [&] { return std::pow(random.between(0, 2), 4.0F); });
    orThrow(setup.scene.setSkyImage({16, 8, clouds}));
    EXPECT_LT(histogramError(samplesOf(setup, Group::Sky)), 0.002);
    EXPECT_LT(pdfMismatches(samplesOf(setup, Group::Sky)), 0.002);

    for (const uvec2 size : {uvec2(512, 256), uvec2(3000, 1500)}) { // The second has more texels than cells.
        orThrow(setup.scene.setSkyImage({size.x, size.y, skyWithSun(size)}));
        const std::vector<Sample> samples = samplesOf(setup, Group::Sky);
        // The even part of the sky gets few samples, since other rays find that.
        EXPECT_THAT(irradianceOf(samples), rgbNear((50 + pi) * cool, 0.04F)) << size.x;
        EXPECT_LT(pdfMismatches(samples), 0.02) << size.x;
    }
}

class SkyWithSun : public testing::TestWithParam<Gi> {};

TEST_P(SkyWithSun, EveryPointOfOpenGroundAgreesOnIt) {
    TestScene setup = coarseScene(floorOnly(4, {.albedo = {}}), GetParam(), 2);
    orThrow(setup.scene.setSky({rgb(cool), 2}));
    orThrow(setup.scene.setSkyImage({1024, 512, skyWithSun({1024, 512})}));
    setup.measureAt({{{0, 0, 0}}, {{-3, 0, 1}}, {{2, 0, 3}}, {{1, 0, -2}}});
    EXPECT_THAT(setup.run(32), allNear((50 + pi) * cool, GetParam() == Gi::Reference ? 0.02F : 0.06F));
}

INSTANTIATE_TEST_SUITE_P(Techniques, SkyWithSun, testing::Values(Gi::Reference, Gi::Ddgi));

} // namespace
} // namespace aglow::tests
