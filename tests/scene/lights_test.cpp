// How bounce rays choose among lights, in every technique.
#include "support/support.h"

namespace aglow::tests {
namespace {

// If it were picked by its intensity alone, a light this bright would take all but a millionth of the samples.
const Rgb glaring = rgb(cool, 1e7F);

class BouncedLights : public testing::TestWithParam<Gi> {};

TEST_P(BouncedLights, LampsThatDoNotBounceTakeNoSamplesFromOneThatDoes) {
    Model model = lampInSphere(true);
    for (int i = 0; i < 11; ++i) { // So many that PRT probes sample them too.
        model.lights.push_back({{.intensity = glaring, .position = {0.1 * (i - 5), 0.3, 0}, .bounce = 0}});
    }
    TestScene setup = coarseScene(model, GetParam(), 0.8F);
    setup.measureAt(std::vector<Point>(64, {{0, -1.99, 0}}));
    EXPECT_THAT(meanOf(setup.run(32)), rgbNear(sphereIrradiance(), 0.04F));
}

TEST_P(BouncedLights, ASunThatDoesNotBounceTakesNoSamplesFromADirectionalLight) {
    TestScene setup = coarseScene(floorOnly(10), GetParam(), 2);
    orThrow(setup.scene.setSun({.toSun = {0, 1, 0}, .irradiance = glaring, .bounce = 0}));
    orThrow(setup.scene.addLight(
        {.kind = LightKind::Directional, .intensity = rgb(warm, 5), .direction = {0, -1, 0}, .bounce = 2}));
    setup.measureAt(std::vector<Point>(64, {{0, 0.2, 0}, {0, -1, 0}}));
    const vec3 measured = meanOf(setup.run(32));

    // The same light with nothing to compete against.
    TestScene alone = coarseScene(floorOnly(10), GetParam(), 2);
    orThrow(alone.scene.setSun({.toSun = {0, 1, 0}, .irradiance = rgb(warm, 10), .diameterRadians = 0}));
    alone.measureAt(std::vector<Point>(64, {{0, 0.2, 0}, {0, -1, 0}}));
    const vec3 expected = meanOf(alone.run(32));
    ASSERT_THAT(expected, rgbAtLeast(0.5F * wallAlbedo * 10.0F * warm));
    EXPECT_THAT(measured, rgbNear(expected, 0.01F));
}

// For each unit of intensity a flat light gives a quarter of a point's power, and a tube pi / 4 of it.
TEST_P(BouncedLights, AreaLightsBounceTheirWholePower) {
    Model model = lampInSphere(true);
    model.lights = {
        {{.kind = LightKind::Rectangle, .intensity = rgb(warm, 12), .position = {0, 0.5, 0}, .direction = {1, -1, 0}}},
        {{.kind = LightKind::Disc, .intensity = rgb(cool, 8), .direction = {0, 1, 1}, .radius = 0.4F}},
        {{.kind = LightKind::Tube, .intensity = grey(4), .position = {0.3, 0, 0}, .radius = 0.03F}}};
    TestScene setup = coarseScene(model, GetParam(), 0.8F);
    Random random(1);
    std::vector<Point> points(128); // All around, since each light shines on one side of the sphere.
    for (Point& point : points) {
        const vec3 outward = random.direction();
        point = {1.98F * outward, -outward};
    }
    setup.measureAt(points);
    EXPECT_THAT(meanOf(setup.run(32)), rgbNear(sphereIrradiance(3.0F * warm + 2.0F * cool + pi), 0.04F));
}

INSTANTIATE_TEST_SUITE_P(Techniques, BouncedLights, testing::Values(Gi::Reference, Gi::Ddgi, Gi::Prt));

} // namespace
} // namespace aglow::tests
