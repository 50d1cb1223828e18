// `aglow check`, which compares a technique with the path tracer.
#include "support/command.h"

namespace aglow::tests {
namespace {

using CheckCommands = Command;

TEST_F(CheckCommands, PassesAGoodSetUp) {
    const auto report = nlohmann::json::parse(output(
        "check cornell --size 48x48 --frames 64 --reference-frames 128 --probe-spacing 0.4 --ray-budget 65536 --json"));
    EXPECT_EQ(report["passes"], true);
    EXPECT_LT(report["error"], 0.06);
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
              "--sky 1 --sun-irradiance 0 --eye 2.5,0.6,-1 --target 2.5,0.2,3 --json --device llvmpipe --validate");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("above --max-error 10"));
    const auto worst = nlohmann::json::parse(outcome.out)["views"][0]["spots"][0];
    EXPECT_NEAR(worst["position"][0], 2.5, 1.51);
    EXPECT_NEAR(worst["position"][2], 2.5, 1.51);
    EXPECT_THAT(worst["advice"], HasSubstr("--probe-spacing"));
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
