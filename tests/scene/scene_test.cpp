// The Scene API: what it refuses, how long its objects live, and its change log.
#include "support/support.h"

#include <aglow/aglow.h>

namespace aglow::tests {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr ErrorCode invalid = ErrorCode::InvalidArgument;
constexpr std::array<float, 9> triangle{0, 0, 0, 1, 0, 0, 0, 1, 0};

TEST(SceneApi, RefusesBadMeshesAndNamesTheCause) {
    TestScene setup({}, Gi::None);
    const std::array<float, 9> broken{0, 0, 0, nan, 0, 0, 0, 1, 0};
    const std::array<uint32_t, 3> past{0, 1, 3};
    const std::array<uint32_t, 2> partial{0, 1};
    const std::array<float, 3> oneNormal{0, 0, 1};
    EXPECT_TRUE(failsWith(setup.scene.addMesh({}), invalid, "positions"));
    EXPECT_TRUE(failsWith(setup.scene.addMesh({.positions = broken}), invalid, "vertex 1 is NaN"));
    EXPECT_TRUE(failsWith(setup.scene.addMesh({.positions = triangle, .indices = past}), invalid, "index 3"));
    EXPECT_TRUE(
        failsWith(setup.scene.addMesh({.positions = triangle, .indices = partial}), invalid, "whole triangles"));
    EXPECT_TRUE(
        failsWith(setup.scene.addMesh({.positions = triangle, .normals = oneNormal}), invalid, "differ in length"));
    EXPECT_TRUE(failsWith(setup.scene.addMesh({.positions = {triangle.data(), 3'000'000'000}}),
                          ErrorCode::LimitExceeded, "MiB"));
}

TEST(SceneApi, ARefusedEditChangesNothing) {
    TestScene setup(coloredFurnace(), Gi::Reference);
    const InstanceHandle walls = setup.handles.instances[0];
    EXPECT_TRUE(failsWith(setup.scene.setTransform(walls, {.y = {0, 0, 0}}), invalid, "singular"));
    EXPECT_TRUE(failsWith(setup.scene.setTransform(walls, {.origin = {nan, 0, 0}}), invalid, "NaN"));
    EXPECT_TRUE(failsWith(setup.scene.setMaterial(setup.handles.materials[0], {.albedo = grey(2)}), invalid, "albedo"));
    EXPECT_TRUE(failsWith(setup.scene.removeMaterial(setup.handles.materials[0]), invalid, "still uses"));
    EXPECT_TRUE(failsWith(setup.scene.addLight({.intensity = grey(-1)}), invalid, "intensity"));
    EXPECT_TRUE(failsWith(setup.scene.setSun({.toSun = {0, 0, 0}}), invalid, "direction"));
    EXPECT_TRUE(failsWith(setup.scene.setSky({grey(nan)}), invalid, "radiance"));
    EXPECT_TRUE(failsWith(setup.scene.addTexture({2, 2, {}}), invalid, "four bytes"));
    setup.measureAt(wallPoints(roomSize, 0.5F));
    EXPECT_THAT(meanOf(setup.run(32)), rgbNear(furnaceIrradiance(), 0.05F / pi));
}

TEST(SceneApi, HandlesDoNotOutliveTheirObjects) {
    TestScene setup({}, Gi::None);
    const MeshHandle mesh = orThrow(setup.scene.addMesh({.positions = triangle}));
    const InstanceHandle first = orThrow(setup.scene.addInstance({.mesh = mesh}));
    EXPECT_TRUE(failsWith(setup.scene.removeMesh(mesh), invalid, "still uses"));
    ASSERT_TRUE(setup.scene.removeInstance(first));
    const InstanceHandle second = orThrow(setup.scene.addInstance({.mesh = mesh}));
    ASSERT_EQ(first.index, second.index) << "the hard case is a slot that has been reused";
    EXPECT_TRUE(failsWith(setup.scene.setTransform(first, {}), ErrorCode::StaleHandle, "instance"));
    Scene other = orThrow(Scene::create(vulkan().context()));
    EXPECT_TRUE(failsWith(setup.scene.addInstance({.mesh = orThrow(other.addMesh({.positions = triangle}))}),
                          ErrorCode::StaleHandle, "mesh"));
    EXPECT_TRUE(failsWith(setup.scene.removeLight({}), ErrorCode::StaleHandle, "light"));
    EXPECT_EQ(setup.scene.bounds(), (Box{{0, 0, 0}, {1, 1, 0}}));
    ASSERT_TRUE(setup.scene.removeInstance(second));
    ASSERT_TRUE(setup.scene.removeMesh(mesh));
    EXPECT_TRUE(failsWith(setup.scene.addInstance({.mesh = mesh}), ErrorCode::StaleHandle, "mesh"));
    EXPECT_FALSE(setup.scene.bounds());
}

TEST(SceneApi, TexturesShrinkToTheirBudgetAndFreeTheirMemory) {
    Scene scene = orThrow(Scene::create(vulkan().context(), {.textureSize = 32, .textureBytes = 0}));
    const std::vector<uint8_t> pixels(size_t{32} * 32 * 4);
    const TextureHandle small = orThrow(scene.addTexture({1, 1, std::span(pixels).first(4)}));
    for (int i = 0; i < 3; ++i) {
        EXPECT_TRUE(scene.addTexture({32, 32, pixels}));
    }
    EXPECT_TRUE(failsWith(scene.addTexture({32, 32, pixels}), ErrorCode::LimitExceeded, "textureBytes"));
    const MaterialHandle material = orThrow(scene.addMaterial({.emissiveTexture = {small}}));
    EXPECT_TRUE(failsWith(scene.removeTexture(small), invalid, "still uses"));
    ASSERT_TRUE(scene.removeMaterial(material));
    ASSERT_TRUE(scene.removeTexture(small));
    EXPECT_TRUE(scene.addTexture({32, 32, pixels}));
}

TEST(SceneApi, MisuseOfTheFrameIsAnError) {
    EXPECT_TRUE(failsWith(Context::create({}), invalid, "instance"));
    TestScene setup({}, Gi::Ddgi);
    EXPECT_TRUE(failsWith(Ddgi::create(setup.scene, {.raysPerProbe = 100}), invalid, "raysPerProbe"));
    EXPECT_TRUE(failsWith(Ddgi::create(setup.scene, {.spacing = nan}), invalid, "spacing"));
    Ddgi& ddgi = *setup.lighting.ddgi();
    vulkan().frame([&](VkCommandBuffer commands) {
        EXPECT_TRUE(failsWith(ddgi.record(commands, Position{}), invalid, "Scene::record"));
        EXPECT_TRUE(failsWith(ddgi.descriptorSet(), invalid, "record the probes"));
        EXPECT_TRUE(failsWith(setup.scene.record(VK_NULL_HANDLE), invalid, "null"));
        EXPECT_TRUE(setup.scene.record(commands));
        EXPECT_TRUE(ddgi.record(commands, Position{}));
        EXPECT_TRUE(failsWith(ddgi.record(commands, Position{}), invalid, "once"));
    });
}

TEST(SceneApi, ObjectsMayBeDestroyedWhileTheirFrameRuns) {
    const auto held = [] {
        uint64_t bytes = 0;
        for (const MemoryUse& use : vulkan().context().memoryUse()) {
            bytes += use.name.starts_with("gpu.") ? 0 : use.bytes; // That belongs to the context, not to an object.
        }
        return bytes;
    };
    const auto idleFrames = [] {
        for (uint32_t i = 0; i < renderer::VulkanDevice::framesInFlight; ++i) {
            vulkan().frame([](VkCommandBuffer) {});
        }
    };
    idleFrames();
    const uint64_t before = held();
    vulkan().frame([](VkCommandBuffer commands) {
        std::optional<Scene> scene = orThrow(Scene::create(vulkan().context()));
        assets::addToScene(furnace(0.5F), *scene);
        Ddgi ddgi = orThrow(Ddgi::create(*scene, coarseDdgi(1)));
        orThrow(scene->record(commands));
        scene.reset();
        orThrow(ddgi.record(commands, Position{}));
    });
    EXPECT_GT(held(), before);
    idleFrames();
    EXPECT_EQ(held(), before);
    EXPECT_THAT(vulkan().context().passTimes(), testing::Contains(testing::Field(&PassTime::name, "ddgi.trace")));
}

TEST(ChangeLog, AReaderGetsEachChangeInOrderOrLearnsThatSomeWereLost) {
    scene::ChangeLog log;
    const auto add = [&](int count) {
        for (int i = 0; i < count; ++i) {
            log.add(scene::InstanceAdded{{.area = static_cast<float>(i)}});
        }
    };
    const auto since = [&](uint64_t cursor) {
        std::vector<scene::Change> changes;
        log.forEachSince(cursor, [&](const scene::Change& change) { changes.push_back(change); });
        return changes;
    };
    add(60'000);
    log.publish();
    const uint64_t cursor = log.newest();
    add(10'000); // These wrap around the ring buffer.
    EXPECT_TRUE(since(cursor).empty());
    log.publish();
    add(5);

    const std::vector<scene::Change> changes = since(cursor);
    ASSERT_EQ(changes.size(), 10'000U);
    for (size_t i = 0; i < changes.size(); ++i) {
        ASSERT_EQ(std::get<scene::InstanceAdded>(changes[i]).instance.area, static_cast<float>(i));
    }
    ASSERT_EQ(since(0).size(), 1U);
    EXPECT_TRUE(std::holds_alternative<scene::ChangesLost>(since(0)[0]));
}

} // namespace
} // namespace aglow::tests
