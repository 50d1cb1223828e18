#include "bakefile/bake_sections.h"
#include "support/support.h"

#include "assets/files.h"
#include "prt/data/baked.h"

#include <aglow/bakefile.h>

namespace aglow::tests {
namespace {

// `furnace(0.5F)`, in several blocks. Every later version must open these very files.
constexpr const char* versionOne = AGLOW_SOURCE_DIR "/tests/bakes/version-1.bake";
constexpr const char* versionTwo = AGLOW_SOURCE_DIR "/tests/bakes/version-2.bake";

Bytes storedBytes(const char* path = versionTwo) {
    const std::string text = assets::readFile(path);
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

Result<Bake> decode(std::span<const std::byte> bytes) {
    return guarded([&] { return orThrow(orThrow(BakeFile::fromMemory(bytes)).all()); });
}

std::vector<vec3> lightOf(const Model& model, const Bake& bake, uint32_t frames) {
    TestScene setup(model, bake);
    orThrow(setup.scene.setSun({.toSun = {1, 2, 1}, .irradiance = grey(3)}));
    setup.measureAt(wallPoints(roomSize, 0.3F));
    return setup.run(frames);
}

TEST(BakeFiles, AnyBakeComesBackWholeAndTheSameInputGivesTheSameBytes) {
    for (uint32_t seed = 1; seed <= 3; ++seed) {
        Random random(seed);
        Model model = floorAndWall();
        for (int i = 0; i < 4; ++i) {
            const vec3 low = random.point(2);
            assets::addObject(model, "box", box(low, low + random.between(0.3F, 2)),
                              {.albedo = grey(random.between(0, 1))}, random.rotation());
        }
        const uint32_t layer = 4 + seed + seed / 2;
        const BakeOptions options{.spacing = 1.5F,
                                  .finestLayer = layer - 1,
                                  .gapLayer = layer - 1,
                                  .surfaceLayer = layer,
                                  .raysPerProbe = 512};
        const Bake bake = *TestScene(model, options).bake;
        const Bytes bytes = orThrow(encodeBake(bake));
        const Bake back = orThrow(decode(bytes));
        EXPECT_TRUE(orThrow(encodeBake(back)) == bytes);
        EXPECT_TRUE(orThrow(encodeBake(*TestScene(model, options).bake)) == bytes);
        const std::vector<vec3> light = lightOf(model, bake, 4);
        EXPECT_THAT(meanOf(light), rgbAtLeast(0.05F));
        EXPECT_EQ(lightOf(model, back, 4), light);
    }
}

TEST(BakeFiles, EveryVersionOpensAndLightsItsRoom) {
    for (const char* path : {versionOne, versionTwo}) {
        const Bake bake = orThrow(orThrow(BakeFile::open(path)).all());
        EXPECT_GT(bake.index.blockCount(), 1U);
        EXPECT_TRUE(bake.index.isOf(TestScene(furnace(0.5F), Gi::None).scene));
        EXPECT_THAT(lightOf(furnace(0.5F), bake, 20), allNear(2 * pi, 0.01F)) << path;
    }
}

TEST(BakeFiles, VersionOneKeepsItsLightWhenItIsWrittenAgain) {
    const Bake old = orThrow(decode(storedBytes(versionOne)));
    EXPECT_EQ(lightOf(furnace(0.5F), orThrow(decode(orThrow(encodeBake(old)))), 2), lightOf(furnace(0.5F), old, 2));
}

// This compares the sections unpacked, since another release of Zstandard may compress them differently.
TEST(BakeFiles, TheCurrentVersionIsWrittenAsItWasRead) {
    const Bytes stored = storedBytes();
    EXPECT_TRUE(sectionsOf(orThrow(encodeBake(orThrow(decode(stored))))) == sectionsOf(stored));
}

TEST(BakeFiles, APathMayHoldAnyLetters) {
    const Scratch scratch;
    const std::filesystem::path path = std::filesystem::path(scratch.path("")) / u8"Küche 厨房🙂.bake";
    EXPECT_TRUE(failsWith(BakeFile::open(path), ErrorCode::BadFile, "cannot open the bake: "));
    std::filesystem::copy_file(versionTwo, path);
    EXPECT_EQ(orThrow(encodeBake(orThrow(orThrow(BakeFile::open(path)).all()))),
              orThrow(encodeBake(orThrow(decode(storedBytes())))));
}

TEST(BakeFiles, ACutOrForeignOrNewerFileSaysWhatItIs) {
    Bytes bytes = storedBytes();
    for (size_t size = 0; size < bytes.size(); size += 1 + size / 8) {
        EXPECT_TRUE(failsWith(decode(std::span(bytes).first(size)), ErrorCode::BadFile, "cut short")) << size;
    }
    bytes.emplace_back();
    EXPECT_TRUE(failsWith(decode(bytes), ErrorCode::BadFile, "after its last block"));
    bytes[8] = std::byte{3};
    EXPECT_TRUE(failsWith(decode(bytes), ErrorCode::Unsupported, "version 3"));
    bytes[0] = std::byte{'B'};
    EXPECT_TRUE(failsWith(decode(bytes), ErrorCode::BadFile, "not an Aglow bake"));
    EXPECT_TRUE(failsWith(BakeFile::open(Scratch().path("lost")), ErrorCode::BadFile, "cannot open"));
}

TEST(BakeFiles, AFlippedBitIsRefusedUnlessItChangesNothing) {
    const Bytes whole = storedBytes();
    Random random(2);
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
        Bytes bytes = whole;
        bytes[static_cast<size_t>(random.between(0, static_cast<float>(bytes.size())))] ^= std::byte{1} << trial % 8;
        const Result<Bake> bake = decode(bytes);
        refused += bake ? 0 : 1;
        EXPECT_TRUE(!bake || sectionsOf(bytes) == sectionsOf(whole));
    }
    EXPECT_GT(refused, 290);
}

class VersionedBakeFiles : public testing::TestWithParam<uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Versions, VersionedBakeFiles, testing::Values(1U, 2U));

TEST_P(VersionedBakeFiles, WhatHidesBehindGoodChecksumsIsRefusedOrHarmless) {
    const std::vector<Bytes> whole = sectionsOf(storedBytes(GetParam() == 1 ? versionOne : versionTwo));
    Random random(3);
    const auto below = [&](size_t end) { return static_cast<size_t>(random.between(0, static_cast<float>(end))); };
    std::set<std::string> messages;
    std::vector<Bytes> accepted = whole;
    for (int trial = 0; trial < 600; ++trial) {
        std::vector<Bytes> sections = accepted;
        Bytes& section = sections[below(sections.size())];
        section[below(trial % 2 == 0 ? section.size() : std::min<size_t>(section.size(), 600))] =
            static_cast<std::byte>(below(256));
        if (const Result<Bake> bake = decode(fileOf(sections, GetParam()))) {
            accepted = sections;
        } else {
            EXPECT_EQ(bake.error().code, ErrorCode::BadFile);
            messages.insert(bake.error().message);
        }
    }
    EXPECT_GT(messages.size(), 8U);
    EXPECT_FALSE(accepted == whole);
    EXPECT_THAT(lightOf(furnace(0.5F), orThrow(decode(fileOf(accepted, GetParam()))), 4), allMatch(rgbAtLeast(0)));
}

TEST(BakeFiles, BlocksLoadAndUnloadOneByOne) {
    const BakeFile file = orThrow(BakeFile::open(versionTwo));
    TestScene setup(furnace(0.5F), Bake{file.index(), {}});
    setup.measureAt(wallPoints(roomSize, 0.3F));
    EXPECT_THAT(setup.run(2), allBelow(0));

    for (uint32_t block = file.index().blockCount(); block-- > 0;) {
        orThrow(setup.prt().load(orThrow(file.block(block))));
        setup.run(1);
    }
    EXPECT_THAT(setup.run(20), allNear(2 * pi, 0.01F));
    EXPECT_EQ(setup.prt().statistics().loadedProbes, file.index().statistics().probes);

    const dvec3 inside =
        glm::clamp(dvec3(0.3), toGlm(*file.index().blockBounds(0)).min, toGlm(*file.index().blockBounds(0)).max);
    setup.measureAt({{inside}, {dvec3(roomSize) - 0.3}});
    orThrow(setup.prt().unload(0));
    EXPECT_THAT(setup.run(20), testing::ElementsAre(vec3(0), rgbWithin(2 * pi, 0.3F))); // It lacks some bounces.
    EXPECT_TRUE(failsWith(setup.prt().unload(0), ErrorCode::InvalidArgument, "not loaded"));
    EXPECT_TRUE(failsWith(setup.prt().load(orThrow(file.block(1))), ErrorCode::InvalidArgument, "loaded already"));
    EXPECT_TRUE(
        failsWith(setup.prt().load(orThrow(decode(storedBytes())).blocks[0]), ErrorCode::InvalidArgument, "another"));
    EXPECT_TRUE(failsWith(file.block(99), ErrorCode::InvalidArgument, "no block"));
    orThrow(setup.prt().load(orThrow(file.block(0))));
    EXPECT_THAT(setup.run(20), allNear(2 * pi, 0.01F));
}

} // namespace
} // namespace aglow::tests
