// The atmosphere against closed forms, and against integrals by brute force that share only its coefficients.
#include "support/support.h"

#include "gpu/image_binding.h"
#include "scene/atmosphere/air.h"
#include "scene/scene_view.h"
#include "tests/shaders.h"

#include <aglow/atmosphere.h>

namespace aglow::tests {
namespace {

namespace air = scene::air;

// In degrees. The azimuth runs from +X to +Z.
vec3 skyDirection(double elevation, double azimuth = 0) {
    const double level = std::cos(glm::radians(elevation));
    return dvec3(level * std::cos(glm::radians(azimuth)), std::sin(glm::radians(elevation)),
                 level * std::sin(glm::radians(azimuth)));
}

Atmosphere withSunAt(double elevation, double azimuth = 0, Atmosphere atmosphere = {}) {
    const vec3 toSun = 3.0F * skyDirection(elevation, azimuth);
    atmosphere.toSun = {toSun.x, toSun.y, toSun.z};
    return atmosphere;
}

vec3 sunlightOf(const Atmosphere& atmosphere) {
    return toGlm(sunThrough(atmosphere).irradiance);
}

struct AirSample {
    dvec3 rayleigh, mie, extinction;
};

// Points are relative to the Earth's centre.
AirSample airAt(const dvec3& point, double haze) {
    const double height = glm::length(point) - air::EARTH_RADIUS;
    const dvec3 rayleigh = dvec3(air::RAYLEIGH_SCATTERING) * std::exp(-height / air::RAYLEIGH_HEIGHT);
    const dvec3 aerosols = dvec3(air::MIE_EXTINCTION) * haze * std::exp(-height / air::MIE_HEIGHT);
    const double ozone = std::max(1 - std::abs(height - air::OZONE_HEIGHT) / air::OZONE_HALF_WIDTH, 0.0);
    return {rayleigh, aerosols * double{air::MIE_ALBEDO}, rayleigh + aerosols + ozone * dvec3(air::OZONE_ABSORPTION)};
}

const dvec3 seaLevel(0, air::EARTH_RADIUS, 0);

// Calls `visit(point, stride)` up to space, in steps that grow by 3%. Returns false if the ray meets the ground.
template <typename Visit>
bool marchToSpace(const dvec3& origin, const dvec3& direction, const Visit& visit) {
    for (double t = 0;; t += 0.02 + 0.03 * t) {
        const double stride = 0.02 + 0.03 * t;
        const dvec3 point = origin + (t + stride / 2) * direction;
        const double height = glm::length(point) - air::EARTH_RADIUS;
        if (height < 0 || height > air::AIR_HEIGHT) {
            return height > 0;
        }
        visit(point, stride);
    }
}

dvec3 depthToSpace(const dvec3& origin, const dvec3& direction, double haze) {
    dvec3 depth(0);
    const auto add = [&](const dvec3& point, double stride) { depth += airAt(point, haze).extinction * stride; };
    return marchToSpace(origin, direction, add) ? depth : dvec3(1e9);
}

vec3 singleScattering(const Atmosphere& atmosphere, const dvec3& direction) {
    const dvec3 toSun = unitVector(atmosphere.toSun);
    const double c = glm::dot(direction, toSun);
    const double g = air::MIE_ASYMMETRY;
    const double rayleigh = 3 / (16 * pi) * (1 + c * c);
    const double mie = 3 / (8 * pi) * (1 - g * g) * (1 + c * c) / ((2 + g * g) * std::pow(1 + g * g - 2 * g * c, 1.5));
    dvec3 depth(0);
    dvec3 sum(0);
    marchToSpace(seaLevel, direction, [&](const dvec3& point, double stride) {
        const AirSample here = airAt(point, atmosphere.haze);
        sum += (rayleigh * here.rayleigh + mie * here.mie) * stride *
               glm::exp(-depth - here.extinction * stride / 2.0 - depthToSpace(point, toSun, atmosphere.haze));
        depth += here.extinction * stride;
    });
    return vec3(sum) * toGlm(atmosphere.solarIrradiance);
}

// Spread evenly over the sphere.
std::vector<vec3> allAround(uint32_t count = 4096) {
    std::vector<vec3> directions(count);
    for (uint32_t i = 0; i < count; ++i) {
        directions[i] = skyDirection(glm::degrees(std::asin(1 - (2.0 * i + 1) / count)), 137.507764 * i);
    }
    return directions;
}

struct SkyLook {
    std::vector<vec3> lighting, seen, drawn; // As look_at_sky.comp explains.
};

// A scene that holds nothing but a sky, set as the manual says.
struct OpenSky {
    OpenSky() { orThrow(scene.setSky({{1, 1, 1}})); }

    void set(const Atmosphere& next) {
        atmosphere = next;
        orThrow(scene.setAtmosphere(atmosphere));
        orThrow(scene.setSun(sunThrough(atmosphere)));
    }

    SkyLook look(const std::vector<vec3>& directions) {
        const struct {
            Vec3 toSun;
            float diameterRadians;
            Rgb solarIrradiance;
            uint32_t count;
            Rgb sunIrradiance;
        } constants{atmosphere.toSun, view.sun().diameterRadians, atmosphere.solarIrradiance,
                    static_cast<uint32_t>(directions.size()), view.sun().irradiance};
        gpu::Device& device = view.device();
        std::vector<vec4> padded(directions.size());
        std::ranges::transform(directions, padded.begin(), [](const vec3& d) { return vec4(d, 0); });
        const gpu::Buffer input(device, "tests.sky", padded.size() * sizeof(vec4));
        gpu::Buffer output(device, "tests.sky", 3 * input.size());
        const gpu::Buffer readback(device, "tests.sky", output.size(), gpu::Memory::Readback);
        vulkan().frame([&](VkCommandBuffer commands) {
            orThrow(scene.record(commands));
            gpu::Recorder recorder(device, commands, "tests.upload");
            recorder.upload(input, std::as_bytes(std::span(padded)));
            recorder.pass(shaders::look_at_sky)
                .uses(view.bindings())
                .reads(input, gpu::bindingOf(orThrow(scene.atmosphereImage()), "sky"),
                       gpu::Binding(device.linearSampler()))
                .writes(output)
                .constants(constants)
                .run(constants.count);
            recorder.copy(output, readback);
        });
        vulkan().waitUntilIdle();
        SkyLook result;
        for (const std::array<vec4, 3>& one : readback.mapped<std::array<vec4, 3>>()) {
            result.lighting.emplace_back(one[0]);
            result.seen.emplace_back(one[1]);
            result.drawn.emplace_back(one[2]);
        }
        return result;
    }

    std::vector<vec3> lightUnder(const Atmosphere& next, const std::vector<vec3>& directions) {
        set(next);
        return look(directions).lighting;
    }

    // The fractions of the sky's light that the log has called new since the last call.
    std::vector<float> loggedChanges() {
        std::vector<float> fractions;
        view.changes().forEachSince(std::exchange(cursor, view.changes().newest()), [&](const scene::Change& change) {
            if (!std::holds_alternative<scene::SunChanged>(change)) {
                fractions.push_back(scene::distantLightDelta(change).fraction());
            }
        });
        return fractions;
    }

    Scene scene = orThrow(Scene::create(vulkan().context(), {.textureSize = 16}));
    scene::SceneView view{scene};
    Atmosphere atmosphere;
    uint64_t cursor = 0;
};

// sum of L max(n.d, 0) over even directions, times the solid angle of each.
vec3 irradianceFrom(const std::vector<vec3>& radiances, const vec3& normal) {
    const std::vector<vec3> directions = allAround(static_cast<uint32_t>(radiances.size()));
    vec3 sum(0);
    for (size_t i = 0; i < directions.size(); ++i) {
        sum += radiances[i] * std::max(glm::dot(normal, directions[i]), 0.0F);
    }
    return sum * (4 * pi / static_cast<float>(directions.size()));
}

TEST(Atmosphere, TheSunOverheadIsDimmedByEachLayersColumn) {
    for (const float haze : {0.0F, 1.0F, 10.0F}) {
        const vec3 depth = air::RAYLEIGH_SCATTERING * air::RAYLEIGH_HEIGHT +
                           haze * air::MIE_EXTINCTION * air::MIE_HEIGHT + air::OZONE_ABSORPTION * air::OZONE_HALF_WIDTH;
        EXPECT_THAT(sunlightOf({.solarIrradiance = rgb(warm), .haze = haze}), rgbNear(warm * glm::exp(-depth), 0.002F));
    }
    EXPECT_THAT(sunlightOf({.toSun = {-0.22F, 0.92F, 0.33F}}), rgbNear(vec3(10, 9.4F, 8.4F), 0.01F));
}

TEST(Atmosphere, OpticalDepthsAreThoseOfAMarch) {
    for (const auto& [height, elevation] :
         {std::pair(0.0F, 30.0), {0.0F, 5.0}, {0.0F, 0.5}, {5.0F, -1.5}, {20.0F, 0.0}, {30.0F, -4.0}, {60.0F, -7.0}}) {
        const vec3 toSun = skyDirection(elevation);
        EXPECT_THAT(-glm::log(air::sunTransmittance(height, toSun.y, 2)),
                    rgbNear(depthToSpace(seaLevel + dvec3(0, height, 0), toSun, 2), 0.01F))
            << height << " km, " << elevation << " degrees";
    }
}

TEST(Atmosphere, TheSunReddensAsItSinksAndFadesAsItSets) {
    vec3 last = sunlightOf({});
    for (int step = 1; step <= 300; ++step) {
        const double elevation = 90 * std::pow(1 - step / 300.0, 2);
        const vec3 light = sunlightOf(withSunAt(elevation));
        ASSERT_THAT(light, rgbAtMost(last)) << elevation;
        ASSERT_LE(light.g / light.r, last.g / last.r) << elevation;
        ASSERT_LE(light.b / light.g, last.b / last.g) << elevation;
        last = light;
    }
    EXPECT_GT(last.r, 4 * last.g);
    EXPECT_GT(last.g, 4 * last.b);
    // The disc is 0.53 degrees wide.
    EXPECT_THAT(sunlightOf(withSunAt(-0.24)).r / last.r, testing::AllOf(testing::Gt(0), testing::Lt(0.05F)));
    EXPECT_EQ(sunlightOf(withSunAt(-0.27)), vec3(0));
    EXPECT_EQ(sunlightOf({.toSun = {0, -1, 0}}), vec3(0));
}

TEST(Atmosphere, TheSkyIsSingleScatteringAndSomeMore) {
    OpenSky sky;
    const std::vector<vec3> directions{skyDirection(90),     skyDirection(40, 10), skyDirection(25, 100),
                                       skyDirection(12, 20), skyDirection(8, 180), skyDirection(2, 60)};
    for (const double elevation : {60.0, 15.0, 3.0}) {
        const Atmosphere atmosphere = withSunAt(elevation, 0, {.solarIrradiance = rgb(warm), .groundAlbedo = {}});
        const std::vector<vec3> light = sky.lightUnder(atmosphere, directions);
        for (size_t i = 0; i < directions.size(); ++i) {
            // Red light has an optical depth of 0.1, so little of it scatters twice. Blue has 0.3.
            const vec3 ratio = light[i] / singleScattering(atmosphere, directions[i]);
            EXPECT_THAT(ratio, rgbAtLeast(1)) << elevation << ", " << i;
            EXPECT_LT(ratio.r, 1.4F) << elevation << ", " << i;
            EXPECT_GT(ratio.b, ratio.r) << elevation << ", " << i;
        }
    }
}

// Scattering sends about half of what it takes from the sun down. Clean air absorbs almost no blue.
TEST(Atmosphere, TheSkyReturnsHalfOfTheBlueThatCleanAirTakesFromTheSun) {
    OpenSky sky;
    for (const double elevation : {90.0, 30.0}) {
        const Atmosphere clean = withSunAt(elevation, 0, {.haze = 0, .groundAlbedo = {}});
        const float taken = (clean.solarIrradiance.b - sunlightOf(clean).b) * skyDirection(elevation).y;
        EXPECT_NEAR(irradianceFrom(sky.lightUnder(clean, allAround()), {0, 1, 0}).b / taken, 0.48F, 0.05F);
    }
}

TEST(Atmosphere, TheGroundIsLitByTheSunAndTheSkyAndEndsAtTheHorizon) {
    OpenSky sky;
    for (const double elevation : {50.0, 4.0}) {
        const Atmosphere atmosphere = withSunAt(elevation, 0, {.groundAlbedo = rgb(wallAlbedo, 0.5F)});
        const vec3 irradiance = irradianceFrom(sky.lightUnder(atmosphere, allAround()), {0, 1, 0}) +
                                sunlightOf(atmosphere) * skyDirection(elevation).y;
        const std::vector<vec3> light =
            sky.look({skyDirection(-90), skyDirection(-0.05, 90), skyDirection(0.05, 90)}).lighting;
        EXPECT_THAT(light[0], rgbNear(0.5F * wallAlbedo / pi * irradiance, 0.1F)) << elevation;
        EXPECT_LT(light[1].r, 0.9F * light[2].r) << elevation;
    }
}

TEST(Atmosphere, NoonIsBlueAndSunsetIsOrangeUnderABlueZenith) {
    OpenSky sky;
    const std::vector<vec3> directions{skyDirection(90), skyDirection(2), skyDirection(2, 180)};
    const std::vector<vec3> noon = sky.lightUnder(withSunAt(50), directions);
    EXPECT_GT(noon[0].b, 2 * noon[0].r);
    EXPECT_THAT(noon[2], rgbNear(noon[2].g, 0.25F));
    EXPECT_THAT(noon[2], rgbAtLeast(noon[0]));
    const std::vector<vec3> sunset = sky.lightUnder(withSunAt(0), directions);
    EXPECT_GT(sunset[0].b, 1.5F * sunset[0].r);
    EXPECT_GT(sunset[1].r, 1.5F * sunset[1].g);
    EXPECT_GT(sunset[1].g, 1.5F * sunset[1].b);
    EXPECT_GT(sunset[1].r, 3 * sunset[2].r);
}

TEST(Atmosphere, TwilightFadesEvenlyAndStaysBlue) {
    OpenSky sky;
    const std::vector<vec3> zenith{{0, 1, 0}};
    const vec3 atSunset = sky.lightUnder(withSunAt(0), zenith)[0];
    vec3 last = atSunset;
    for (int depression = 1; depression <= 10; ++depression) {
        const vec3 light = sky.lightUnder(withSunAt(-depression), zenith)[0];
        EXPECT_THAT(light, testing::AllOf(rgbAtMost(last), rgbAtLeast(0.4F * last))) << depression;
        EXPECT_GT(light.b, 1.5F * std::max(light.r, light.g)) << depression;
        last = light;
    }
    EXPECT_GT(last.b, 0.01F * atSunset.b);

    // In nature the ground gets about 500 lux at sunset, and 3 when the sun is 6 degrees under the horizon.
    const auto illuminance = [&](double elevation) {
        const Atmosphere natural = withSunAt(elevation, 0, {.solarIrradiance = grey(128000), .twilightAdaptation = 0});
        return luminance(irradianceFrom(sky.lightUnder(natural, allAround()), {0, 1, 0}));
    };
    EXPECT_NEAR(std::log2(illuminance(0) / 500), 0, 1);
    EXPECT_NEAR(std::log2(illuminance(-6) / 3), 0, 1.5);
}

TEST(Atmosphere, TheSkyIsFiniteAtEveryExtreme) {
    OpenSky sky;
    for (const Atmosphere& atmosphere :
         {Atmosphere{.toSun = {0, 1e-30F, 0}, .haze = 0, .groundAlbedo = {}}, Atmosphere{.toSun = {0, -1e30F, 0}},
          withSunAt(0, 0, {.haze = 100, .groundAlbedo = grey(1)}), Atmosphere{.haze = 100, .groundAlbedo = grey(1)},
          withSunAt(-12, 0, {.haze = 0, .twilightAdaptation = 1})}) {
        std::vector<vec3> directions = allAround(512);
        directions.insert(directions.end(), {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}});
        EXPECT_THAT(sky.lightUnder(atmosphere, directions), allMatch({vec3(0), vec3(100)}));
    }
}

TEST(Atmosphere, TheSkyFollowsTheSunsAzimuthAndNotItsOwnRotation) {
    OpenSky sky;
    const auto ring = [](double from) {
        std::vector<vec3> directions(24);
        std::ranges::generate(directions, [&] { return skyDirection(6, from += 15); });
        return directions;
    };
    const std::vector<vec3> first = sky.lightUnder(withSunAt(5, 0), ring(0));
    EXPECT_THAT(first, allBelow(first.back())); // That one is beside the sun.
    orThrow(sky.scene.setSky({rgb(cool), 1}));
    std::vector<vec3> turned = sky.lightUnder(withSunAt(5, 130), ring(130));
    std::ranges::for_each(turned, [](vec3& light) { light /= cool; });
    EXPECT_THAT(relativeError(turned, first), rgbAtMost(0.001F));
}

TEST(Atmosphere, TheDiscHoldsTheSunsIrradianceAndAnApplicationDrawsTheSame) {
    OpenSky sky;
    constexpr int side = 96;
    // A sun on the horizon shows half of its disc. One without a size is drawn 0.002 radians wide.
    for (const auto& [elevation, diameter, shown] :
         {std::tuple(40.0, 0.00925F, 1.0F), {40.0, 0.1F, 1.0F}, {40.0, 0.0F, 1.0F}, {0.0, 0.00925F, 0.5F}}) {
        sky.set(withSunAt(elevation, 70));
        orThrow(sky.scene.setSun({sky.atmosphere.toSun, rgb(warm), diameter}));
        const float step = 1.2F * std::max(diameter, 0.002F) / side;
        std::vector<vec3> directions;
        for (int i = 0; i < side * side; ++i) {
            const vec2 offset = (vec2(ivec2(i % side, i / side)) - (side - 1) / 2.0F) * step;
            directions.push_back(glm::normalize(skyDirection(elevation, 70) + offset.x * skyDirection(0, 160) +
                                                offset.y * skyDirection(elevation + 90, 70)));
        }
        const SkyLook look = sky.look(directions);
        const vec3 disc = (meanOf(look.seen) - meanOf(look.lighting)) * (side * step) * (side * step);
        EXPECT_THAT(disc, rgbNear(shown * warm, 0.01F)) << diameter;
        EXPECT_THAT(look.lighting, allBelow(5));
        EXPECT_THAT(relativeError(look.drawn, look.seen), rgbAtMost(0.002F));
    }
    const SkyLook look = sky.look(allAround());
    EXPECT_THAT(relativeError(look.drawn, look.seen), rgbAtMost(0.001F));
}

TEST(Atmosphere, AnImageEndsItAndItsViewLasts) {
    OpenSky sky;
    EXPECT_TRUE(failsWith(sky.scene.atmosphereImage(), ErrorCode::InvalidArgument, "setAtmosphere"));
    const std::vector<vec3> directions{skyDirection(30), skyDirection(-30)};
    const std::vector<vec3> first = sky.lightUnder(withSunAt(30), directions);
    EXPECT_FALSE(sky.view.needsNextEventEstimation());
    VkImageView view = orThrow(sky.scene.atmosphereImage()).view;

    const std::vector<float> pixels(size_t{3} * 64 * 128, 2); // As large as the atmosphere's image.
    orThrow(sky.scene.setSkyImage({64, 128, pixels}));
    EXPECT_THAT(sky.look(directions).seen, allNear(2, 0.001F));
    EXPECT_EQ(sky.lightUnder(withSunAt(30), directions), first);
    orThrow(sky.scene.setSkyImage({}));
    EXPECT_THAT(sky.look(directions).seen, allNear(1, 0));
    EXPECT_EQ(orThrow(sky.scene.atmosphereImage()).view, view);
}

TEST(Atmosphere, TheLogSaysHowMuchOfTheLightIsNew) {
    OpenSky sky;
    const std::vector<vec3> directions = allAround(1024);
    for (const auto& [before, after] : {std::pair(withSunAt(60), withSunAt(59.5)),
                                        {withSunAt(30), withSunAt(30, 1)},
                                        {withSunAt(3), withSunAt(2.8)},
                                        {withSunAt(-5), withSunAt(-5.2)},
                                        {withSunAt(60), withSunAt(-3)},
                                        {withSunAt(40), withSunAt(40, 0, {.haze = 1.2F})},
                                        {withSunAt(40), withSunAt(40, 0, {.groundAlbedo = grey(0.3F)})},
                                        {withSunAt(40), withSunAt(40, 0, {.solarIrradiance = grey(10)})}}) {
        const std::vector<vec3> old = sky.lightUnder(before, directions);
        sky.loggedChanges();
        const std::vector<vec3> now = sky.lightUnder(after, directions);
        const float measured = largest(glm::min(relativeError(now, old), relativeError(old, now)));
        EXPECT_THAT(sky.loggedChanges(),
                    testing::ElementsAre(testing::AllOf(testing::Gt(measured / 2.5F), testing::Lt(measured * 2.5F))))
            << after.toSun.y;
    }
}

TEST(Atmosphere, OnlyWhatChangesIsLoggedAndRedrawn) {
    OpenSky sky;
    const auto passesFor = [&](const Atmosphere& atmosphere) {
        for (uint32_t frame = 0; frame <= renderer::VulkanDevice::framesInFlight; ++frame) { // Timings come so late.
            sky.lightUnder(atmosphere, {{0, 1, 0}});
        }
        return passesOfLastFrame("scene.");
    };
    passesFor(withSunAt(20));
    sky.loggedChanges();
    EXPECT_THAT(passesFor(withSunAt(20)), testing::IsEmpty());
    EXPECT_THAT(sky.loggedChanges(), testing::IsEmpty());
    EXPECT_THAT(passesFor(withSunAt(20, 33)), testing::IsEmpty());
    EXPECT_THAT(passesFor(withSunAt(21, 33)), testing::ElementsAre("scene.sky_view"));
}

TEST(Atmosphere, BadValuesAreRefusedAndChangeNothing) {
    OpenSky sky;
    const std::vector<vec3> before = sky.lightUnder(withSunAt(20), allAround(64));
    sky.loggedChanges();
    for (const auto& [bad, field] : {std::pair(Atmosphere{.toSun = {}}, "toSun"),
                                     {{.toSun = {NAN, 1, 0}}, "toSun"},
                                     {{.toSun = {INFINITY, 1, 0}}, "toSun"},
                                     {{.solarIrradiance = {1, -1, 1}}, "solarIrradiance"},
                                     {{.solarIrradiance = {1, 1, INFINITY}}, "solarIrradiance"},
                                     {{.haze = -1}, "haze"},
                                     {{.haze = NAN}, "haze"},
                                     {{.haze = 101}, "haze"},
                                     {{.groundAlbedo = {0, 2, 0}}, "groundAlbedo"},
                                     {{.twilightAdaptation = NAN}, "twilightAdaptation"}}) {
        EXPECT_TRUE(failsWith(sky.scene.setAtmosphere(bad), ErrorCode::InvalidArgument, field));
        EXPECT_EQ(sunThrough(bad), Sun()) << field;
    }
    EXPECT_EQ(sky.look(allAround(64)).lighting, before);
    EXPECT_THAT(sky.loggedChanges(), testing::IsEmpty());
}

// The gather is specialised for a sky that is not sampled, and must look this one up all the same. The suite's name
// puts it in the process of the gather's tests, whose compiled shaders it shares.
TEST(AtmosphereGather, AFloorGetsTheSkysIrradiance) {
    const Atmosphere sunset = withSunAt(2, 40);
    const vec3 exact = irradianceFrom(OpenSky().lightUnder(sunset, allAround()), {0, 1, 0});
    TestScene setup = coarseScene(floorOnly(4), Gi::Ddgi, 2);
    orThrow(setup.scene.setSky({{1, 1, 1}}));
    orThrow(setup.scene.setAtmosphere(sunset));
    const renderer::ViewParams fromAbove{{.eye = {0, 3, 0}, .target = {0.1, 0, 0}}, renderer::Aov::Irradiance};
    const renderer::RendererOptions gathering{.taa = false, .resolve = {.gather = true, .gatherRays = 4 * 64 * 64}};
    EXPECT_THAT(meanOf(pixelsOf(setup.render(fromAbove, {24, 24}, 16, gathering))), rgbNear(exact, 0.05F));
    setup.measureAt({{{0, 0, 0}}});
    EXPECT_THAT(setup.run(1)[0], rgbNear(exact, 0.05F));
}

} // namespace
} // namespace aglow::tests
