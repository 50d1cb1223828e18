// OBJ, MTL and PLY, as the programs that people use write them.
#include "support/support.h"

#include "assets/files.h"
#include "assets/surface_points.h"

#include <fmt/format.h>

namespace aglow::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view colouredPly = R"(ply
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

class MeshAssets : public testing::Test {
protected:
    MeshAssets() { assets::writePng(scratch.path("dot.png"), {1, 1, {1, 2, 3, 255}}); }

    Model load(std::string_view text, const std::string& name = "a.obj") const {
        return assets::loadModel(scratch.write(name, text));
    }

    Model withLibrary(const std::string& library, const std::string& material = "m") const {
        scratch.write("a.mtl", library);
        return load("mtllib a.mtl\n" + corners + "vt 0 0\nusemtl " + material + "\nf 1/1 2/1 3/1\n");
    }

    static const assets::ModelMaterial& materialOf(const Model& model) {
        return model.materials.at(model.instances.at(0).material);
    }

    void expectRefusal(std::string_view text, const std::string& words, const std::string& name = "a.obj") const {
        EXPECT_THAT([&] { load(text, name); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr(words))) << text;
    }

    const std::string corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\n";
    Scratch scratch;
};

TEST_F(MeshAssets, AnMtlsFinishIsReadAsItsWriterMeantIt) {
    const auto read = [&](const std::string& library) {
        const Model model = withLibrary(library);
        return model.materials.at(model.instances.at(0).material).material;
    };
    EXPECT_EQ(read("newmtl m\nKd 1 1 1\nNs 50\nKs spectral a.rfl").specular, 0);
    const Material phong = read("newmtl m\nKs 0.25\nNs 30");
    EXPECT_EQ(std::tuple(phong.specular, phong.specularColor, phong.roughness), std::tuple(1, grey(0.5F), 0.5F));
    const Material mirror = read("newmtl m\nKs 0.75\nillum 5");
    EXPECT_EQ(std::tuple(mirror.ior, mirror.specularColor), std::tuple(0, grey(0.75F)));
    const Material pbr = read("newmtl m\nPr 0.25\nPm 0.75\nd 0.5");
    EXPECT_EQ(std::tuple(pbr.roughness, pbr.metallic, pbr.specular, pbr.blendsAlpha),
              std::tuple(0.25F, 0.75F, 1, true));
    const Material blender = read("# Blender MTL File\nnewmtl m\nNs 250\nKa 0.75 0.75 0.75\nKs 0.5 0.5 0.5\nillum 3");
    EXPECT_EQ(std::tuple(blender.roughness, blender.metallic, blender.ior), std::tuple(0.5F, 0.75F, 1.5F));
    EXPECT_EQ(read("newmtl m\nKs 1 1 1\nNs 0\nillum 2").specular, 0) << "as MeshLab writes it";
    const Material glass = read("newmtl m\nKd 0\nKs 0.5\nTf 0.5 0.5 0\nd 0.25\nillum 7");
    EXPECT_EQ(glass.albedo, (Rgb{0.75F, 0.75F, 0}));
    EXPECT_EQ(std::tuple(glass.transmission, glass.alpha, glass.blendsAlpha), std::tuple(0.75F, 1, false));

    // Where glass is a hole, its opacity alone says so.
    read("newmtl m\nKs 0.5\nd 0.5\nillum 7");
    EXPECT_EQ(
        materialOf(assets::loadModel(scratch.path("a.obj"), {.materials = assets::MaterialModel::Diffuse})).material,
        (Material{.albedo = grey(0.6F), .alpha = 0.5F, .alphaCutoff = 0.5F}));
}

TEST_F(MeshAssets, ABumpMapIsHeightsIfItIsGreyAndElseNormals) {
    const auto bumped = [&](const assets::ByteImage& image) {
        assets::writePng(scratch.path("bump.png"), image);
        const Model model =
            withLibrary(image.width == 1 ? "newmtl m\nmap_Bump -bm 0.5 bump.png" : "newmtl m\nbump bump.png -bm 0.5");
        EXPECT_EQ(model.materials.at(model.instances.at(0).material).material.normalScale, 0.5F);
        return finishMapOf(model, model.instances.at(0).material, &Material::normalTexture).image.pixels;
    };
    EXPECT_THAT(bumped({1, 1, {100, 150, 250, 255}}), ElementsAre(100, 150, 250, 255));
    // It rises to the right, so its normal leans to the left.
    const std::vector<uint8_t> ramp = bumped({3, 1, {0, 0, 0, 255, 128, 128, 128, 255, 255, 255, 255, 255}});
    EXPECT_THAT(std::vector(ramp.begin() + 4, ramp.begin() + 7), ElementsAre(126, 128, 255));
}

TEST_F(MeshAssets, ObjBringsItsMaterials) {
    scratch.write("room.mtl", "newmtl glow\r\nKd 0.25 0.5 1 # blue\r\nKe 17 12 4\r\nmap_Kd .\\dot.png\r\n");
    const std::string faces = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0.25\nusemtl glow\nf -4/1 -3/1 -2/1 -1/1\n";
    const Model model = load("mtllib room.mtl\n" + faces);
    EXPECT_EQ(model.triangleCount(), 2U);
    EXPECT_EQ(model.meshes[0].uvs[0], vec2(0, 0.75F));
    EXPECT_EQ(materialOf(model).material, (Material{.albedo = {0.25F, 0.5F, 1}, .emission = {17, 12, 4}}));
    EXPECT_TRUE(materialOf(model).albedoTexture);
    EXPECT_THAT(load("mtllib lost.mtl\n" + faces).warnings, ElementsAre(HasSubstr("lost.mtl")));
    EXPECT_THAT(withLibrary("newmtl m\n", "other").warnings, ElementsAre(HasSubstr("material other")));
}

TEST_F(MeshAssets, OneTriangleInManySpellings) {
    for (const char* text :
         {"v .5 0 0 # 1 2\nv 2 0 0#x\nv +2 3e0 0\nf 1 2 3 # face",
          "# from C:\\models\\\nv 0.5 0 0\nv 2 0 0\nv 2 3 0\n\t  f 1 \\\n 2 3\n",
          "v 0,5 0 0 1\rv 2 0 0 1\rv 2 3 0 1\rvn -1.#IND nan 0\rf 1//1 2//1 3//1\r",
          "f 1/1/1 2/2/2 3/3/3\nv 0.5 0 0 1 0 0 1\nv 2 0 0 1 0 0 1\nv 2 3 0 1 0 0 1\nf 1 2\nl 1 2\n"}) {
        const Model model = load(text);
        EXPECT_EQ(model.triangleCount(), 1U) << text;
        EXPECT_THAT(model.meshes.at(0).positions, ElementsAre(vec3(0.5F, 0, 0), vec3(2, 0, 0), vec3(2, 3, 0))) << text;
    }
}

TEST_F(MeshAssets, WhatIsNotANumberOrIsCutIsNamed) {
    expectRefusal("v 0 0 0\nv 1 O 0\n", "line 2: \"O\" is not a number");
    expectRefusal(corners + "f 1 2 4\n", "past its 3 vertices");
    expectRefusal(corners + "f 1 2 -4\n", "line 4");
    for (const char* ending : {"f 1 3", "f", "v 1 2", "vt 0 0\nf 1/1 2/1 3", "vn 1 -"}) {
        expectRefusal(corners + "f 1 2 3\n" + ending, "cut short");
    }
    scratch.write("a.mtl", "newmtl m\nKd 0.5 0.");
    expectRefusal("mtllib a.mtl\n" + corners + "f 1 2 3\n", "a.mtl: it is cut short in line 2");
}

// Stars and combs with any number of corners, in any plane, from any corner on. Their area is known.
TEST_F(MeshAssets, ConcavePolygonsKeepTheirOutline) {
    Random random(5);
    for (const int count : {4, 4, 4, 4, 4, 4, 5, 6, 9, 40, 300}) {
        const dmat4 pose = glm::translate(dmat4(1), dvec3(random.point(9))) * random.rotation();
        std::vector<glm::dvec2> outline;
        std::string text;
        std::string face = "f";
        for (int i = 0; i < count; ++i) {
            const double angle = 2.0 * pi * (i + double{random.between(0, 0.9F)}) / count;
            outline.push_back(glm::dvec2(std::cos(angle), std::sin(angle)) * double{random.between(0.05F, 2)});
            const dvec3 corner = transformPoint(pose, {outline.back(), 0});
            text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
            face += fmt::format(" {}", i + 1);
        }
        double area = 0;
        for (int i = 0; i < count; ++i) {
            area += glm::determinant(glm::dmat2(outline[i], outline[(i + 1) % count])) / 2;
        }
        const std::array<size_t, 1> only{0};
        const auto evenly = [](size_t, const dvec3&) { return 1; };
        EXPECT_NEAR(assets::sampleSurfaces(load(text + face), only, 1, evenly).total, area, 1e-4) << count;
    }
}

TEST_F(MeshAssets, MapCoordinatesKeepTheirMillimetres) {
    const std::string rows = "612345.001 8 5412345.002\n612345.251 8 5412345.002\n612345.001 8 5412345.252\n";
    for (const Model& model :
         {load("v 612345.001 8 5412345.002\nv 612345.251 8 5412345.002\nv 612345.001 8 5412345.252\nf 1 2 3\n"),
          load("ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
               "element face 1\nproperty list uchar int vertex_index\nend_header\n" +
                   rows + "3 0 1 2\n",
               "a.ply")}) {
        EXPECT_LT(glm::distance(model.bounds().min, dvec3(612345.001, 8, 5412345.002)), 1e-6);
        EXPECT_LT(glm::distance(model.bounds().max, dvec3(612345.251, 8, 5412345.252)), 1e-6);
    }
}

// Bakes know a mesh by the bits of its triangles, and config files know an object by its name.
TEST_F(MeshAssets, WhatWasStoredForAnObjStillMatchesIt) {
    const Model model =
        load("v 0 0 0\nv 1.59 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\no Old chair\nf 1 2 3\ng Left wall\nf 1 2 3\n"
             "g Door\nf 1 2 3\ng Left wall\nf 1 2 3\n");
    EXPECT_THAT(model.meshes[0].indices, ElementsAre(0, 1, 2, 0, 2, 3));
    EXPECT_EQ(model.meshes[0].positions[1].x, 1 + 0.59F);
    std::vector<std::string> names;
    std::ranges::transform(model.instances, std::back_inserter(names), &assets::ModelInstance::name);
    EXPECT_THAT(names, ElementsAre("defaultobject", "Old", "Left wall", "Door", "Left wall 2"));
    EXPECT_EQ(load(corners + "o T\xFCr\nf 1 2 3\n").instances.at(0).name, "T\uFFFDr");
}

TEST_F(MeshAssets, VertexColoursStandAsTheyAre) {
    for (const char* color : {" 0.8 0.4 0.2\n", " 204 102 51\n"}) {
        const Model model = load(fmt::format("v 0 0 0{0}v 1 0 0{0}v 0 1 0{0}f 1 2 3\n", color));
        EXPECT_LT(glm::distance(assets::albedoAt(model, {0, 0, {1, 0, 0}}), vec3(0.8F, 0.4F, 0.2F)), 1e-6);
    }
}

TEST_F(MeshAssets, AScansTextureReplacesItsVertexColours) {
    for (const auto& [texture, colors] : {std::pair("dot.png", 0U), {"gone.png", 3U}}) {
        scratch.write("a.mtl", fmt::format("newmtl m\nmap_Kd {}\n", texture));
        const Model model =
            load("mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n");
        EXPECT_EQ(model.meshes.at(0).colors.size(), colors);
    }
}

TEST_F(MeshAssets, PlyFacesMayBeColouredInFloatsUpTo255) {
    const Model model =
        load("ply\nformat ascii 1.0\ncomment from C:\\scans\\\nelement vertex 3\nproperty float x\nproperty float y\n"
             "element face 2\nproperty list uchar int vertex_indices\nproperty float red\nproperty float "
             "green\nproperty float blue\n"
             "end_header\n0 0\n1 0\n0 1\n3 0 1 2 255 0 0\n3 0 2 1 0 128 0\n",
             "a.ply");
    EXPECT_LT(glm::distance(assets::albedoAt(model, {0, 0, {1, 0, 0}}), vec3(1, 0, 0)), 1e-3);
    EXPECT_LT(glm::distance(assets::albedoAt(model, {0, 1, {1, 0, 0}}), vec3(0, 0.216F, 0)), 1e-3);
}

TEST_F(MeshAssets, ColoursAndOpacityFollowEachExporter) {
    const auto read = [&](const std::string& lines) { return materialOf(withLibrary("newmtl m\n" + lines)).material; };
    EXPECT_EQ(read("map_Ks C:\\maps\\\nKd 0.8\n").albedo, grey(0.8F));
    EXPECT_EQ(read("  kd 1 0 0\nPr 0.5\nanisor 0\ndecal dot.png\nmap_Ks\n"),
              (Material{.albedo = {1, 0, 0}, .roughness = 0.5F, .specular = 1}));
    EXPECT_EQ(read("Kd 0 0 0\nmap_Kd dot.png\n").albedo, grey(1));
    EXPECT_EQ(read("Kd 0 0 0\nmap_Kd gone.png\n").albedo, grey(0.6F));
    EXPECT_EQ(read("map_Ke gone.png\n").emission, grey(0));
    EXPECT_EQ(read("Tr 1\n").alpha, 1);
    EXPECT_EQ(read("Tr 0.75\n").alpha, 0.25F);
    EXPECT_EQ(read("d 0.75\nTr 0.75\n").alpha, 0.75F);
    EXPECT_EQ(read("map_Kd -clamp on -s 2 4 -o 0.5 dot.png\n").albedoTexture,
              (TextureUse{{}, Wrap::Clamp, Wrap::Clamp, {2, 0, 0.5F, 0, 4, -3}}));
    const std::string library = "newmtl Material #1\nKd 0.1\nnewmtl Material #2\nKd 0.2\n";
    EXPECT_EQ(materialOf(withLibrary(library, "Material #2")).material.albedo, grey(0.2F));
}

TEST_F(MeshAssets, TexturesAreFoundHoweverTheyAreNamed) {
    std::filesystem::create_directory(scratch.path("Maps"));
    assets::writePng(scratch.path("Maps/Map #2.png"), {1, 1, {5, 6, 7, 8}});
    for (const auto& [name, red] : {std::pair("maps\\MAP #2.PNG", 5),
                                    {R"(C:\Users\me\dot.png)", 1},
                                    {"\"dot.png\"  ", 1},
                                    {"-bm 1 -s 1 1 dot.png # wood", 1},
                                    {"D:/old/Map #2.png", 5}}) {
        const Model model = withLibrary(fmt::format("newmtl m\nmap_Kd {}\n", name));
        EXPECT_THAT(model.warnings, IsEmpty());
        EXPECT_EQ(model.textures.at(0).image.pixels.at(0), red) << name;
    }
}

TEST_F(MeshAssets, ManyMissingTexturesMakeOneWarning) {
    std::string library;
    std::string faces;
    for (int i = 0; i < 40; ++i) {
        library += fmt::format("newmtl m{0}\nmap_Kd gone{0}.png\n", i);
        faces += fmt::format("usemtl m{}\nf 1 2 3\n", i);
    }
    scratch.write("a.mtl", library);
    EXPECT_THAT(load("mtllib a.mtl\n" + corners + faces).warnings,
                ElementsAre(testing::AllOf(HasSubstr("40 textures"), HasSubstr("gone0.png"), HasSubstr("35 more"))));
}

TEST_F(MeshAssets, OutsideItsFolderASceneGetsOnlyTheKindOfFileThatItAsksFor) {
    std::filesystem::create_directory(scratch.path("level"));
    scratch.write("private.dat", assets::readFile(scratch.path("dot.png")));
    std::filesystem::create_symlink("../private.dat", scratch.path("level/link.png"));
    scratch.write("b.mtl", "newmtl a\nmap_Kd dot.png\nnewmtl b\nmap_Kd private.dat\nnewmtl c\nmap_Kd level/link.png\n");
    const std::string faces = corners + "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl c\nf 1 2 3\n";
    const Model model = load("mtllib ../b.mtl\n" + faces, "level/a.obj");
    EXPECT_EQ(model.textures.size(), 1U);
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("2 textures are left out")));
    EXPECT_THAT(model.notices, ElementsAre(HasSubstr("outside the scene's folder: b.mtl, dot.png in")));
    expectRefusal("mtllib ../private.dat\n" + faces, "is no material library", "level/a.obj");
}

TEST_F(MeshAssets, PlyBringsItsColours) {
    const Model model = load(colouredPly, "a.ply");
    EXPECT_EQ(model.triangleCount(), 2U);
    EXPECT_NEAR(model.meshes[0].colors.at(0).g, 0.216, 0.001);
    for (size_t length = 0; length + 2 < colouredPly.size(); ++length) {
        expectRefusal(colouredPly.substr(0, length), length == 0 ? "empty" : "cut short", "cut.ply");
    }
}

TEST_F(MeshAssets, BinaryPlyMayBeginWithALineFeedAndNameATexture) {
    const auto first = std::bit_cast<float>(0x0A00000AU);
    for (const bool isBig : {false, true}) {
        const auto ordered = [&](const auto& values) {
            std::string bytes = bytesOf(values);
            for (auto word = bytes.begin(); isBig && word != bytes.end(); word += 4) {
                std::reverse(word, word + 4);
            }
            return bytes;
        };
        const std::string bytes =
            fmt::format("ply\nformat binary_{}_endian 1.0\ncomment TextureFile dot.png\nelement vertex 3\n",
                        isBig ? "big" : "little") +
            "property float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar int "
            "vertex_indices\n"
            "property list uchar float texcoord\nend_header\n" +
            ordered(std::vector<float>{first, 0, 0, 1, 0, 0, 0, 2, 0}) + '\3' + ordered(std::vector{0, 1, 2}) + '\6' +
            ordered(std::vector<float>{0, 0, 1, 0, 0.5F, 0.25F});
        const Model model = load(bytes, "a.ply");
        EXPECT_THAT(model.meshes.at(0).positions, ElementsAre(vec3(first, 0, 0), vec3(1, 0, 0), vec3(0, 2, 0)));
        EXPECT_EQ(model.meshes[0].uvs.at(2), vec2(0.5F, 0.75F));
        EXPECT_EQ(model.textures.size(), 1U);
        expectRefusal(bytes.substr(0, bytes.size() - 1), "cut short", "a.ply");
    }
}

} // namespace
} // namespace aglow::tests
