// The viewer's real window, under Xvfb.
#include "support/command.h"

#include <future>
#include <thread>

namespace aglow::tests {
namespace {

using namespace std::chrono_literals;
using testing::Not;

class Window : public Command {
protected:
    ~Window() override {
        if (viewer.valid()) {
            send("key ctrl+q");
        }
    }

    void open(const std::string& arguments) {
        scratch.write("err", "");
        config = arguments.substr(0, arguments.find_first_of(". ")) + ".aglow.toml";
        viewer = std::async(std::launch::async, [=, this] {
            return aglow("view " + arguments + " --device llvmpipe --validate", "WAYLAND_DISPLAY=", 500s);
        });
        send("search --sync --onlyvisible --name Aglow windowfocus mousemove 5 5");
    }

    static void send(const std::string& input) {
        EXPECT_EQ(assets::runProcess({.arguments = wordsOf("xdotool " + input), .timeLimit = 200s}).status, 0) << input;
    }

    // For the next line that holds the words.
    void await(const std::string& words) {
        for (bool hasEnded = false; !hasEnded; hasEnded = viewer.wait_for(20ms) == std::future_status::ready) {
            if (const size_t found = assets::readFile(scratch.path("err")).find(words, errOffset);
                found != std::string::npos) {
                errOffset = found + words.size();
                return;
            }
        }
        throw std::runtime_error("it never said " + words + ": " + viewer.get().err);
    }

    // The second save comes a whole frame after the input.
    std::string act(const std::string& input) {
        send(input);
        for (int save = 0; save < 2; ++save) {
            send("key ctrl+s");
            await(config);
        }
        return assets::readFile(scratch.path(config));
    }

    std::string drag(const std::string& from, const std::string& to) {
        act("mousemove " + from);
        act("mousedown 1");
        act("mousemove " + to);
        return act("mouseup 1");
    }

    // Ctrl and a click would start typing in a field, so this waits for the press by a key that needs no Ctrl. There
    // must be no camera path.
    std::string dragField(const std::string& from, const std::string& to) {
        act("mousemove " + from);
        send("mousedown 1");
        for (int frame = 0; frame < 2; ++frame) {
            send("key p");
            await("needs two bookmarks");
        }
        act("mousemove " + to);
        return act("mouseup 1");
    }

    std::string click(const std::string& at) {
        act("mousemove " + at);
        return act("click 1");
    }

    std::string config;
    std::future<Outcome> viewer;
    size_t errOffset = 0;
};

TEST_F(Window, AnArtistEditsBakesExportsAgainAndSaves) {
    scratch.write("stage.gltf", stage(false));
    scratch.write("stage.aglow.toml", "frames = 2\nquality = 'low'\ngather = false\nmax-probes = 512\n");
    // The panel leaves 600 x 300 to the image, whose middle is the lid's.
    open("stage.gltf --size 930x300 --eye 0,5,8 --target 0,2,0 --fov 40 --gi none --probe-spacing 2 -o shot.png");
    EXPECT_THAT(drag("534 66", "550 66"), HasSubstr("sun = [0."));

    click("300 150");
    EXPECT_THAT(drag("375 150", "400 150"), HasSubstr("[objects.\"Lid\"]\nmove = [0.5"));
    EXPECT_THAT(act("key ctrl+z"), Not(HasSubstr("Lid")));
    drag("375 150", "400 150");
    EXPECT_THAT(drag("480 280", "440 280"), Not(HasSubstr("eye = [0, 5, 8]")));

    send("key 2");
    await("baked ");
    EXPECT_THAT(act("key shift+3"), testing::ContainsRegex("gi = \"prt\".*wipe = \"reference\""));
    scratch.write("stage.gltf", stage(false, 0.5));
    await("reloaded stage.gltf");
    await("the bake is stale");

    act("search --name Aglow windowunmap --sync windowmap --sync windowfocus windowsize --sync 640 240 mousemove 5 5");
    EXPECT_THAT(act("key Tab"), HasSubstr("[objects.\"Lid\"]\nmove = [0.5"));
    send("key F12");
    await("saved shot.png");
    const assets::ByteImage screenshot = assets::decodeImage(assets::readFile(scratch.path("shot.png")));
    EXPECT_EQ(uvec2(screenshot.width, screenshot.height), uvec2(640, 240));
    EXPECT_THAT(meanColor("shot.png"), rgbAtLeast(10));

    send("key ctrl+q");
    const Outcome outcome = viewer.get();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    output("render stage.gltf --config stage.aglow.toml --size 32x32 --frames 1 -o again.png");
    EXPECT_THAT(meanColor("again.png"), rgbAtLeast(10));
}

// The picture lies from 0, 40 to 694, 560, and the panel to its right.
TEST_F(Window, AnArtistLightsARoomAndHandsOverAPosterAndAFlyThrough) {
    scratch.write("cornell.aglow.toml", "size = '48x36'\nframes = 32\ngi = 'none'\nquality = 'low'\n"
                                        "gather = false\nprobe-spacing = 0.4\nray-budget = 8192\n");
    open("cornell --size 1024x600");
    click("347 108");
    EXPECT_THAT(act("key Delete"), HasSubstr("[objects.\"lamp\"]\nhidden = true"));

    click("820 53");  // Lamps.
    click("858 111"); // + Spot.
    EXPECT_THAT(click("347 108"), testing::ContainsRegex(R"(Spot 1"\]\skind = "spot"\sposition = \[[-.0-9e]+, 1\.9)"));
    EXPECT_THAT(dragField("900 404", "920 404"), HasSubstr("temperature = 3200"));
    act("key ctrl+d");
    EXPECT_THAT(click("230 90"), HasSubstr("Spot 2"));
    EXPECT_THAT(act("key Delete"), Not(HasSubstr("Spot 2")));

    click("430 435"); // The ball.
    EXPECT_THAT(dragField("900 371", "990 371"), HasSubstr("[material.\"ball\"]\nemission = [0.04"));
    click("745 76"); // Look.
    EXPECT_THAT(dragField("900 227", "915 227"), HasSubstr("bloom = 0.03"));
    act("key Escape k");
    drag("347 300", "367 300");
    EXPECT_THAT(act("key k"), testing::ContainsRegex("View 2.*time = 3"));
    EXPECT_THAT(act("key 1"), HasSubstr("gi = \"ddgi\""));
    send("key F12");
    await("saved cornell-shot.png, at 48x36");
    send("key ctrl+q");
    EXPECT_EQ(viewer.get().status, 0);

    const std::string level = " cornell --config cornell.aglow.toml ";
    output("render" + level + "-o poster.png");
    EXPECT_THAT(meanColor("poster.png"), rgbAtLeast(10));
    const auto bytesIn = [&](const char* name) {
        return assets::decodeImage(assets::readFile(scratch.path(name))).pixels;
    };
    const std::vector<uint8_t> poster = bytesIn("poster.png");
    const std::vector<uint8_t> shot = bytesIn("cornell-shot.png");
    ASSERT_EQ(poster.size(), shot.size());
    const double difference = std::transform_reduce(poster.begin(), poster.end(), shot.begin(), 0.0, std::plus(),
                                                    [](int a, int b) { return std::abs(a - b); });
    EXPECT_LT(difference / static_cast<double>(shot.size()), 1.5) << "of 255; their noise differs";
    output("render" + level + "--path --fps 1 --every 2 --warmup 2 -o fly.webp");
    EXPECT_THAT(assets::readFile(scratch.path("fly.webp")), HasSubstr("ANMF"));
    // So few probes, without a gather, err by about a tenth.
    const auto report =
        nlohmann::json::parse(output("check" + level + "--still --reference-frames 32 --max-error 20 --json"));
    EXPECT_EQ(report["views"].size(), 2U);
    EXPECT_EQ(report["size"], nlohmann::json({48, 36}));
    EXPECT_NEAR(report["views"][0]["picture"]["energy"], 1, 0.1);
}

TEST_F(Window, ItOpensEmptyAndFailsForASceneThatDoesNot) {
    output("view --frames 2");
    expectOneLine("view lost.glb", 1, "lost.glb");
}

} // namespace
} // namespace aglow::tests
