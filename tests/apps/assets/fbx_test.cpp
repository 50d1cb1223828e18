#include "support/support.h"

#include "assets/files.h"
#include "assets/process.h"
#include "assets/trial_run.h"

#include <fmt/format.h>

#include <csignal>

namespace aglow::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// In centimetres, with Z up.
constexpr std::string_view fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
    FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UpAxis", "int", "Integer", "", 2
        P: "FrontAxis", "int", "Integer", "", 1
        P: "FrontAxisSign", "int", "Integer", "", -1
        P: "UnitScaleFactor", "double", "Number", "", 1
    }
}
Objects: {
    Geometry: 1, "Geometry::Wall", "Mesh" {
        Vertices: *9 {
            a: 0,0,0,200,0,0,0,0,300
        }
        PolygonVertexIndex: *3 {
            a: 0,1,-3
        }
        LayerElementMaterial: 0 {
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 {
                a: 0
            }
        }
        Layer: 0 {
            LayerElement: {
                Type: "LayerElementMaterial"
                TypedIndex: 0
            }
        }
    }
    Model: 2, "Model::Wall", "Mesh" {
    }
    NodeAttribute: 3, "NodeAttribute::Bulb", "Light" {
        Properties70: {
            P: "Color", "Color", "", "A", 1,0.5,0
            P: "Intensity", "Number", "", "A", 10000
        }
    }
    Model: 4, "Model::Bulb", "Light" {
        Properties70: {
            P: "Lcl Translation", "Lcl Translation", "", "A", 0,0,100
        }
    }
    NodeAttribute: 5, "NodeAttribute::Eye", "Camera" {
        Properties70: {
            P: "AspectWidth", "double", "Number", "", 200
            P: "AspectHeight", "double", "Number", "", 100
            P: "FieldOfView", "FieldOfView", "", "A", 90
        }
    }
    Model: 6, "Model::Eye", "Camera" {
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",4,0
    C: "OO",3,4
    C: "OO",6,0
    C: "OO",5,6
}
)";

std::string replaced(std::string_view text, std::string_view old, std::string_view by) {
    return std::string(text).replace(text.find(old), old.size(), by);
}

// The file above, with more objects and with connections before its own. Two spaces separate the connections.
std::string with(const std::string& objects, std::string lines) {
    while (lines.find("  ") != std::string::npos) {
        lines = replaced(lines, "  ", "\n");
    }
    return replaced(replaced(fbx, "Objects: {", "Objects: {\n" + objects), "Connections: {",
                    "Connections: {\n" + lines);
}

auto throwsWith(const std::string& words) {
    return testing::ThrowsMessage<std::runtime_error>(HasSubstr(words));
}

class FbxAssets : public testing::Test {
protected:
    FbxAssets() { std::filesystem::create_directory(scratch.path("source")); }

    Model load(std::string_view text) const { return assets::loadModel(scratch.write("source/a.fbx", text)); }

    Scratch scratch;
};

TEST_F(FbxAssets, ItBringsItsUnitsAxesLampsAndCameras) {
    const Model model = load(fbx);
    EXPECT_LT(glm::distance(model.bounds().max, dvec3(2, 3, 0)), 1e-6);
    EXPECT_EQ(model.instances.at(0).name, "Wall");
    EXPECT_EQ(model.lights.at(0).name, "Bulb");
    EXPECT_NEAR(model.lights[0].light.position.y, 1, 1e-6);
    EXPECT_NEAR(model.lights[0].light.intensity.g, 50 / (4 * pi), 1e-4);
    EXPECT_NEAR(model.cameras.at(0).viewpoint.fovDegrees, glm::degrees(2 * std::atan(0.5)), 1e-3);
}

TEST_F(FbxAssets, AnAreaLampTakesItsShapeAndItsNodesScale) {
    const auto lampWith = [&](const std::string& shape, const std::string& scale) {
        const std::string area = R"(P: "LightType", "enum", "", "", 3
            P: "AreaLightShape", "enum", "", "", )" +
                                 shape + "\nP: \"Color\"";
        const std::string scaled = R"(P: "Lcl Scaling", "Lcl Scaling", "", "A", )" + scale + "\nP: \"Lcl Translation\"";
        return load(replaced(replaced(fbx, "P: \"Color\"", area), "P: \"Lcl Translation\"", scaled)).lights.at(0).light;
    };
    const Light rectangle = lampWith("0", "200,100,50");
    EXPECT_EQ(rectangle.kind, LightKind::Rectangle);
    EXPECT_THAT(vec3(rectangle.width, rectangle.length, rectangle.intensity.g), rgbNear(vec3(2, 0.5F, 50 / pi), 1e-5F));
    const Light disc = lampWith("1", "60,60,60");
    EXPECT_EQ(disc.kind, LightKind::Disc);
    EXPECT_NEAR(disc.radius, 0.3, 1e-5);
    const Light tube = lampWith("1", "120,4,4");
    EXPECT_EQ(tube.kind, LightKind::Tube);
    EXPECT_THAT(vec3(tube.radius, tube.length, tube.intensity.g), rgbNear(vec3(0.02F, 1.2F, 50 / (pi * pi)), 1e-5F));
    EXPECT_THAT(unitVector(tube.direction), rgbWithin(vec3(1, 0, 0), 1e-5F));
}

TEST_F(FbxAssets, ACutOrAnOldFileIsNamedAsSuch) {
    const std::string_view text = fbx.substr(0, fbx.find("Connections"));
    for (size_t length = 0; length + 2 < text.size(); length += 3) {
        EXPECT_THAT([&] { load(text.substr(0, length)); }, throwsWith("a.fbx")) << length;
    }
    EXPECT_THAT([&] { load(fbx.substr(0, fbx.size() - 9)); }, throwsWith("cut short"));
    const std::string binary = std::string("Kaydara FBX Binary  \0\x1A\0", 23) + bytesOf(std::vector{6100});
    for (const std::string& old : {replaced(fbx, "7400", "6100"), binary}) {
        EXPECT_THAT([&] { load(old); }, throwsWith("FBX 6.1, which is too old: export"));
    }
}

TEST_F(FbxAssets, WhatIsHiddenIsLeftOutWithAllThatHangsOnIt) {
    const std::string objects = R"(
    Model: 7, "Model::Group", "Null" {
        Properties70: {
            P: "Visibility", "Visibility", "", "A", 0
        }
    }
    Model: 8, "Model::Wall", "Mesh" {
        Properties70: {
            P: "Lcl Translation", "Lcl Translation", "", "A", 900,0,0
            P: "RotationPivot", "Vector3D", "Vector", "", 1,2,3
        }
    })";
    const Model model =
        load(replaced(with(objects, R"(C: "OO",7,0  C: "OO",8,7  C: "OO",1,8)"), "\"OO\",4,0", "\"OO\",4,7"));
    EXPECT_EQ(model.instances.size(), 1U);
    EXPECT_NEAR(model.bounds().max.x, 2, 1e-6);
    EXPECT_TRUE(model.lights.empty());
    EXPECT_THAT([&] { load(with(objects, R"(C: "OO",7,0  C: "OO",8,7  C: "OO",7,8)")); }, throwsWith("cycle"));
}

TEST_F(FbxAssets, AShapeKeyThatIsSetBendsItsMesh) {
    const Model model = load(with(R"(
    Deformer: 7, "Deformer::Keys", "BlendShape" {
    }
    Deformer: 8, "SubDeformer::Tall", "BlendShapeChannel" {
        DeformPercent: 25
    }
    Geometry: 9, "Geometry::Tall", "Shape" {
        Indexes: *1 {
            a: 2
        }
        Vertices: *3 {
            a: 0,0,400
        }
        Normals: *3 {
            a: 0,0,0
        }
    })",
                                  R"(C: "OO",7,1  C: "OO",8,7  C: "OO",9,8)"));
    EXPECT_NEAR(model.bounds().max.y, 4, 1e-6);
    EXPECT_FALSE(model.instances.at(0).dynamic);
}

TEST_F(FbxAssets, EachProgramsBaseColourTextureIsFoundInAFolderBesideTheScenes) {
    std::filesystem::create_directory(scratch.path("Textures"));
    assets::writePng(scratch.path("Textures/dot.png"), {1, 1, {1, 2, 3, 4}});
    for (const char* property : {"DiffuseColor", "3dsMax|Parameters|base_color_map", "3dsMax|main|base_color_map",
                                 "Maya|baseColor", "Maya|TEX_color_map"}) {
        const Model model = load(with(R"(
    Material: 7, "Material::Paint", "" {
    }
    Texture: 8, "Texture::Dot", "" {
        RelativeFilename: "C:\work\dot.png"
    })",
                                      std::string(R"(C: "OO",7,2  C: "OP",8,7, ")") + property + '"'));
        const assets::ModelMaterial& paint = model.materials.at(model.instances.at(0).material);
        ASSERT_TRUE(paint.albedoTexture) << property;
        EXPECT_THAT(model.textures.at(*paint.albedoTexture).image.pixels, ElementsAre(1, 2, 3, 4));
        EXPECT_EQ(paint.material.albedo, grey(1));
    }
}

TEST_F(FbxAssets, EachProgramsFinishIsRead) {
    std::string creator = "FBX SDK";
    const auto read = [&](const std::vector<std::pair<std::string, std::string>>& properties) {
        std::string text = "Material: 7, \"Material::Paint\", \"\" {\nProperties70: {\n";
        for (const auto& [name, value] : properties) {
            const char* type = value.find(',') != std::string::npos ? "Color" : "Number";
            text += fmt::format("P: \"{}\", \"{}\", \"\", \"A\", {}\n", name, type, value);
        }
        const Model model =
            load(replaced(with(text + "}\n}", R"(C: "OO",7,2)"), "7400", "7400\nCreator: \"" + creator + '"'));
        const Material& material = model.materials.at(model.instances.at(0).material).material;
        return vec4(material.specular, material.roughness, material.metallic, material.transmission);
    };
    EXPECT_EQ(read({{"DiffuseColor", "1,0,0"}}), vec4(0, 1, 0, 0));
    EXPECT_EQ(read({{"SpecularColor", "0.5,0.5,0.5"}, {"ShininessExponent", "30"}}), vec4(1, 0.5, 0, 0));
    EXPECT_EQ(read({{"Maya|specularRoughness", "0.25"}, {"Maya|metalness", "0.5"}, {"Maya|transmission", "0.75"}}),
              vec4(1, 0.25, 0.5, 0.75));
    EXPECT_EQ(read({{"3dsMax|Parameters|roughness", "0.25"}, {"3dsMax|Parameters|roughness_inv", "1"}}),
              vec4(1, 0.75, 0, 0));
    EXPECT_EQ(read({{"DiffuseColor", "0,0,0"},
                    {"SpecularColor", "0,0,0"},
                    {"ReflectionColor", "0,0,0"},
                    {"ReflectionFactor", "1"}}),
              vec4(0, 1, 0, 0));
    creator = "Blender (stable FBX IO)";
    EXPECT_EQ(read({{"DiffuseColor", "1,0,0"},
                    {"SpecularColor", "1,0,0"},
                    {"ReflectionColor", "1,0,0"},
                    {"SpecularFactor", "0.25"},
                    {"ShininessExponent", "25"},
                    {"ReflectionFactor", "0.75"}}),
              vec4(1, 0.5, 0.75, 0));
}

TEST_F(FbxAssets, AFileThatAssimpCannotSurviveIsRefused) {
    const std::string video = "Video: 7, \"Video::Dot\", \"Clip\" {\nType: \"Clip\"\nContent: ,\n\"AA*A\"\n}\n"
                              "Material: 8, \"Material::M\", \"\" {\n}\nTexture: 9, \"Texture::Dot\", \"\" {\n}";
    try {
        EXPECT_TRUE(load(with(video, R"(C: "OO",8,2  C: "OP",9,8, "DiffuseColor"  C: "OO",7,9)")).textures.empty());
    } catch (const std::runtime_error& refusal) { // Which of the two depends on Assimp's version.
        EXPECT_THAT(refusal.what(), HasSubstr("damaged"));
    }
}

// Far more than a pipe holds, with each value of a byte.
std::string manyBytes() {
    std::string bytes(size_t{3} << 20U, '\0');
    std::ranges::generate(bytes, [next = 0U]() mutable { return static_cast<char>(next++ % 257); });
    return bytes;
}

const assets::Trial misbehaviour("misbehaviour", [](std::string_view bytes) {
    if (bytes == "throw") {
        throw std::runtime_error("a refusal");
    }
    if (bytes == "fault") {
        (void)std::raise(SIGSEGV);
    }
    while (bytes == "spin" && std::clock() >= 0) {
    }
    if (bytes != manyBytes()) {
        std::abort();
    }
});

TEST_F(FbxAssets, ATrialTellsCrashesAndEndlessLoopsFromRefusals) {
    using namespace std::chrono_literals;
    EXPECT_TRUE(misbehaviour.crashesOrSpins("abort", 9s));
    EXPECT_TRUE(misbehaviour.crashesOrSpins("fault", 9s));
    EXPECT_TRUE(misbehaviour.crashesOrSpins("spin", 1s));
    EXPECT_FALSE(misbehaviour.crashesOrSpins("throw", 9s));
    EXPECT_FALSE(misbehaviour.crashesOrSpins(manyBytes(), 9s));
}

TEST_F(FbxAssets, AChildThatEndsWithoutReadingItsInputDoesNoHarm) {
    EXPECT_EQ(assets::runProcess({.arguments = {AGLOW_COMMAND, "--version"}, .input = manyBytes()}).status, 0);
}

} // namespace
} // namespace aglow::tests
