#include "support.h"

#include "assets/files.h"
#include "assets/framing.h"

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

constexpr std::string_view ply = R"(ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
0 0 0 255 128 0
1 0 0 255 128 0
1 1 0 255 128 0
0 1 0 255 128 0
4 0 1 2 3
)";

class Assets : public testing::Test {
protected:
    Scratch scratch;
};

TEST_F(Assets, ObjBringsItsMaterials) {
    assets::writePng(scratch.path("dot.png"), {1, 1, {1, 2, 3, 4}});
    scratch.write("room.mtl", "newmtl glow\r\nKd 0.25 0.5 1 # blue\r\nKe 17 12 4\r\nmap_Kd .\\dot.png\r\n");
    const std::string faces = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0.25\nusemtl glow\nf -4/1 -3/1 -2/1 -1/1\n";
    const Model model = assets::loadModel(scratch.write("room.obj", "mtllib room.mtl\n" + faces));
    const assets::ModelMaterial& glow = model.materials[model.instances[0].material];
    EXPECT_EQ(model.triangleCount(), 2U);
    EXPECT_EQ(model.meshes[0].uvs[0], vec2(0, 0.75F));
    EXPECT_EQ(glow.material, (Material{.albedo = {0.25F, 0.5F, 1}, .emission = {17, 12, 4}}));
    EXPECT_TRUE(glow.albedoTexture);
    EXPECT_THAT(assets::loadModel(scratch.write("bare.obj", "mtllib lost.mtl\n" + faces)).warnings,
                ElementsAre(HasSubstr("lost.mtl")));
}

TEST_F(Assets, TexturesAreFoundInAnyCaseAndBesideTheScene) {
    std::filesystem::create_directory(scratch.path("Maps"));
    assets::writePng(scratch.path("Maps/Dot.png"), {1, 1, {1, 2, 3, 4}});
    assets::writePng(scratch.path("near.png"), {1, 1, {5, 6, 7, 8}});
    for (const auto& [name, red] : {std::pair("maps\\DOT.PNG", 1), {R"(C:\Users\me\near.png)", 5}}) {
        scratch.write("a.mtl", std::string("newmtl m\nmap_Kd ") + name + "\n");
        const Model model = assets::loadModel(
            scratch.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"));
        EXPECT_EQ(model.textures.at(0).picture.pixels.at(0), red) << name;
    }
}

TEST_F(Assets, FbxBringsItsUnitsAxesLampsAndCameras) {
    const Model model = assets::loadModel(scratch.write("a.fbx", fbx));
    EXPECT_LT(glm::distance(model.bounds().high, dvec3(2, 3, 0)), 1e-6);
    EXPECT_EQ(model.instances.at(0).name, "Wall");
    EXPECT_EQ(model.lights.at(0).name, "Bulb");
    EXPECT_NEAR(model.lights[0].light.position.y, 1, 1e-6);
    EXPECT_NEAR(model.lights[0].light.intensity.g, 50 / (4 * pi), 1e-4);
    EXPECT_NEAR(model.cameras.at(0).viewpoint.fovDegrees, glm::degrees(2 * std::atan(0.5)), 1e-3);
}

TEST_F(Assets, PlyBringsItsColours) {
    const Model model = assets::loadModel(scratch.write("a.ply", ply));
    EXPECT_EQ(model.triangleCount(), 2U);
    EXPECT_NEAR(model.meshes[0].colors.at(0).g, 0.216, 0.001);
}

TEST_F(Assets, ACutFileIsRefusedByName) {
    for (const auto& [name, text] : {std::pair("cut.ply", ply), {"cut.fbx", fbx.substr(0, fbx.find("Connections"))}}) {
        for (size_t length = 0; length + 2 < text.size(); length += 3) {
            const std::string path = scratch.write(name, text.substr(0, length));
            EXPECT_THAT([&] { assets::loadModel(path); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr(name)))
                << length;
        }
    }
}

TEST_F(Assets, LinearPicturesKeepEveryBit) {
    const assets::FloatPicture picture{1, 2, {1e-9F, 0.1F, 3, 4, 5, 1e9F}};
    assets::writeLinearPicture(scratch.path("a.exr"), picture);
    EXPECT_EQ(assets::readLinearPicture(scratch.path("a.exr")).pixels, picture.pixels);
    assets::writeLinearPicture(scratch.path("a.pfm"), picture);
    EXPECT_EQ(assets::readFile(scratch.path("a.pfm")),
              "PF\n1 2\n-1.0\n" + bytesOf(std::vector<float>{4, 5, 1e9F, 1e-9F, 0.1F, 3}));
    EXPECT_THROW(assets::readLinearPicture(scratch.write("b.hdr", "no picture")), std::runtime_error);
}

TEST_F(Assets, ARoomIsSeenFromInsideAndAThingFromOutside) {
    Model thing;
    assets::addObject(thing, "crate", box(vec3(0), roomSize), {});
    for (const auto& [model, inside] : {std::pair(furnace(0.5F), true), std::pair(thing, false)}) {
        const dvec3 eye = assets::defaultViewpoint(model).eye;
        EXPECT_EQ(model.bounds().contains({eye, eye}), inside);
    }
}

} // namespace
} // namespace aglow::tests
