// `aglow bake`, and the commands that read its files.
#include "support/command.h"

namespace aglow::tests {
namespace {

using BakeCommands = Command;

constexpr const char* quickly = " --probe-spacing 2 --bake-rays 512";

TEST_F(BakeCommands, AFileGivesTheLightOfABakeOnTheSpot) {
    const auto report = nlohmann::json::parse(output(fmt::format("bake ground.obj -o a.bake --json{}", quickly)));
    EXPECT_EQ(report["file_bytes"], assets::readFile(scratch.path("a.bake")).size());
    EXPECT_GT(report["surfels"], 100);
    EXPECT_EQ(nlohmann::json::parse(aglow("info a.bake --json").out)["probes"], report["probes"]);
    const auto layout = nlohmann::json::parse(output(fmt::format("bake ground.obj --layout-only --json{}", quickly)));
    EXPECT_EQ(layout["probes"], report["probes"]);
    EXPECT_EQ(layout["surfels"], 0);

    const std::string sample = "sample ground.obj --points up.csv --frames 4 --sky 0.5,1,2 --sun-irradiance 0 ";
    const std::string stored = output(sample + "--baked a.bake");
    EXPECT_THAT(lastSample(stored), rgbNear(pi * cool, 0.013F)); // E = pi L
    EXPECT_EQ(output(sample + "--gi prt" + quickly), stored);
    expectOneLine("render cornell --baked a.bake -o a.png --exposure 0 --size 4x4 --frames 1 --gather off --sky 1 "
                  "--device llvmpipe",
                  0, "other geometry");

    expectOneLine(
        "render ground.obj --baked a.bake -o a.png --exposure 0 --size 4x4 --frames 1 --gather off --device llvmpipe "
        "--probe-spacing 1",
        0, "--probe-spacing does nothing with --baked");

    scratch.write("cut.bake", assets::readFile(scratch.path("a.bake")).substr(0, 500));
    expectOneLine(sample + "--baked cut.bake", 1, "cut.bake: the bake is cut short");
    expectOneLine(sample + "--baked up.csv", 1, "up.csv: it is not an Aglow bake");
}

TEST_F(BakeCommands, AnInterruptedOrFailedBakeLeavesTheOldFile) {
    scratch.write("a.bake", "old");
    EXPECT_TRUE(
        aglow("bake atrium -o a.bake --bake-rays 16384 --device llvmpipe", "", std::chrono::seconds(1)).timedOut);
    expectOneLine("bake cornell -o a.bake --probe-spacing 0.01 --max-probes 1000 --device llvmpipe", 1, "widen it");
    expectOneLine("bake cornell", 2, "-o FILE");
    expectOneLine("bake ground.obj -o ./ground.obj", 2, "is no bake");
    expectOneLine("bake ground.obj -o a.bake --bake-rays 600", 2, "--bake-rays");
    expectOneLine("info a.bake", 1, "not an Aglow bake");
    EXPECT_EQ(assets::readFile(scratch.path("a.bake")), "old");
}

TEST_F(BakeCommands, EachViewShowsSomethingOfItsOwn) {
    output("bake cornell -o a.bake --probe-spacing 0.5 --bake-rays 512");
    std::set<std::string> images;
    for (const char* aov :
         {"irradiance", "leaves", "probes", "probe-offsets", "surfels", "contributors", "fallbacks"}) {
        output(
            fmt::format("render cornell --baked a.bake --size 48x48 --frames 2 --gather off -o a.png --aov {}", aov));
        EXPECT_THAT(meanColor("a.png"), rgbAtLeast(20)) << aov;
        EXPECT_TRUE(images.insert(assets::readFile(scratch.path("a.png"))).second) << aov;
    }
    expectOneLine("render cornell -o a.png --exposure 0 --aov leaves", 2, "needs --gi prt");
}

} // namespace
} // namespace aglow::tests
