// The light of DDGI probes, saved as bytes and loaded again.
#include "support/support.h"

#include "assets/files.h"

namespace aglow::tests {
namespace {

constexpr DdgiOptions few{.spacing = 1.8F, .maxProbes = 512, .rayBudget = 16384};

// Its light takes many frames to build up.
Model brightFurnace() {
    return coloredFurnace(dmat4(1), brightAlbedo);
}

std::vector<std::byte> snapshotOf(TestScene& setup) {
    vulkan().frame([&](VkCommandBuffer commands) {
        setup.lighting.record(commands, setup.focus);
        orThrow(setup.lighting.ddgi()->recordSnapshot(commands));
    });
    vulkan().waitUntilIdle();
    return orThrow(setup.lighting.ddgi()->snapshot());
}

std::vector<std::byte> storedSnapshot() {
    const std::string file = assets::readFile(AGLOW_SOURCE_DIR "/tests/ddgi/version-1.snapshot");
    const std::span<const std::byte> bytes = std::as_bytes(std::span(file));
    return {bytes.begin(), bytes.end()};
}

TEST(SavedStreaming, TheFirstFrameHasTheSavedLightWhateverTheOriginAndTheOptions) {
    TestScene first(brightFurnace(), Gi::Ddgi, few);
    first.measureAt(wallPoints(roomSize, 0.5F));
    EXPECT_THAT(meanOf(first.run(1)), rgbAtMost(0.7F * furnaceIrradiance(brightAlbedo)));
    const std::vector<vec3> saved = first.run(60);
    const std::vector<std::byte> bytes = snapshotOf(first);
    EXPECT_TRUE(failsWith(first.lighting.ddgi()->snapshot(), ErrorCode::InvalidArgument, "recordSnapshot"));

    for (const DdgiOptions& options : {few, DdgiOptions{.spacing = 1, .maxProbes = 1024, .rayBudget = 16384}}) {
        TestScene second(brightFurnace(), Gi::Ddgi, options);
        orThrow(second.scene.setOrigin({30, 0, -7}));
        orThrow(second.lighting.ddgi()->restore(bytes));
        second.measureAt(wallPoints(roomSize, 0.5F));
        EXPECT_THAT(relativeError(second.run(1), saved), rgbAtMost(0.02F));
        for (int frame = 0; frame < 60; ++frame) {
            ASSERT_THAT(second.run(1), allNear(furnaceIrradiance(brightAlbedo), 0.1F)) << frame;
        }
    }
}

TEST(SavedStreaming, VersionOneLightsItsRoomAndThenFollowsTheScene) {
    TestScene same(brightFurnace(), Gi::Ddgi, few);
    orThrow(same.lighting.ddgi()->restore(storedSnapshot()));
    same.measureAt(wallPoints(roomSize, 0.5F));
    EXPECT_THAT(same.run(1), allNear(furnaceIrradiance(brightAlbedo), 0.04F));

    TestScene darker(coloredFurnace(), Gi::Ddgi, few);
    orThrow(darker.lighting.ddgi()->restore(storedSnapshot()));
    darker.measureAt(wallPoints(roomSize, 0.5F));
    EXPECT_THAT(darker.run(60), allNear(furnaceIrradiance(), 0.04F));
}

TEST(SavedStreaming, ASnapshotMayComeInTheFrameThatSwapsTheLevel) {
    Model before;
    ModelMesh ball;
    assets::addSphere(ball, {200, 0, 0}, 10, 48);
    assets::addObject(before, "ball", ball, {});
    TestScene setup(before, Gi::Ddgi, few);
    setup.run(6);
    orThrow(setup.scene.removeInstance(setup.handles.instances.front()));
    Model after = brightFurnace();
    ball = {}; // With so many triangles the scene is measured by a task.
    assets::addSphere(ball, roomSize / 2.0F, 0.02F, 48);
    assets::addObject(after, "ball", ball, after.materials.front().material);
    assets::addToScene(after, setup.scene);
    orThrow(setup.lighting.ddgi()->restore(storedSnapshot()));
    setup.measureAt(wallPoints(roomSize, 0.5F));
    for (int frame = 0; frame < 8; ++frame) {
        ASSERT_THAT(setup.run(1), allNear(furnaceIrradiance(brightAlbedo), 0.1F)) << frame;
    }
}

TEST(SavedStreaming, DamagedBytesAreRefusedAndTheLightStays) {
    TestScene setup(brightFurnace(), Gi::Ddgi, few);
    Ddgi& ddgi = *setup.lighting.ddgi();
    const std::vector<std::byte> intact = storedSnapshot();
    orThrow(ddgi.restore(intact));
    constexpr size_t versionAt = 8;
    Random random(3);
    for (int trial = 0; trial < 200; ++trial) {
        const size_t at = random.below(trial < 100 ? 256 : intact.size());
        EXPECT_TRUE(failsWith(ddgi.restore(std::span(intact).first(at)), ErrorCode::BadFile, "snapshot")) << at;
        std::vector<std::byte> damaged = intact;
        damaged[at] ^= std::byte{16};
        const bool isNewer = at >= versionAt && at < versionAt + 4;
        EXPECT_TRUE(failsWith(ddgi.restore(damaged), isNewer ? ErrorCode::Unsupported : ErrorCode::BadFile, "snapshot"))
            << at;
    }
    setup.measureAt(wallPoints(roomSize, 0.5F));
    EXPECT_THAT(setup.run(1), allNear(furnaceIrradiance(brightAlbedo), 0.04F));
}

} // namespace
} // namespace aglow::tests
