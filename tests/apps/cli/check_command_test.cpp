// `aglow check`, which compares a technique with the path tracer.
#include "support/command.h"

namespace aglow::tests {
namespace {

using CheckCommands = Command;

TEST_F(CheckCommands, PassesAGoodSetUp) {
    const auto report = nlohmann::json::parse(output(
        "check cornell --size 48x48 --frames 64 --reference-frames 128 --probe-spacing 0.4 --ray-budget 65536 --json"));
    EXPECT_EQ(report["passes"], true);
    EXPECT_EQ(report["technique"], "DDGI and a gather");
    EXPECT_LT(report["error"], 0.06);
    EXPECT_NEAR(report["views"][0]["picture"]["energy"], 1, 0.05);
    EXPECT_NEAR(report["views"][0]["energy"], 1, 0.05);
    const std::string page = assets::readFile(scratch.path("aglow-check.html"));
    EXPECT_THAT(page, HasSubstr("src=\"data:image/png;base64,"));
    EXPECT_THAT(page, testing::Not(HasSubstr("http")));
}

TEST_F(CheckCommands, FailsABadOneAndPointsAtTheCause) {
    // A low shed on one corner of the ground, open toward -Z. No probe falls inside it.
    scratch.write("shed.obj", assets::readFile(scratch.path("ground.obj")) +
                                  "v 1 1 1\nv 1 1 4\nv 4 1 4\nv 4 1 1\nv 1 0 1\nv 1 0 4\nv 4 0 4\nv 4 0 1\n"
                                  "f 5 6 7 8\nf 9 10 6 5\nf 10 11 7 6\nf 11 12 8 7\n");
    const Outcome outcome =
        aglow("check shed.obj --size 64x48 --frames 32 --reference-frames 128 --probe-spacing 10 --gather off "
              "--ray-budget 4096 --sky 1 --sun-irradiance 0 --eye 2.5,0.6,-1 --target 2.5,0.2,3 --json --device "
              "llvmpipe --validate");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("above --max-error 10"));
    const auto worst = nlohmann::json::parse(outcome.out)["views"][0]["spots"][0];
    EXPECT_NEAR(worst["position"][0], 2.5, 1.51);
    EXPECT_NEAR(worst["position"][2], 2.5, 1.51);
    EXPECT_THAT(worst["advice"], HasSubstr("--probe-spacing"));
}

TEST_F(CheckCommands, BlamesDirectLightOnShadowsAndFliesThePath) {
    // The lid slides away while the camera crosses the edge of its shadow. The shadow map does not reach the floor.
    scratch.write("stage.gltf", stage(true));
    scratch.write("path.toml", "eye = [1, 1, 0.5]\ntarget = [1, 0, 0]\nfps = 8\n[objects.Lid]\nbounce = false\n"
                               "[cameras.Start]\neye = [1, 1, 0.5]\ntarget = [1, 0, 0]\nfov = 17.188734\ntime = 0\n"
                               "[cameras.End]\neye = [3, 1, 0.5]\ntarget = [3, 0, 0]\ntime = 0.5\n");
    const Outcome outcome = aglow("check stage.gltf --config path.toml --size 16x16 --gi none --sky 0 --sun 0,1,0 "
                                  "--sun-shadows filtered --shadow-distance 0.01 --frames 4 --warmup 4 "
                                  "--reference-frames 8 --json --device llvmpipe --validate");
    EXPECT_EQ(outcome.status, 1);
    const auto report = nlohmann::json::parse(outcome.out);
    ASSERT_EQ(report["views"].size(), 2) << "the saved view is a bookmark's, and replaces the scene's camera";
    EXPECT_EQ(report["views"][0]["passes"], true) << "the lid must not have moved over End";
    const auto& start = report["views"][1];
    EXPECT_EQ(start["passes"], false);
    EXPECT_EQ(start["part"], "direct");
    EXPECT_EQ(start["advice"], "--sun-shadows traced");

    const auto& path = report["path"];
    ASSERT_EQ(path["moments"].size(), 3);
    EXPECT_DOUBLE_EQ(path["moments"][1]["time"], 0.25);
    EXPECT_NEAR(path["moments"][1]["eye"][0], 2, 1e-6);
    EXPECT_EQ(path["moments"][1]["passes"], false) << "the lid must have moved over the camera";
    EXPECT_EQ(path["worst"]["cause"], "shadow-map");
    EXPECT_THAT(assets::readFile(scratch.path("aglow-check.html")), HasSubstr("The worst moment"));
}

TEST_F(CheckCommands, LetsLightSettleAndBlamesReflectionsOnTheirOptions) {
    // Two mirrors meet at a right angle behind the ground, so that rays bounce twice between them.
    scratch.write("mirrors.mtl", "newmtl ground\nKd 0.2 0.2 0.2\nnewmtl mirror\nKd 0.9 0.9 0.9\n");
    scratch.write("mirrors.obj", "mtllib mirrors.mtl\nusemtl ground\n" + assets::readFile(scratch.path("ground.obj")) +
                                     "v 0 0 -4\nv 0 3 -4\nv -3 0 -1\nv -3 3 -1\nv 3 0 -1\nv 3 3 -1\n"
                                     "usemtl mirror\nf 7 5 6 8\nf 5 9 10 6\n");
    scratch.write("mirrors.toml", "[material.mirror]\nroughness = 0\nmetalness = 1\n");
    const Outcome outcome =
        aglow("check mirrors.obj --config mirrors.toml --size 16x16 --eye 0,2,0 --target 0,1.7,-4 "
              "--fov 20 --sky 1 --sun-irradiance 0 --gather off --probe-spacing 2 --max-probes 512 "
              "--ray-budget 4096 --reflection-bounces 1 --reference-frames 16 --json --device llvmpipe");
    EXPECT_EQ(outcome.status, 1);
    const auto view = nlohmann::json::parse(outcome.out)["views"][0];
    EXPECT_EQ(view["settling"]["settled"], true);
    EXPECT_EQ(view["part"], "reflections");
    EXPECT_EQ(view["advice"], "--reflection-bounces 4");
    EXPECT_LT(view["error_with_advice"], view["error"].get<double>() / 2);
}

TEST_F(CheckCommands, JudgesTheReferenceByOtherPathsThanItsOwn) {
    const auto report = nlohmann::json::parse(
        output("check cornell --size 8x8 --frames 2 --reference-frames 2 --gi reference --max-error 1000 --json"));
    EXPECT_GT(report["error"], 0.001);
}

TEST_F(CheckCommands, PicksViewpointsAndKeepsNamesAsText) {
#ifdef _WIN32 // Its file names cannot hold angle brackets.
    const std::string name = "&lt;img src=x onerror=f().obj";
    const std::string escaped = "&#38;lt;img src=x onerror=f().obj";
#else
    const std::string name = "<img src=x onerror=f()>&.obj";
    const std::string escaped = "&#60;img src=x onerror=f()&#62;&#38;.obj";
#endif
    scratch.write(name, assets::readFile(scratch.path("ground.obj")));
    const std::string quickly = " --size 8x8 --frames 2 --reference-frames 2 --gi reference -o a.html --max-error 1000";
    EXPECT_THAT(output(fmt::format("check '{}' --views 2{}", name, quickly)), HasSubstr("ok   view 1"));
    const std::string page = assets::readFile(scratch.path("a.html"));
    EXPECT_THAT(page, HasSubstr(escaped));
    EXPECT_THAT(page, testing::Not(HasSubstr("<img src=x")));
    expectOneLine("check ground.obj --eye 0,1,0 --target 0,9,1 --device llvmpipe" + quickly, 1, "nothing to check");
    expectOneLine("check cornell -o a.png", 2, ".html");
}

} // namespace
} // namespace aglow::tests
