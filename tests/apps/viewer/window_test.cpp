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
            await("stage.aglow.toml");
        }
        return assets::readFile(scratch.path("stage.aglow.toml"));
    }

    std::string drag(const std::string& from, const std::string& to) {
        act("mousemove " + from);
        act("mousedown 1");
        act("mousemove " + to);
        return act("mouseup 1");
    }

    std::future<Outcome> viewer;
    size_t errOffset = 0;
};

TEST_F(Window, AnArtistEditsBakesExportsAgainAndSaves) {
    scratch.write("stage.gltf", stage(false));
    // The panel leaves 600 x 300 to the image, whose middle is the lid's.
    open("stage.gltf --size 930x300 --eye 0,5,8 --target 0,2,0 --fov 40 --gi none --probe-spacing 2 -o shot.png");
    EXPECT_THAT(drag("534 66", "550 66"), HasSubstr("sun = [0."));

    act("mousemove 300 150");
    act("click 1");
    EXPECT_THAT(drag("375 150", "400 150"), HasSubstr("[objects.\"Lid\"]\nmove = [0.5"));
    EXPECT_THAT(act("key ctrl+z"), Not(HasSubstr("Lid")));
    drag("375 150", "400 150");
    EXPECT_THAT(drag("480 280", "440 280"), Not(HasSubstr("eye = [0, 5, 8]")));

    send("key 2");
    await("baked ");
    EXPECT_THAT(act("key shift+3"), HasSubstr("gi = \"prt\"\nwipe = \"reference\""));
    scratch.write("stage.gltf", stage(false, 0.5));
    await("reloaded stage.gltf");
    await("the bake is stale");

    act("search --name Aglow windowunmap --sync windowmap --sync windowfocus windowsize --sync 640 240 mousemove 5 5");
    EXPECT_THAT(act("key Tab"), HasSubstr("[objects.\"Lid\"]\nmove = [0.5"));
    send("key F12");
    await("saved shot.png");
    const assets::ByteImage screenshot = assets::decodeImage(assets::readFile(scratch.path("shot.png")));
    EXPECT_NEAR(static_cast<double>(screenshot.width) / screenshot.height, 640.0 / 240, 0.05);
    EXPECT_THAT(meanColor("shot.png"), rgbAtLeast(10));

    send("key ctrl+q");
    const Outcome outcome = viewer.get();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    output("render stage.gltf --config stage.aglow.toml --size 32x32 --frames 1 -o again.png");
    EXPECT_THAT(meanColor("again.png"), rgbAtLeast(10));
}

TEST_F(Window, ItOpensEmptyAndFailsForASceneThatDoesNot) {
    output("view --frames 2");
    expectOneLine("view lost.glb", 1, "lost.glb");
}

} // namespace
} // namespace aglow::tests
