// `aglow sample`, `render`, `bench` and `info`, and how the program reports errors.
#include "support/command.h"

namespace aglow::tests {
namespace {

TEST_F(Command, SamplePrintsFramesAndFollowsChanges) {
    EXPECT_EQ(output(skyOnly + "--points up.csv --sky 1,2,0 --frames 5 --every 2 --at 2:sky=1 --at=4:sky-intensity=10"),
              "frame,point,r,g,b\n2,0,3.14159,6.28319,0\n2,1,3.14159,6.28319,0\n"
              "4,0,3.14159,3.14159,3.14159\n4,1,3.14159,3.14159,3.14159\n"
              "5,0,31.4159,31.4159,31.4159\n5,1,31.4159,31.4159,31.4159\n");
}

TEST_F(Command, AChannelOfMinusZeroLeavesTheOthersLit) {
    const std::string sample = "sample ground.obj --points up.csv --probe-spacing 4 --frames 8 --sun-irradiance 0 ";
    EXPECT_EQ(output(sample + "--sky=1,-0,1"), output(sample + "--sky=1,0,1"));
}

TEST_F(Command, PointsAreReadAsPeopleSaveThem) {
    const std::string expected = output(skyOnly + "--points up.csv --frames 1");
    for (const std::string_view text :
         {"\xEF\xBB\xBFX;Y;Z;NX;NY;NZ\r\n\r\n0;0;0;0;1;0\r\n-1,5;0;2;0;2;0\r\n;;;;;\r\n",
          "0\t0\t0\t0\t1\t0\n-1.5\t0\t2\t0\t2\t0", "name,ny,nx,nz,x,y,z\n\"a, b\",1,0,0,0,0,0\nc, \"2\",0,0,-1.5,0,2\n",
          "Desks,2024\n//X,Y,Z,Nx,Ny,Nz,note\n0,0,0,0,1,0,24\" desk\n-1.5,0,2,0,2,0,b\n",
          "x,y,z,nx,ny,nz,note\n0,0,0,0,1,0,a\n# a, \"b\n-1.5,0,2,0,2,0,\"by; the\n\"\"door\"\"\"\n",
          "# axis\tny\tx\ty\tz\tnx\tnz\nY\t1\t0\t0\t0\t0\t0\n\t2\t-1.5\t0\t2\t0\t0\n"}) {
        scratch.write("other.csv", text);
        EXPECT_EQ(output(skyOnly + "--points other.csv --frames 1"), expected) << text;
    }
    scratch.write("bad.csv", "0,0,0,0,1,0\n0,0,zero,0,1,0\n");
    expectOneLine(skyOnly + "--points bad.csv", 1, "bad.csv, line 2: z is \"zero\"");
    for (const char* last : {"b", "\"b\""}) {
        scratch.write("bad.csv", fmt::format("x,y,z,nx,ny,nz,name\n0,0,0,0,1,0,\"a\n1,0,0,0,1,0,{}\n", last));
        expectOneLine(skyOnly + "--points bad.csv", 1, "bad.csv, line 2: a quote is not closed");
    }
    scratch.write("bad.csv", "name,x,y,z,nx,ny,nz\na,0.5,0,0,0,1,0\nTotal,0.5,0,0,0,1,0\n");
    expectOneLine(skyOnly + "--points bad.csv", 1, "line 3: it looks like a row of totals");
    scratch.write("bad.csv", "0.5,0,0,0,1,0\n\"1,234\",0,0,0,1,0\n");
    expectOneLine(skyOnly + "--points bad.csv", 1, "line 2: its numbers hold both");
    scratch.write("bad.csv", "\"1,200\",0,0,0,1,0\n");
    expectOneLine(skyOnly + "--points bad.csv", 1, "two readings");
    scratch.write("bad.csv", "0 0 0 0 1 0\n0,0,0,0,1,0\n");
    expectOneLine(skyOnly + "--points bad.csv", 1, "line 1: it has 1 fields");
    scratch.write("bad.csv", "sep=,\n# A remark!\n#REF!,0,0,0,1,0\n");
    expectOneLine(skyOnly + "--points bad.csv", 1, "bad.csv, line 3: x is");
}

TEST_F(Command, AConfigFileSetsAnyOptionAndFlagsWin) {
    std::filesystem::create_directory(scratch.path("level"));
    assets::writeLinearImage(scratch.path("level/black.exr"), {1, 1, {0, 0, 0}});
    scratch.write("level/a.toml", "\xEF\xBB\xBFpoints = '../up.csv'\r\nsky = 'black.exr'\r\nframes = 9\r\nQuality = "
                                  "'LOW'\r\nalpha_masks = false\r\n"
                                  "eye = [0, -1.5, 2]\r\nat = [\r\n  '0:sky=black.exr',\r\n  '1:sky=1,1,1',\r\n]\r\n");
    EXPECT_EQ(output(skyOnly + "--frames 2 --config level/a.toml --every 1"),
              "frame,point,r,g,b\n1,0,0,0,0\n1,1,0,0,0\n2,0,3.14159,3.14159,3.14159\n2,1,3.14159,3.14159,3.14159\n");
    scratch.write("b.toml", "frames = 1\nsun-angel = 2\n");
    expectOneLine(skyOnly + "--config b.toml", 2,
                  "b.toml, line 2: there is no option sun-angel; did you mean sun-angle?");
}

TEST_F(Command, RenderWritesLinearLightUnexposedAndRepeatsExactly) {
    scratch.write("painted.mtl", "newmtl paint\nKd 0.3 0.5 0.4\n");
    scratch.write("painted.obj", "mtllib painted.mtl\nusemtl paint\n" + assets::readFile(scratch.path("ground.obj")));
    const std::string view =
        "render painted.obj --eye -1,2,-1 --target=0,0,0 --fov 20 --size 9x7 --frames 16 --gather off "
        "--probe-spacing 2 --sun 0,1,0 --sun-irradiance 1.5,1,0.5 --sky 0.5,1,2 --exposure 3 ";
    const vec3 direct = wallAlbedo / pi * warm; // L = albedo E / pi
    const vec3 indirect = wallAlbedo * cool;    // The same, with E = pi times the sky's radiance.
    for (const auto& [aov, expected] :
         {std::pair("color", direct + indirect), std::pair("direct", direct), std::pair("indirect", indirect),
          std::pair("irradiance", pi * cool), std::pair("albedo", wallAlbedo), std::pair("normal", vec3(0, 1, 0))}) {
        output(view + "-o a.exr --aov " + aov);
        EXPECT_THAT(meanLinearColor("a.exr"), rgbWithin(expected, 0.02F * expected + 1e-3F)) << aov;
    }
    output(view + "-o a.pfm");
    output(view + "-o b.pfm");
    EXPECT_EQ(assets::readFile(scratch.path("a.pfm")), assets::readFile(scratch.path("b.pfm")));
}

TEST_F(Command, AnAnimationPlaysIntoANumberedSequenceAndLightFollows) {
    scratch.write("stage.gltf", stage(true));
    const std::string above = "stage.gltf --sun 0,1,0 --sun-irradiance 1.5,1,0.5 --sky 0 --gi none ";
    output("render " + above + "--camera Above --size 4x4 --taa off --warmup 1 --frames 3 --fps 2 -o a##.exr");
    EXPECT_THAT(meanLinearColor("a01.exr"), rgbWithin(0, 0.01F * warm / pi));
    EXPECT_THAT(meanLinearColor("a03.exr"), rgbNear(warm / pi, 0.01F)); // A white floor reflects E / pi.

    // Facing the floor from just above: first in the lid's shadow, then receiving all of the sun's irradiance back.
    scratch.write("down.csv", "0,0.1,0,0,-1,0\n");
    const std::string sample = "sample " + above + "--gi reference --points down.csv ";
    EXPECT_THAT(lastSample(output(sample + "--frames 64")), rgbAtMost(warm / pi));
    EXPECT_THAT(lastSample(output(sample + "--frames 8 --time 1")), rgbNear(warm, 0.1F / pi));
    expectOneLine("render stage.gltf -o a.png --camera Abve", 2, "has only Above");
}

TEST_F(Command, AConfigFileEditsObjectsAndLampsByName) {
    const vec3 color(1, 0.5F, 0.25F);
    nlohmann::json gltf = nlohmann::json::parse(stage(false));
    gltf["extensions"]["KHR_lights_punctual"]["lights"][0]["color"] = {color.r, color.g, color.b};
    scratch.write("stage.gltf", gltf.dump());
    const auto floorUnder = [&](const std::string& edits) {
        scratch.write("edits.toml", edits);
        output("render stage.gltf --config edits.toml --gi none --fov 0.5 --size 1x1 --frames 1 -o a.exr");
        return meanLinearColor("a.exr");
    };
    const vec3 lit = color / pi; // L = albedo E / pi, with E = 16 color / 4^2.
    EXPECT_EQ(floorUnder(""), vec3(0));
    EXPECT_THAT(floorUnder("[objects.Lid]\nshadow = false"), rgbNear(lit, 0.03F));
    EXPECT_THAT(floorUnder("[objects.Lid]\nmove = [5, 0, 0]\n[lamps.Bulb]\nbrightness = 3"),
                rgbNear(3.0F * lit, 0.03F));
    EXPECT_THAT(floorUnder("[objects.Lid]\nhidden = true\n[lamps.Bulb]\nintensity = 32\nradius = 0"),
                rgbNear(2.0F * lit, 0.03F));
    EXPECT_THAT(floorUnder("[lamps.Bulb]\ndeleted = true\n[lamps.New]\nkind = 'point'\nposition = [0, 0.5, 0]\n"
                           "[material.material]\ncolor = [0.1, 0.2, 0.4]"),
                rgbNear(4.0F * vec3(0.1F, 0.2F, 0.4F) / pi, 0.03F));
    scratch.write("edits.toml", "[objects.Lid]\nshadw = false");
    expectOneLine("info stage.gltf --config edits.toml", 2, "line 2: there is no edit shadw; did you mean shadow?");
}

#if defined(AGLOW_NO_VIEWER)
TEST_F(Command, ViewSaysThatTheBuildHasNoViewer) {
    expectOneLine("view cornell", 1, "this build has no viewer");
}
#elif defined(__linux__) // Other systems always have a display.
TEST_F(Command, ViewSaysWhatToDoWithoutADisplay) {
    expectOneLine("view cornell", 1, "aglow render", "DISPLAY= WAYLAND_DISPLAY=");
}
#endif

TEST_F(Command, DaylightIsAnAtmosphereWhoseSunsetReddensTheSun) {
    const auto render = [&](const std::string& options) {
        output("render ground.obj --gi none --size 1x1 --frames 1 --taa off -o a.exr --eye 0,1,0 " + options);
        return meanLinearColor("a.exr");
    };
    const vec3 noon = render("--target 0,0,1 --sun 0,1,0");
    const vec3 sunset = render("--target 0,0,1 --sun 1,0.04,0");
    EXPECT_GT(noon.b, 0.8F * noon.r);
    EXPECT_LT(sunset.b, 0.3F * sunset.r);
    const vec3 given = render("--target 0,0,1 --sun 1,0.04,0 --sun-irradiance 1");
    EXPECT_THAT(given, rgbNear(vec3(given.r), 0.01F));

    const vec3 sky = render("--target 1,2,0 --sun 0,1,0");
    EXPECT_GT(sky.b, 1.5F * sky.r);
    EXPECT_THAT(render("--target 1,2,0 --sun 1,1,0"), rgbAtLeast(1e4F)) << "the disc";
}

TEST_F(Command, RenderFliesTheCameraPathOrLooksThroughABookmark) {
    scratch.write("a.toml", "eye = [0, 9, 0]\ntarget = [1, 9, 0]\n"
                            "[cameras.Down]\neye = [0, 1, 0]\ntarget = [0, 0, 1]\ntime = 0\n"
                            "[cameras.Up]\neye = [0, 1, 0]\ntarget = [0, 2, 1]\ntime = 1\n");
    const std::string render = "render ground.obj --config a.toml --gi none --size 1x1 --taa off --sky 0.5,1,2 ";
    output(render + "--path --fps 2 --warmup 1 --every 2 -o a#.exr");
    output(render + "--camera Down --frames 1 -o down.exr");
    EXPECT_THAT(meanLinearColor("a1.exr"), rgbNear(meanLinearColor("down.exr"), 0.01F));
    EXPECT_GT(meanLinearColor("a1.exr").r, meanLinearColor("a1.exr").b) << "the sunlit ground";
    EXPECT_THAT(meanLinearColor("a3.exr"), rgbNear(cool, 0.01F));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("a4.exr")));

    output(render + "--path --fps 2 --warmup 1 -o a.webp");
    EXPECT_THAT(assets::readFile(scratch.path("a.webp")), HasSubstr("ANMF"));
    expectOneLine(render + "--path -o a.png", 2, "fly.webp");
    expectOneLine(render + "-o a.webp", 2, "--path or --fps");
    expectOneLine("render ground.obj --path -o a.webp", 2, "two [cameras]");
}

TEST_F(Command, APngKeepsTheChannelsInOrder) {
    output("render ground.obj --eye 0,1,0 --target 0,9,1 --size 2x2 --frames 1 --gi none --sun-irradiance 0 "
           "--sky 0.1,0.2,0.4 --exposure 0 -o a.png");
    const vec3 color = meanColor("a.png"); // Tone mapping is monotonic.
    EXPECT_GT(color.g, color.r + 10);
    EXPECT_GT(color.b, color.g + 10);
}

TEST_F(Command, ExposureIsAutomaticUnlessGiven) {
    const std::string view = "render cornell --gi reference --size 32x32 --frames 8 ";
    const std::string said = aglow(view + "-o dim.png --emissive-scale 1e-4 --device llvmpipe").err;
    const size_t option = said.find("--exposure=");
    ASSERT_NE(option, std::string::npos) << said;
    output(view + "-o kept.png --emissive-scale 1e-4 " + said.substr(option, said.find(' ', option) - option));
    EXPECT_THAT(meanColor("kept.png"), rgbWithin(meanColor("dim.png"), 0.5F));
    output(view + "-o bright.png --emissive-scale 1e5");
    output(view + "-o dark.png --exposure -8");
    EXPECT_THAT(meanColor("dim.png"), rgbWithin(vec3(115, 99, 69), 10));
    EXPECT_THAT(meanColor("dim.png"), rgbWithin(meanColor("bright.png"), 4));
    EXPECT_THAT(meanColor("dark.png"), rgbAtMost(10));
}

TEST_F(Command, EachViewOfTheProbesShowsSomethingOfItsOwn) {
    std::set<std::string> images;
    for (const char* aov : {"color", "cascades", "probes", "probe-states", "probe-offsets", "probe-tiers"}) {
        output(fmt::format(
            "render atrium --size 64x36 --frames 3 --max-probes 512 --tier-distances 4,8 -o a.png --aov {}", aov));
        EXPECT_THAT(meanColor("a.png"), rgbAtLeast(30)) << aov;
        EXPECT_TRUE(images.insert(assets::readFile(scratch.path("a.png"))).second) << aov;
    }
}

TEST_F(Command, BenchReportsEachPass) {
    const auto report =
        nlohmann::json::parse(output("bench ground.obj --size 16x16 --warmup 2 --frames 3 --fly-to 1,1,1 --json"));
    double sum = 0;
    for (const auto& milliseconds : report["passes"]) {
        sum += milliseconds.get<double>();
    }
    EXPECT_THAT(report["device"], HasSubstr("llvmpipe"));
    EXPECT_NEAR(report["frame_ms"], sum, 1e-6);
    EXPECT_GE(report["worst_frame_ms"], report["frame_ms"]);
    EXPECT_LT(report["worst_frame_passes"].at("resolve.gather"), report["worst_frame_ms"]);
    EXPECT_NEAR(report["gi_ms"], report["ddgi_ms"].get<double>() + report["resolve_ms"].get<double>(), 1e-6);
    EXPECT_GT(report["gi_memory_mb"], report["memory_mb"]["probes.irradiance"]);
    EXPECT_FALSE(report.contains("error"));
    EXPECT_GT(report["probe_rays_per_frame"], 0);
    EXPECT_GT(report["memory_mb"]["probes.irradiance"], 0);
    for (const char* pass :
         {"ddgi.trace", "ddgi.blend", "resolve.gather", "cache.blend", "denoise.filter", "renderer.gbuffer"}) {
        EXPECT_TRUE(report["passes"].contains(pass)) << pass;
    }
    EXPECT_THAT(output("bench ground.obj --size 16x16 --warmup 0 --frames 1 --still --gi none"),
                AllOf(HasSubstr("renderer.tonemap"), Not(HasSubstr("all prt"))));
}

TEST_F(Command, BenchRunsWithEveryObjectHidden) {
    scratch.write("named.obj", "o Ground\n" + assets::readFile(scratch.path("ground.obj")));
    scratch.write("bare.toml", "[objects.Ground]\nhidden = true");
    const auto report = nlohmann::json::parse(
        output("bench named.obj --config bare.toml --size 16x16 --warmup 0 --frames 1 --gi none --json"));
    EXPECT_GT(report["frame_ms"], 0);
}

TEST_F(Command, BenchGivesTheErrorOfItsLastFrame) {
    // The ground's edge comes into view in the last measured frame, so a reference of any other instant differs.
    const std::string bench = "bench ground.obj --size 16x16 --warmup 2 --frames 4 --eye 0,4,0.1 --target 0,0,0 "
                              "--fly-to 4,4,0.1 --sky 1 --sun 0,1,0 --error --reference-frames 4 --json";
    const auto lit = nlohmann::json::parse(output(bench + " --probe-spacing 4 --ray-budget 4096"));
    EXPECT_LT(lit["error"], 0.1);
    EXPECT_LT(lit["picture"]["error"], 0.1);
    EXPECT_NEAR(lit["energy"], 1, 0.05);
    EXPECT_EQ(lit["reference_frames"], 4);

    const auto unlit = nlohmann::json::parse(output(bench + " --gi none"));
    EXPECT_GT(unlit["error"], 0.5);
    EXPECT_LT(unlit["picture"]["error"], unlit["error"]);
    EXPECT_EQ(unlit["gi_ms"], 0);
}

TEST_F(Command, BenchFliesOverAStreamedTown) {
    const auto report =
        nlohmann::json::parse(output("bench --stream --size 16x16 --warmup 0 --frames 60 --gi none --json"));
    EXPECT_GT(report["triangles"], 1000000);
    EXPECT_GT(report["worst_cpu_edits_ms"], 0);
    EXPECT_GT(report["worst_cpu_scene_record_ms"], 0);
    EXPECT_GT(report["passes"]["scene.upload"], 0);
}

TEST_F(Command, InfoDescribesDevicesAndScenes) {
    EXPECT_THAT(aglow("info").out, HasSubstr("llvmpipe"));
    EXPECT_THAT(aglow("info cornell").out, HasSubstr("--eye=0,1,3.7"));
    const auto scene = nlohmann::json::parse(aglow("info ground.obj --json").out);
    EXPECT_EQ(scene["triangles"], 2);
    EXPECT_EQ(scene["bounds"]["max"], nlohmann::json({5, 0, 5}));
}

TEST_F(Command, AWrongCallGetsOneLineAndStatusTwo) {
    expectOneLine("", 2, "give a command");
    expectOneLine("rendr cornell", 2, "did you mean render?");
    expectOneLine("render -o a.png", 2, "needs a scene");
    expectOneLine("render cornell", 2, "-o FILE");
    expectOneLine("render cornell -o a.gif", 2, ".png, .exr or .pfm");
    expectOneLine("render cornell -o a.png --frams 3", 2, "did you mean frames?");
    expectOneLine("render cornell -o a.png --views 3", 2, "render does not take --views");
    expectOneLine("render cornell -o a.png --size 0x4", 2, "--size 0x4");
    expectOneLine("render cornell -o a.png --sun 0,0,0", 2, "zero");
    expectOneLine("render cornell -o a.png --fov nan", 2, "--fov nan");
    expectOneLine("render cornell -o a.png --gi magic", 2, "ddgi|prt|reference|none");
    expectOneLine("render cornell -o a.png --at 3:size=4x4", 2, "only camera, light and relighting");
    expectOneLine("render cornell -o a.png --frames", 2, "--frames");
}

TEST_F(Command, AFailureGetsOneLineAndLeavesTheOldPicture) {
    scratch.write("a.png", "old");
    expectOneLine("render lost.glb -o a.png", 1, "lost.glb");
    expectOneLine("render cornell -o nowhere/a.png", 1, "nowhere/a.png");
    expectOneLine("render cornell -o a.png --sky lost.hdr", 1, "lost.hdr");
    expectOneLine("render cornell -o a.png --device abacus", 1, "abacus");
    expectOneLine("render cornell -o a.png --size 16384x16384 --device llvmpipe", 1, "--size");
    expectOneLine("render cornell -o a.png", 1, "no Vulkan driver", "VK_DRIVER_FILES=none VK_ICD_FILENAMES=none");
    EXPECT_EQ(assets::readFile(scratch.path("a.png")), "old");
}

TEST_F(Command, TheOptionReferenceIsCurrent) {
    EXPECT_EQ(aglow("options").out, assets::readFile(AGLOW_SOURCE_DIR "/docs/options.md"));
}

} // namespace
} // namespace aglow::tests
