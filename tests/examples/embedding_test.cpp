// examples/embed, which .ci/check-packages builds and runs, against the command's image of the same scene.
#include "support/command.h"

namespace aglow::tests {
namespace {

using EmbeddedExample = Command;

// Sums of 5 x 5 pixels of a PFM file, since only the command anti-aliases its edges.
std::vector<vec3> blocksOf(const std::string& path) {
    constexpr size_t width = 160;
    std::vector<vec3> values(width * 90);
    const std::string file = assets::readFile(path);
    const size_t bytes = std::span(values).size_bytes();
    file.copy(reinterpret_cast<char*>(values.data()), bytes, file.size() - bytes);
    std::vector<vec3> blocks(values.size() / 25, vec3(0));
    for (size_t i = 0; i < values.size(); ++i) {
        blocks[i / width / 5 * (width / 5) + i % width / 5] += values[i];
    }
    return blocks;
}

TEST_F(EmbeddedExample, DrawsWhatTheCommandDoes) {
    const char* folder = std::getenv("AGLOW_TEST_EXAMPLE_OUTPUT");
    ASSERT_NE(folder, nullptr);
    const auto errorOf = [&](const char* image, const char* options, const char* scene = "yard") {
        output(
            fmt::format("render {}/{}.obj -o own.pfm --size 160x90 --frames 48 --eye 3,2.4,6.5 --target 0,1,0 --fov 45 "
                        "--sun 0.5,0.8,0.3 --sun-irradiance 3 --sky 0.2,0.3,0.5 --probe-spacing 1 {}",
                        folder, scene, options));
        return relativeError(blocksOf(fmt::format("{}/{}", folder, image)), blocksOf(scratch.path("own.pfm")));
    };
    EXPECT_THAT(errorOf("resolved.pfm", "--gather on"), rgbAtMost(0.03F));
    EXPECT_THAT(errorOf("streamed.pfm", "--gather on", "street"), rgbAtMost(0.03F));
    EXPECT_THAT(errorOf("sampled.pfm", "--gather off --occlusion off"), rgbAtMost(0.03F));
    EXPECT_THAT(errorOf("sampled.pfm", "--gi none --frames 1"), rgbAtLeast(0.15F)) << "indirect light must matter";

    // The green box stands in the mirror, at the pixels from (30, 45) on. A file's rows run upward.
    for (const char* image : {"resolved.pfm", "sampled.pfm"}) {
        const vec3 mirrored = blocksOf(fmt::format("{}/{}", folder, image)).at(8 * 32 + 6);
        EXPECT_GT(mirrored.g, 2 * std::max(mirrored.r, mirrored.b)) << image;
    }
}

// Only the two C libraries' rounding differs.
TEST_F(EmbeddedExample, DrawsTheSameOnWindows) {
    const char* native = std::getenv("AGLOW_TEST_EXAMPLE_OUTPUT");
    const char* windows = std::getenv("AGLOW_TEST_WINDOWS_OUTPUT");
    ASSERT_TRUE(native != nullptr && windows != nullptr);
    for (const char* image : {"resolved.pfm", "sampled.pfm"}) {
        const std::vector<vec3> expected = blocksOf(fmt::format("{}/{}", native, image));
        EXPECT_THAT(relativeError(blocksOf(fmt::format("{}/{}", windows, image)), expected), rgbAtMost(0.001F))
            << image;
    }
}

} // namespace
} // namespace aglow::tests
