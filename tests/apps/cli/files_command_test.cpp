// No command overwrites a user's input files, and each reports the defaults that it chose.
#include "support/command.h"

namespace aglow::tests {
namespace {

namespace fs = std::filesystem;

class FileCommands : public Command {
protected:
    FileCommands() {
        fs::create_directory(scratch.path("level"));
        for (const char* name : {"level/wood3.png", "level/bumps.png", "mine.png"}) {
            assets::writePng(scratch.path(name), {1, 1, {1, 2, 3, 255}});
        }
        assets::writeLinearImage(scratch.path("sky.exr"), {1, 1, {1, 1, 1}});
        scratch.write("level/a.mtl", "newmtl m\nmap_Kd WOOD3.png\nbump bumps.png\n");
        scratch.write("level/a.obj", "mtllib a.mtl\nusemtl m\n" + assets::readFile(scratch.path("ground.obj")));
    }

    void expectRefusedAndUnchanged(const std::string& name, const std::string& arguments,
                                   const std::string& words) const {
        const std::string before = assets::readFile(scratch.path(name));
        expectOneLine(arguments, 2, words);
        EXPECT_EQ(assets::readFile(scratch.path(name)), before) << arguments;
    }

    const std::string render = "render level/a.obj --size 2x2 --gi none --frames 4 ";
};

TEST_F(FileCommands, NoInputIsOverwrittenUnderAnySpelling) {
    fs::create_directory_symlink("level", scratch.path("alias"));
    fs::create_hard_link(scratch.path("level/wood3.png"), scratch.path("twin.png"));
    for (const char* name :
         {"level/wood3.png", "./level/../alias/wood3.png", "twin.png", "level/wood#.png --every 1"}) {
        expectRefusedAndUnchanged("level/wood3.png", render + "-o " + name, "would overwrite the input");
    }
    EXPECT_FALSE(fs::exists(scratch.path("level/wood1.png")));
    expectRefusedAndUnchanged("level/bumps.png", render + "-o level/bumps.png", "would overwrite the input");
    expectRefusedAndUnchanged("sky.exr", render + "--sky sky.exr -o sky.exr", "would overwrite the input");
    expectRefusedAndUnchanged("sky.exr", render + "--at 2:sky=sky.exr -o sky.exr", "would overwrite the input");
    scratch.write("a.html", "frames = 1\n");
    expectRefusedAndUnchanged("a.html", "check cornell --config a.html -o a.html", "would overwrite the input");
    scratch.write("a.bake", "frames = 1\n");
    expectRefusedAndUnchanged("a.bake", "bake cornell --config a.bake -o a.bake", "would overwrite the input");
}

TEST_F(FileCommands, AConfigReplacesFilesOnlyInItsOwnFolder) {
    fs::create_directory_symlink("..", scratch.path("level/up"));
    for (const std::string& name : {std::string("../mine.png"), std::string("up/mine.png"), scratch.path("mine.png")}) {
        scratch.write("level/a.toml", "output = '" + name + "'\n");
        expectRefusedAndUnchanged("mine.png", render + "--config level/a.toml", "outside its folder");
    }
    output(render + "--config level/a.toml -o mine.png");
    scratch.write("level/a.toml", "output = 'old.png'\n");
    scratch.write("level/old.png", "old");
    output(render + "--config level/a.toml");
    EXPECT_EQ(assets::readFile(scratch.path("level/old.png")), assets::readFile(scratch.path("mine.png")));
}

TEST_F(FileCommands, PathsArgumentsAndMessagesAreUtf8) {
    fs::create_directory(scratch.path("Küche 厨房"));
    assets::writePng(scratch.path("Küche 厨房/дуб.png"), {1, 1, {255, 0, 0, 255}});
    scratch.write("Küche 厨房/ξύλο.mtl", "newmtl m\nmap_Kd дуб.png\n");
    scratch.write("Küche 厨房/床.obj",
                  "mtllib ξύλο.mtl\nusemtl m\nvt 0 0\nv -5 0 -5\nv 0 0 5\nv 5 0 -5\nf 1/1 2/1 3/1\n");
    scratch.write("Küche 厨房/é.toml", "output = '絵🙂.exr'\n");
    output("render 'Küche 厨房/床.obj' --config 'Küche 厨房/é.toml' --eye 0,1,1 --target 0,0,0 --fov 20 --size 2x2 "
           "--frames 1 --gi none --aov albedo");
    EXPECT_THAT(meanLinearColor("Küche 厨房/絵🙂.exr"), rgbWithin(vec3(1, 0, 0), 0.02F));
    // A u8 path names the same file under any code page.
    EXPECT_TRUE(fs::exists(fs::path(scratch.path("")) / u8"Küche 厨房/絵🙂.exr"));
    expectOneLine("info 迷子.glb", 1, "cannot read 迷子.glb");
}

TEST_F(FileCommands, DaylightIsAnnouncedAndHasOneSwitch) {
    scratch.write("stage.gltf", stage(false));
    scratch.write("sky.csv", "3,0,3,0,1,0\n");
    const auto sample = [&](const std::string& arguments) {
        return aglow("sample " + arguments +
                     " --points sky.csv --gi reference --frames 1 --sun-irradiance 0 --device llvmpipe");
    };
    const Outcome daylight = sample("ground.obj");
    EXPECT_THAT(daylight.err, HasSubstr("daylight is on"));
    EXPECT_GT(lastSample(daylight.out).b, 1 + lastSample(daylight.out).r) << "a blue sky";
    EXPECT_THAT(sample("ground.obj --daylight off").out, HasSubstr("1,0,0,0,0"));
    EXPECT_THAT(sample("stage.gltf").err, HasSubstr("daylight is off"));
    EXPECT_EQ(sample("stage.gltf --daylight on").out, daylight.out);
    EXPECT_EQ(sample("stage.gltf --sky 1").err, "");
    expectOneLine(render + "--daylight off -o a.png --device llvmpipe", 0, "the picture is black");
}

TEST_F(FileCommands, ManyEditsThatNameNothingMakeOneWarning) {
    std::string edits;
    for (int i = 0; i < 50; ++i) {
        edits += fmt::format("[objects.gone{}]\nshadow = false\n", i);
    }
    scratch.write("a.toml", edits);
    expectOneLine(render + "--config a.toml -o a.png --exposure 0 --device llvmpipe", 0, "and 45 more");
}

} // namespace
} // namespace aglow::tests
