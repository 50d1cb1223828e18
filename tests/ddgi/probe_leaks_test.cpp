// Light must not leak through walls, with either kind of probe.
#include "support/support.h"

namespace aglow::tests {
namespace {

enum class Walls { Thick, Thin, InwardSheet, OutwardSheet, DoubleSidedSheet };

Model closedRoom(Walls walls, const dmat4& pose) {
    const Material material{.albedo = grey(0.7F), .doubleSided = walls == Walls::DoubleSidedSheet};
    Model model;
    if (walls != Walls::OutwardSheet) {
        assets::addObject(model, "inside", room(vec3(0), roomSize), material, pose);
    }
    if (walls <= Walls::Thin || walls == Walls::OutwardSheet) {
        const float thickness = walls == Walls::Thick ? 0.3F : 0.04F * static_cast<float>(walls == Walls::Thin);
        assets::addObject(model, "outside", box(vec3(-thickness), roomSize + thickness), material, pose);
    }
    return model;
}

class ProbeLeaks : public testing::TestWithParam<std::tuple<Gi, Walls>> {};

// The room has no light of its own, so the exact irradiance inside is 0. Outside it is about 100 `warm`.
TEST_P(ProbeLeaks, DaylightStaysOutOfAClosedRoomAtAnyAngle) {
    const auto [gi, walls] = GetParam();
    for (uint32_t seed = 1; seed <= 2; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed + 10 * static_cast<uint32_t>(walls));
        const dvec3 offset = random.point(5);
        const dmat4 pose = glm::translate(dmat4(1), offset) * (seed == 1 ? dmat4(1) : random.rotation());
        TestScene setup = coarseScene(closedRoom(walls, pose), gi, random.between(1, 1.3F));
        orThrow(setup.scene.setSun({.toSun = {0.3F, 0.8F, 0.5F}, .irradiance = rgb(warm, 100)}));
        orThrow(setup.scene.setSky({rgb(warm, 10)}));
        std::vector<Point> points = wallPoints(roomSize, 0.05F, pose);
        points.push_back({transformPoint(pose, {2, 3.3, 2}), pose[1]});
        setup.measureAt(points);
        std::vector<vec3> light = setup.run(12);
        EXPECT_THAT(light.back(), rgbAtLeast(25.0F * warm)); // On the roof, the sky alone gives 10 pi.
        light.pop_back();
        EXPECT_THAT(light, allBelow(0.2F * warm));
    }
}

INSTANTIATE_TEST_SUITE_P(Walls, ProbeLeaks,
                         testing::Combine(testing::Values(Gi::Ddgi, Gi::Prt),
                                          testing::Values(Walls::Thick, Walls::Thin, Walls::InwardSheet,
                                                          Walls::OutwardSheet, Walls::DoubleSidedSheet)));

// Probes lie half way between whole multiples of their spacing. The last room is a pocket with a probe at its corner.
TEST(AlignedProbeLeaks, WallsThatLieOnTheGridKeepDaylightOutAndTheRoomsLightIn) {
    for (const vec3& size : {vec3(4, 3, 5), vec3(3, 2, 2), vec3(2.5F, 1, 3), vec3(0.5F)}) {
        Model model;
        assets::addObject(model, "room", room(vec3(0.5F), size + 0.5F),
                          {.albedo = rgb(wallAlbedo), .emission = rgb(warm)});
        TestScene setup(model, Gi::Ddgi, coarseDdgi(1));
        orThrow(setup.scene.setSky({rgb(cool, 100)}));
        setup.measureAt(wallPoints(size, 0.05F, glm::translate(dmat4(1), dvec3(0.5))));
        EXPECT_THAT(setup.run(20), allNear(furnaceIrradiance(), 0.03F)) << testing::PrintToString(size);
    }
}

class RoomProbeLeaks : public testing::TestWithParam<Gi> {};
INSTANTIATE_TEST_SUITE_P(Kinds, RoomProbeLeaks, testing::Values(Gi::Ddgi, Gi::Prt));

TEST_P(RoomProbeLeaks, EveryCornerOfARotatedFurnaceFindsAProbeInside) {
    for (uint32_t seed = 1; seed <= 4; ++seed) {
        Random random(seed);
        const dmat4 pose = random.rotation();
        TestScene setup = coarseScene(coloredFurnace(pose), GetParam(), 1.2F);
        setup.measureAt(wallPoints(roomSize, 0.05F, pose));
        EXPECT_THAT(setup.run(20), allNear(furnaceIrradiance(), 0.02F)) << seed;
    }
}

TEST_P(RoomProbeLeaks, ALampBehindAPartitionLightsNothingHere) {
    Model model;
    assets::addObject(model, "rooms", room({-4, 0, 0}, roomSize), {.albedo = grey(0.7F)});
    assets::addObject(model, "partition", box({-0.05F, 0, 0}, {0, 3, 5}), {.albedo = grey(0.7F)});
    model.lights.push_back({{.intensity = rgb(warm, 100), .position = {-1, 1.5, 2}}});
    TestScene setup = coarseScene(model, GetParam(), 1);
    setup.measureAt(wallPoints(roomSize, 0.05F));
    EXPECT_THAT(setup.run(16), allBelow(0.05F * warm));
    setup.measureAt({{{-2, 0, 2}}});
    EXPECT_THAT(setup.run(1)[0], rgbAtLeast(10.0F * warm));
}

} // namespace
} // namespace aglow::tests
