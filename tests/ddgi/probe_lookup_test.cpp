// DDGI probes are right wherever they are looked up: beside a wall, beyond the scene, and in spaces smaller than a
// cell.
#include "support/support.h"

namespace aglow::tests {
namespace {

// The points of `wallPoints`, moved along their normals.
std::vector<Point> pointsOffWalls(const vec3& size, float inset, const dmat4& pose, double height) {
    std::vector<Point> points = wallPoints(size, inset, pose);
    for (Point& point : points) {
        point.position += height * glm::normalize(point.normal);
    }
    return points;
}

std::vector<Point> turnedAround(std::vector<Point> points) {
    for (Point& point : points) {
        point.normal = -point.normal;
    }
    return points;
}

// Outside, the irradiance is about pi `warm`.
TEST(ProbeLookup, APointThatFacesAWallFromCloseByStaysOnItsSide) {
    Random random(3);
    for (const bool facesInward : {true, false}) {
        const dmat4 pose = facesInward ? random.rotation() : dmat4(1);
        Model model;
        assets::addObject(model, "room", (facesInward ? room : box)(vec3(0), roomSize), {}, pose);
        TestScene setup(model, Gi::Ddgi, coarseDdgi(1.1F));
        orThrow(setup.scene.setSky({rgb(warm)}));
        setup.run(12);
        for (const double height : {0.002, 0.01, 0.04}) {
            setup.measureAt(turnedAround(pointsOffWalls(roomSize, 0.2F, pose, height)));
            EXPECT_THAT(setup.run(1), allBelow(0.002F * warm)) << height;
        }
    }
}

TEST(ProbeLookup, APointJustUnderTheSurfaceOfAWallStillGetsItsLight) {
    Model model = coloredFurnace();
    assets::addObject(model, "outside", box(vec3(-0.4F), roomSize + 0.4F), {});
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1.1F));
    setup.measureAt(pointsOffWalls(roomSize, 0.2F, dmat4(1), -0.01));
    EXPECT_THAT(setup.run(20), allNear(furnaceIrradiance(), 0.02F));
}

// A black slab that emits `warm` upward hides the part F of a sky, so E = pi (F warm + (1 - F) cool).
TEST(ProbeLookup, BeyondTheSceneItsLightFallsOffWithItsFormFactor) {
    TestScene setup(floorOnly(1, {.albedo = grey(0), .emission = rgb(warm, 4)}), Gi::Ddgi, coarseDdgi(0.25F));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.run(40);
    for (const dvec3& position : {dvec3(0, 1.5, 0), dvec3(0.5, 3, -1), dvec3(3, 4, 2), dvec3(0, 1e4, 0)}) {
        const glm::dvec2 below(position.x, position.z);
        const auto fromSlab = static_cast<float>(rectangleIrradiance(-1.0 - below, 1.0 - below, position.y));
        setup.measureAt({{position, {0, -1, 0}}, {position, {0, 1, 0}}});
        const std::vector<vec3> light = setup.run(1);
        EXPECT_THAT(light[0], rgbNear(fromSlab * 4 * warm + (pi - fromSlab) * cool, 0.08F)) << position.y;
        EXPECT_THAT(light[1], rgbNear(pi * cool, 0.02F)) << position.y;
    }
}

// Only the lower half of the sky shines, and the slab hides it from the probes above it.
TEST(ProbeLookup, FarFromTheSceneAPointGetsTheSkyImage) {
    TestScene setup(floorOnly(2), Gi::Ddgi, coarseDdgi(1));
    std::vector<float> pixels(size_t{3} * 64, 1);
    std::fill_n(pixels.begin(), pixels.size() / 2, 0.0F);
    orThrow(setup.scene.setSkyImage({1, 64, pixels}));
    setup.measureAt({{{0, 200, 0}, {0, -1, 0}}, {{0, 200, 0}, {1, 0, 0}}});
    for (const vec3& sky : {cool, warm}) {
        orThrow(setup.scene.setSky({rgb(sky)}));
        const std::vector<vec3> light = setup.run(32);
        EXPECT_THAT(light[0], rgbNear(pi * sky, 0.05F));
        EXPECT_THAT(light[1], rgbNear(pi / 2 * sky, 0.05F));
    }
}

// A closed space that is smaller than a cell, in which the spacing is 1.
struct Pocket {
    vec3 size;
    float wallThickness = 0;
    dmat4 pose;
};

std::vector<Pocket> pockets() {
    Random random(5);
    const auto at = [](const dvec3& position) { return glm::translate(dmat4(1), position); };
    return {{vec3(0.3F), 0, at({0.8, 0.9, 0.85})},               // In the middle of a cell.
            {{0.5F, 0.4F, 0.3F}, 0.05F, at({2.3, 0.8, 3.3})},    // A cupboard across four cells.
            {vec3(0.35F), 0, at({1, 2, 3}) * random.rotation()}, // Askew.
            {{0.25F, 0.25F, 2.6F}, 0, at({2.9, 1.9, 0.2})}};     // A duct.
}

// Each pocket is a furnace, in a black room.
TEST(ProbeLookup, SpacesTooSmallForAProbeFollowTheirLightAndKeepItIn) {
    Model model;
    assets::addObject(model, "room", room(vec3(0), roomSize), {.albedo = grey(0)});
    std::vector<Point> inside;
    std::vector<Point> outside;
    const Material glowing = coloredFurnace().materials[0].material;
    for (const auto& [size, thickness, pose] : pockets()) {
        assets::addObject(model, "inside", room(vec3(0), size), glowing, pose);
        if (thickness > 0) {
            assets::addObject(model, "outside", box(vec3(-thickness), size + thickness), {}, pose);
        }
        std::ranges::copy(wallPoints(size, 0.02F, pose), std::back_inserter(inside));
        std::ranges::copy(turnedAround(pointsOffWalls(size, 0.02F, pose, -thickness)), std::back_inserter(outside));
    }
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1));
    setup.measureAt(inside);
    EXPECT_THAT(setup.run(24), allNear(furnaceIrradiance(), 0.02F));
    setup.measureAt(outside);
    EXPECT_THAT(setup.run(1), allBelow(0.01F * warm));

    Material cooler = glowing;
    cooler.emission = rgb(cool);
    for (size_t i = 0; i < model.materials.size(); ++i) {
        if (model.materials[i].material.emission != Rgb{}) {
            orThrow(setup.scene.setMaterial(setup.handles.materials[i], cooler));
        }
    }
    setup.measureAt(inside);
    EXPECT_THAT(setup.run(24), allNear(furnaceIrradiance(wallAlbedo, cool), 0.02F));
    EXPECT_TRUE(setup.settle(200));
}

TEST(ProbeLookup, ASmallClosedBoxIsDarkInDaylightUntilItIsRemoved) {
    Model model = floorOnly(2);
    const Pocket pocket = pockets()[0];
    assets::addObject(model, "box", room(vec3(0), pocket.size), {}, pocket.pose);
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt(wallPoints(pocket.size, 0.02F, pocket.pose));
    EXPECT_THAT(setup.run(16), allBelow(0.002F * cool));
    orThrow(setup.scene.removeInstance(setup.handles.instances.back()));
    setup.measureAt({{transformPoint(pocket.pose, pocket.size / 2.0F)}});
    EXPECT_THAT(setup.run(32), allNear(pi * cool, 0.03F));
}

// Four planes do not fit such creases, so their regions hold probes from both sides.
TEST(ProbeLookup, LittleDaylightGetsIntoTheCreasesOfASingleSidedCave) {
    ModelMesh sphere;
    assets::addSphere(sphere, vec3(0), 3, 24);
    ModelMesh cave{.indices = assets::insideOut(sphere).indices};
    for (const vec3& position : sphere.positions) {
        const vec3 waves = glm::sin(5.0F * position);
        cave.positions.push_back(position * (1 + 0.15F * waves.x * waves.y + 0.05F * waves.z));
    }
    std::vector<Point> points;
    for (size_t i = 0; i < cave.indices.size(); i += 3) {
        const auto corner = [&](size_t k) { return dvec3(cave.positions[cave.indices[i + k]]); };
        if (const dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0)); glm::length(normal) > 0.01) {
            points.push_back({(corner(0) + corner(1) + corner(2)) / 3.0, glm::normalize(normal)});
        }
    }
    Model model;
    assets::addObject(model, "cave", cave, {.albedo = rgb(wallAlbedo)});
    TestScene setup(model, Gi::Ddgi, coarseDdgi(1.2F));
    orThrow(setup.scene.setSky({rgb(cool)}));
    setup.measureAt(points);
    EXPECT_THAT(meanOf(setup.run(16)), rgbAtMost(0.025F * pi * cool));
}

} // namespace
} // namespace aglow::tests
