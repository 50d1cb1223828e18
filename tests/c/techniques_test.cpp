// Each technique through the C API.
#include "c/caller.h"
#include "support/images.h"

#include "assets/files.h"

#include <aglow/bakefile.h>

namespace aglow::tests {
namespace {

using testing::Contains;

AglowImageView viewOf(const TestImage& image) {
    return {image.view().view, image.view().layout};
}

std::string bytesOf(AglowBytes* bytes) {
    const std::string copy(static_cast<const char*>(aglowBytesData(bytes)), aglowBytesSize(bytes));
    aglowBytesRelease(bytes);
    return copy;
}

/// A picture of the furnace's floor, from 1 above it.
struct FloorPicture {
    template <typename Frame>
    Frame frame(void (*init)(Frame*, size_t)) const {
        Frame result = defaults(init);
        const Camera camera = cameraAbove(1, 1);
        const auto& [x, y, z, origin] = camera.worldFromView;
        result.camera.worldFromView = {{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}, {2, origin.y, 2}};
        std::ranges::copy(camera.clipFromView, result.camera.clipFromView);
        result.size = {8, 8};
        result.depth = viewOf(depth);
        result.output = viewOf(output);
        return result;
    }

    TestImage depth{uvec2(8), std::vector(64, 0.5F)};
    TestImage output{uvec2(8), vec4(-1)};
};

TEST(CApi, DdgiProbesLightPixelsAndSurviveInASnapshot) {
    Furnace api;
    AglowError* error = &api.error;
    AglowDdgiOptions options = defaults(aglowDdgiOptionsInit);
    options.spacing = 1;
    options.maxProbes = 512;
    AglowDdgi* ddgi = api.make(aglowDdgiRelease, aglowDdgiCreate, api.scene, &options);
    const auto light = [&](VkCommandBuffer commands) {
        api.ok(aglowDdgiRecord(ddgi, commands, &furnaceFocus, 1, error));
    };
    for (int frame = 0; frame < 30; ++frame) {
        api.frame(light);
    }
    AglowDdgiStatistics statistics = defaults(aglowDdgiStatisticsInit);
    api.ok(aglowDdgiStatistics(ddgi, &statistics, error));
    EXPECT_GT(statistics.probes, 0U);
    EXPECT_GT(statistics.settled, 0);
    const AglowPassTime* times = nullptr;
    size_t count = 0;
    api.ok(aglowContextPassTimes(api.context, &times, &count, error));
    EXPECT_THAT(std::vector(times, times + count),
                Contains(testing::Field(&AglowPassTime::name, testing::StartsWith("ddgi."))));

    api.frame([&](VkCommandBuffer commands) {
        light(commands);
        api.ok(aglowDdgiRecordSnapshot(ddgi, commands, error));
    });
    api.frame();
    api.frame();
    AglowBytes* bytes = nullptr;
    api.ok(aglowDdgiSnapshot(ddgi, &bytes, error));
    const std::string snapshot = bytesOf(bytes);
    ddgi = api.make(aglowDdgiRelease, aglowDdgiCreate, api.scene, &options);
    EXPECT_EQ(aglowDdgiRestore(ddgi, snapshot.data(), snapshot.size() / 2, error), AGLOW_ERROR_BAD_FILE);
    api.ok(aglowDdgiRestore(ddgi, snapshot.data(), snapshot.size(), error));

    const FloorPicture diffuse;
    const FloorPicture glossy;
    const TestImage roughness(uvec2(8), vec4(1));
    AglowGBuffer exact = defaults(aglowGBufferInit);
    exact.slack = {true, 0};
    AglowResolveFrame resolveFrame = diffuse.frame(aglowResolveFrameInit);
    AglowReflectionFrame reflectionFrame = glossy.frame(aglowReflectionFrameInit);
    resolveFrame.gBuffer = reflectionFrame.gBuffer = &exact;
    reflectionFrame.roughness.image = viewOf(roughness);
    AglowResolve* resolve = api.make(aglowResolveRelease, aglowResolveCreate, api.scene, nullptr);
    AglowReflections* reflections = api.make(aglowReflectionsRelease, aglowReflectionsCreate, api.scene, nullptr);
    api.frame([&](VkCommandBuffer commands) {
        light(commands);
        api.ok(aglowResolveRecord(resolve, commands, aglowDdgiProbes(ddgi), &resolveFrame, error));
        api.ok(aglowReflectionsRecord(reflections, commands, aglowDdgiProbes(ddgi), &reflectionFrame, error));
    });
    const vec3 radiance = warm / (1.0F - wallAlbedo);
    EXPECT_THAT(diffuse.output.colors(), allNear(glm::pi<float>() * radiance, 0.05F));
    EXPECT_THAT(glossy.output.colors(), allNear(radiance, 0.05F));
}

TEST(CApi, TheSunsShadowFollowsTheApplicationsMap) {
    Furnace api;
    AglowSun sun = defaults(aglowSunInit);
    sun.irradiance = {warm.r, warm.g, warm.b};
    api.ok(aglowSceneSetSun(api.scene, &sun, &api.error));
    AglowShadows* shadows = api.make(aglowShadowsRelease, aglowShadowsCreate, api.scene, nullptr);

    const FloorPicture picture;
    AglowShadowFrame frame = picture.frame(aglowShadowFrameInit);
    const AglowShadowCascade cascade{frame.camera, {{0, 0}, {8, 8}}, 0};
    AglowShadowMap map = defaults(aglowShadowMapInit);
    map.cascades = {&cascade, 1};
    frame.map = &map;
    for (const auto& [blockerDepth, visibility] : {std::pair(1.0F, 1.0F), std::pair(0.1F, 0.0F)}) {
        const TestImage depth(uvec2(8), std::vector(64, blockerDepth), true);
        map.depth = viewOf(depth);
        api.frame([&](VkCommandBuffer commands) { api.ok(aglowShadowsRecord(shadows, commands, &frame, &api.error)); });
        EXPECT_THAT(picture.output.colors()[4 * 8 + 4], rgbWithin(visibility, 0.01F));
    }
}

TEST(CApi, ABakeIsMadeAndSaved) {
    Furnace api;
    AglowBakeOptions options = defaults(aglowBakeOptionsInit);
    options.spacing = 2;
    options.layoutOnly = true;
    AglowBaker* baker = api.make(aglowBakerRelease, aglowBakerCreate, api.scene, &options);
    AglowBakeProgress progress = defaults(aglowBakeProgressInit);
    for (int frame = 0; frame < 1000 && !progress.finished; ++frame) {
        api.frame([&](VkCommandBuffer commands) { api.ok(aglowBakerRecord(baker, commands, &progress, &api.error)); });
    }
    AglowBytes* bytes = nullptr;
    api.ok(aglowEncodeBake(api.make(aglowBakeRelease, aglowBakerResult, baker), &bytes, &api.error));

    const Scratch scratch;
    const std::string path = scratch.write("caf\xC3\xA9.bake", bytesOf(bytes));
    const AglowBakeFile* file = api.make(aglowBakeFileRelease, aglowBakeFileOpen, path.c_str());
    const AglowBakeIndex* index = api.make(aglowBakeIndexRelease, aglowBakeFileIndex, file);
    bool isOf = false;
    api.ok(aglowBakeIndexIsOf(index, api.scene, &isOf, &api.error));
    EXPECT_TRUE(isOf);
    AglowBakeStatistics statistics = defaults(aglowBakeStatisticsInit);
    api.ok(aglowBakeIndexStatistics(index, &statistics, &api.error));
    EXPECT_EQ(statistics.spacing, 2);
    EXPECT_TRUE(isSame(statistics, orThrow(BakeFile::open(path)).index().statistics()));
}

TEST(CApi, ABakesBlocksAreTakenApartAndLoaded) {
    Furnace api;
    AglowError* error = &api.error;
    const std::string stored = assets::readFile(AGLOW_SOURCE_DIR "/tests/bakes/version-2.bake");
    const AglowBakeFile* file = api.make(aglowBakeFileRelease, aglowBakeFileFromMemory, stored.data(), stored.size());
    const AglowBake* whole = api.make(aglowBakeRelease, aglowBakeFileAll, file);
    const AglowBakeIndex* index = api.make(aglowBakeIndexRelease, aglowBakeIndex, whole);
    uint32_t count = 0;
    api.ok(aglowBakeBlockCount(whole, &count, error));
    std::vector<AglowBakedBlock*> blocks(count);
    for (uint32_t number = 0; number < count; ++number) {
        blocks[number] = api.make(aglowBakedBlockRelease, aglowBakeBlock, whole, number);
    }
    AglowBakedBlock* beyond = nullptr;
    EXPECT_TRUE(api.refuses(aglowBakeBlock(whole, count, &beyond, error), "the count of blocks"));

    const auto loadedBlocks = [&](const AglowPrt* prt) {
        AglowPrtStatistics statistics = defaults(aglowPrtStatisticsInit);
        api.ok(aglowPrtStatistics(prt, &statistics, error));
        return statistics.loadedBlocks;
    };
    const AglowBake* again = api.make(aglowBakeRelease, aglowBakeCreate, index, blocks.data(), blocks.size());
    EXPECT_EQ(loadedBlocks(api.make(aglowPrtRelease, aglowPrtCreate, api.scene, again, nullptr)), count);
    AglowPrt* prt = api.make(aglowPrtRelease, aglowPrtCreateFromIndex, api.scene, index, nullptr);
    api.ok(aglowPrtLoad(prt, api.make(aglowBakedBlockRelease, aglowBakeFileBlock, file, 0U), error));
    EXPECT_EQ(loadedBlocks(prt), 1U);
    api.ok(aglowPrtUnload(prt, 0, error));
    EXPECT_EQ(loadedBlocks(prt), 0U);

    const AglowShadowMap empty = defaults(aglowShadowMapInit);
    api.frame([&](VkCommandBuffer commands) {
        EXPECT_TRUE(api.refuses(aglowPrtRecord(prt, commands, nullptr, 1, nullptr, error), "foci is null"));
        EXPECT_TRUE(api.refuses(aglowPrtRecord(prt, commands, &furnaceFocus, 1, &empty, error), "map"));
    });
}

} // namespace
} // namespace aglow::tests
