#include "support.h"

#include "assets/files.h"
#include "assets/framing.h"

#include <nlohmann/json.hpp>

namespace aglow::tests {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename T>
std::string bytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

class Assets : public testing::Test {
protected:
    // A unit square as a strip, with positions and 8-bit colours interleaved.
    struct Corner {
        vec3 position;
        std::array<uint8_t, 4> color{255, 51, 0, 255};
    };
    std::string buffer = bytesOf(std::vector<Corner>{{{0, 0, 0}}, {{1, 0, 0}}, {{0, 1, 0}}, {{1, 1, 0}}}) +
                         bytesOf(std::vector<uint16_t>{0, 1, 2, 3});
    json gltf = json::parse(R"({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [10, 0, 0], "children": [1]}, {"name": "square", "scale": [2, 2, 2], "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "indices": 2, "mode": 5, "material": 0}]}],
        "materials": [{}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 12, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5123, "count": 4, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 64, "byteStride": 16}, {"buffer": 0, "byteOffset": 64, "byteLength": 8}],
        "buffers": [{"uri": "the%20data.bin", "byteLength": 72}]})");
    Scratch scratch;

    Model load() {
        scratch.write("the data.bin", buffer);
        return assets::loadModel(scratch.write("scene.gltf", gltf.dump()));
    }

    void expectRefusal(const std::string& pointer, const json& value, const std::string& words) {
        const json before = gltf;
        gltf[json::json_pointer(pointer)] = value;
        EXPECT_THAT([&] { load(); }, testing::ThrowsMessage<std::runtime_error>(
                                         testing::AllOf(HasSubstr("scene.gltf"), HasSubstr(words))));
        gltf = before;
    }
};

TEST_F(Assets, GltfGeometryComesThroughItsNodes) {
    const Model model = load();
    EXPECT_THAT(model.meshes[0].indices, ElementsAre(0, 1, 2, 1, 3, 2));
    EXPECT_EQ(model.meshes[0].colors[3], vec4(1, 0.2F, 0, 1));
    EXPECT_EQ(model.bounds().low, dvec3(10, 0, 0));
    EXPECT_EQ(model.bounds().high, dvec3(12, 2, 0));
    EXPECT_FALSE(model.hasOwnLight());
}

TEST_F(Assets, GlbHoldsTheSame) {
    gltf["buffers"][0].erase("uri");
    std::string text = gltf.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](size_t value) { return bytesOf(std::vector{static_cast<uint32_t>(value)}); };
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(buffer.size()) + std::string("BIN\0", 4) + buffer;
    const std::string glb = "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    EXPECT_EQ(assets::loadModel(scratch.write("SCENE.GLB", glb)).triangleCount(), 2U);
    EXPECT_THROW(assets::loadModel(scratch.write("cut.glb", glb.substr(0, glb.size() - 30))), std::runtime_error);
}

TEST_F(Assets, GltfMaterialsLightsAndCamerasFollowTheLightModel) {
    assets::writePng(scratch.path("dot.png"), {1, 1, {1, 2, 3, 4}});
    gltf.merge_patch(json::parse(R"({
        "images": [{"uri": "dot.png"}, {"uri": "gone.png"}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
        "samplers": [{"wrapS": 33071, "wrapT": 33648}],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "baseColorTexture":
                {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1, 2], "scale": [3, 4]}}}},
             "alphaMode": "BLEND", "doubleSided": true, "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 1},
             "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}},
            {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [
            {"type": "spot", "color": [1, 0.5, 0], "intensity": 6, "range": 9, "spot": {"outerConeAngle": 0.5}}]}}})"));
    gltf["nodes"][0]["camera"] = 0;
    gltf["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    const Model model = load();

    EXPECT_EQ(
        model.materials[0].material,
        (Material{
            {0.5F, 0.25F, 1}, {{}, Wrap::Clamp, Wrap::Mirror, {3, 0, 1, 0, 4, 2}}, 0.75F, 0.5F, {4, 2, 0}, {}, true}));
    EXPECT_THAT(model.textures[*model.materials[0].albedoTexture].picture.pixels, ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("gone.png")));
    EXPECT_LT(model.materials[1].material.alpha, model.materials[1].material.alphaCutoff);
    EXPECT_THAT(model.lights, ElementsAre(Light{LightKind::Spot, {6, 3, 0}, {10, 0, 0}, {0, 0, -1}, 9, 0, 0, 0.5F}));
    EXPECT_EQ(assets::defaultViewpoint(model).target, dvec3(10, 0, -1));
}

TEST_F(Assets, BrokenGltfNamesTheFileAndTheCause) {
    expectRefusal("/nodes/1/children", {0}, "cycle");
    expectRefusal("/nodes/1/mesh", 7, "mesh 7");
    expectRefusal("/accessors/0/count", 400, "does not fit");
    expectRefusal("/accessors/0/count", 3, "index");
    expectRefusal("/bufferViews/1/byteLength", 800, "past its buffer");
    expectRefusal("/extensionsRequired", {"VENDOR_magic"}, "VENDOR_magic");
    expectRefusal("/buffers/0/uri", "elsewhere.bin", "elsewhere.bin");
    expectRefusal("/scenes/0/nodes", json::array(), "no triangles");
}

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
