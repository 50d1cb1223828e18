#include "support/support.h"

#include "assets/files.h"
#include "assets/framing.h"
#include "assets/ray_caster.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>
#include <webp/encode.h>

#ifndef _WIN32
#include <sys/stat.h>
#endif

namespace aglow::tests {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class GltfAssets : public testing::Test {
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

    template <typename T>
    size_t addView(const std::vector<T>& values) {
        buffer.resize((buffer.size() + 3) / 4 * 4);
        gltf["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", values.size() * sizeof(T)}});
        gltf["buffers"][0]["byteLength"] = (buffer += bytesOf(values)).size();
        return gltf["bufferViews"].size() - 1;
    }

    template <typename T>
    size_t addAccessor(const char* type, const std::vector<T>& values, int component = 5126) {
        const size_t view = addView(values);
        gltf["accessors"].push_back(
            {{"bufferView", view}, {"componentType", component}, {"count", values.size()}, {"type", type}});
        return gltf["accessors"].size() - 1;
    }

    // With keys at 0 and 2 seconds.
    void animate(int node, const char* path, size_t values, const char* curve = "LINEAR") {
        const size_t times = addAccessor("SCALAR", std::vector<float>{0, 2});
        gltf["animations"].push_back(
            {{"channels", {{{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}}}},
             {"samplers", {{{"input", times}, {"output", values}, {"interpolation", curve}}}}});
    }

    json& primitive() { return gltf["meshes"][0]["primitives"][0]; }

    Model load(const assets::LoadOptions& options = {}) {
        scratch.write("the data.bin", buffer);
        return assets::loadModel(scratch.write("scene.gltf", gltf.dump()), options);
    }

    void expectRefusal(const std::string& pointer, const json& value, const std::string& words) {
        const json before = gltf;
        gltf[json::json_pointer(pointer)] = value;
        EXPECT_THAT([&] { load(); }, testing::ThrowsMessage<std::runtime_error>(
                                         testing::AllOf(HasSubstr("scene.gltf"), HasSubstr(words))));
        gltf = before;
    }
};

TEST_F(GltfAssets, GeometryComesThroughItsNodes) {
    const Model model = load();
    EXPECT_THAT(model.meshes[0].indices, ElementsAre(0, 1, 2, 1, 3, 2));
    EXPECT_EQ(model.meshes[0].colors[3], vec4(1, 0.2F, 0, 1));
    EXPECT_EQ(model.bounds().min, dvec3(10, 0, 0));
    EXPECT_EQ(model.bounds().max, dvec3(12, 2, 0));
    EXPECT_FALSE(model.hasOwnLight());
}

TEST_F(GltfAssets, GlbHoldsTheSame) {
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

TEST_F(GltfAssets, MaterialsLightsAndCamerasFollowTheLightModel) {
    assets::writePng(scratch.path("dot.png"), {1, 1, {1, 2, 3, 4}});
    gltf.merge_patch(json::parse(R"({
        "images": [{"uri": "dot.png"}, {"uri": "gone.png"}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
        "samplers": [{"wrapS": 33071, "wrapT": 33648}],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 1, 0.75], "baseColorTexture":
                {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1, 2], "scale": [3, 4]}}}},
             "alphaMode": "BLEND", "doubleSided": true, "emissiveFactor": [1, 0.5, 0], "emissiveTexture": {"index": 0},
             "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}},
            {"pbrMetallicRoughness": {"metallicFactor": 0}, "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 1},
             "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [
            {"type": "spot", "color": [1, 0.5, 0], "intensity": 6, "range": 9, "spot": {"outerConeAngle": 0.5}}]}}})"));
    gltf["nodes"][0]["camera"] = 0;
    gltf["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    const Model model = load({.materials = assets::MaterialModel::Diffuse});

    EXPECT_EQ(model.materials[0].material, (Material{{0.5F, 0.25F, 1},
                                                     {{}, Wrap::Clamp, Wrap::Mirror, {3, 0, 1, 0, 4, 2}},
                                                     0.75F,
                                                     0.5F,
                                                     {4, 2, 0},
                                                     {{}, Wrap::Clamp, Wrap::Mirror},
                                                     true}));
    EXPECT_EQ(model.materials[1].material.emission, grey(0));
    EXPECT_THAT(model.textures[*model.materials[0].albedoTexture].image.pixels, ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("gone.png")));
    EXPECT_LT(model.materials[1].material.alpha, model.materials[1].material.alphaCutoff);
    EXPECT_EQ(model.lights.at(0).light, (Light{LightKind::Spot, {6, 3, 0}, {10, 0, 0}, {0, 0, -1}, 9, 0, 0, 0.5F}));
    EXPECT_EQ(assets::defaultViewpoint(model).target, dvec3(10, 0, -1));
}

TEST_F(GltfAssets, ABrokenOneNamesTheFileAndTheCause) {
    expectRefusal("/nodes/1/children", {0}, "cycle");
    expectRefusal("/nodes/1/mesh", 7, "mesh 7");
    expectRefusal("/accessors/0/count", 400, "does not fit");
    expectRefusal("/accessors/0/count", 3, "differ in length");
    expectRefusal("/bufferViews/1/byteOffset", 12, "index");
    expectRefusal("/bufferViews/1/byteLength", 800, "past its buffer");
    expectRefusal("/extensionsRequired", {"VENDOR_magic"}, "VENDOR_magic");
    expectRefusal("/buffers/0/uri", "elsewhere.bin", "elsewhere.bin");
    expectRefusal("/scenes/0/nodes", json::array(), "no triangles");
}

TEST_F(GltfAssets, FansAndSparseAccessorsAreRead) {
    primitive()["mode"] = 6;
    gltf["accessors"][0]["sparse"] = {
        {"count", 1},
        {"indices", {{"bufferView", addView(std::vector<uint8_t>{3})}, {"componentType", 5121}}},
        {"values", {{"bufferView", addView(std::vector<vec3>{{7, 8, 9}})}}}};
    const Model model = load();
    EXPECT_EQ(model.meshes[0].positions[3], vec3(7, 8, 9));
    EXPECT_THAT(model.meshes[0].indices, testing::UnorderedElementsAre(0, 1, 2, 0, 2, 3));
}

TEST_F(GltfAssets, MeshoptBuffersAreUnpacked) {
    const Model plain = load();
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(4, 16));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), buffer.data(), 4, 16));
    buffer.replace(0, 64, 64, 0);
    json packing = gltf["bufferViews"][addView(packed)];
    packing.update({{"byteStride", 16}, {"count", 4}, {"mode", "ATTRIBUTES"}});
    gltf["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = packing;
    EXPECT_EQ(load().meshes[0].positions, plain.meshes[0].positions);
    expectRefusal("/bufferViews/0/extensions/EXT_meshopt_compression/byteLength", 9, "meshopt");

    // Under its later name, and with a placeholder that is not tagged as one.
    gltf["bufferViews"][0]["extensions"] = {{"KHR_meshopt_compression", packing}};
    gltf["bufferViews"][0]["buffer"] = 1;
    gltf["buffers"].push_back({{"byteLength", 64}});
    gltf["extensionsRequired"] = {"KHR_meshopt_compression"};
    EXPECT_EQ(load().meshes[0].positions, plain.meshes[0].positions);
}

TEST_F(GltfAssets, DracoMeshesAreUnpacked) {
    const std::array<vec3, 3> corners{{{0, 0, 0}, {1, 0, 0}, {0, 3, 0}}};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), corners.data(), &corners[1], &corners[2]);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());

    const size_t view = addView(*packed.buffer());
    gltf["accessors"] = json::parse(R"([{"componentType": 5126, "count": 3, "type": "VEC3"},
                                        {"componentType": 5123, "count": 3, "type": "SCALAR"}])");
    primitive() = {{"attributes", {{"POSITION", 0}}}, {"indices", 1}};
    primitive()["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", view}, {"attributes", {{"POSITION", 0}}}};
    EXPECT_THAT(load().meshes[0].positions, testing::UnorderedElementsAreArray(corners));
    expectRefusal(fmt::format("/bufferViews/{}/byteLength", view), 20, "Draco");
}

TEST_F(GltfAssets, InstancedCopiesShareAMeshAndAName) {
    gltf["nodes"][1]["name"] = "木 one";
    gltf["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", addAccessor("VEC3", std::vector<vec3>{{0, 0, 0}, {0, 0, 4}})},
        {"SCALE", addAccessor("VEC3", std::vector<vec3>{{1, 1, 1}, {1, 3, 1}})}};
    const Model model = load();
    EXPECT_EQ(model.meshes.size(), 1U);
    EXPECT_EQ(model.instances.at(1).name, "木 one");
    EXPECT_EQ(model.bounds().max, dvec3(12, 6, 8));
}

TEST_F(GltfAssets, EachTextureTakesItsOwnUvSet) {
    std::vector<uint8_t> blackThenWhite(32, 255);
    std::generate_n(blackThenWhite.begin(), 16, [i = 0]() mutable { return ++i % 4 == 0 ? 255 : 0; });
    uint8_t* bytes = nullptr;
    const size_t size = WebPEncodeLosslessRGBA(blackThenWhite.data(), 8, 1, 32, &bytes);
    scratch.write("Two.WEBP", {reinterpret_cast<const char*>(bytes), size});
    WebPFree(bytes);
    gltf.merge_patch(json::parse(R"({
        "images": [{"uri": "two.webp"}],
        "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                       "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0, "texCoord": 1}}]})"));
    primitive()["attributes"]["TEXCOORD_0"] = addAccessor("VEC2", std::vector<vec2>(4, {0.25F, 0.5F}));
    primitive()["attributes"]["TEXCOORD_1"] = addAccessor("VEC2", std::vector<vec2>(4, {0.75F, 0.5F}));
    TestScene setup(load(), Gi::None);
    const assets::Viewpoint view{.eye = {11, 1, 1}, .target = {11, 1, 0}, .fovDegrees = 20};
    EXPECT_THAT(pixelsOf(setup.render({view}, {4, 4}, 1)), allNear(1, 0.01F));
    EXPECT_THAT(pixelsOf(setup.render({view, renderer::Aov::Albedo}, {4, 4}, 1)), allBelow(0.01F));
}

TEST_F(GltfAssets, NodesCarryWhatHangsOnThemAlongEachKindOfCurve) {
    gltf["cameras"] = json::parse(R"([{"type": "orthographic",
                                       "orthographic": {"xmag": 1, "ymag": 3, "znear": 0, "zfar": 9}}])");
    gltf["nodes"][0]["camera"] = 0;
    const vec3 end(0, 8, 0);
    for (const auto& [curve, height] : {std::pair("LINEAR", 2.0), {"STEP", 0.0}, {"CUBICSPLINE", 1.25}}) {
        const std::vector<vec3> keys = curve == std::string("CUBICSPLINE") ? std::vector<vec3>{{}, {}, {}, {}, end, {}}
                                                                           : std::vector<vec3>{{}, end};
        gltf.erase("animations");
        animate(0, "translation", addAccessor("VEC3", keys), curve);
        Model model = load();
        EXPECT_TRUE(model.instances[0].dynamic);
        assets::pose(model, 0.5);
        EXPECT_EQ(model.bounds().min, dvec3(0, height, 0)) << curve;
        EXPECT_EQ(model.cameras.at(0).viewpoint.eye, dvec3(0, height, 0));
        EXPECT_EQ(model.cameras[0].viewpoint.height, 6);
        assets::pose(model, 100);
        EXPECT_EQ(model.bounds().min, dvec3(end));
    }
}

TEST_F(GltfAssets, MorphTargetsAndJointsBendAMesh) {
    primitive()["targets"] = {{{"POSITION", addAccessor("VEC3", std::vector<vec3>{{}, {}, {}, {0, 0, 4}})}}};
    animate(1, "weights", addAccessor("SCALAR", std::vector<float>{0, 1}));
    Model morphed = load();
    assets::pose(morphed, 1);
    EXPECT_EQ(morphed.meshes[0].positions[3], vec3(1, 1, 2));

    // The top edge follows a joint that turns half a circle about Y.
    gltf["nodes"].push_back(json::object({{"name", "joint"}}));
    gltf["nodes"][0]["children"].push_back(2);
    gltf["skins"] = {{{"joints", {0, 2}}}};
    gltf["nodes"][1]["skin"] = 0;
    primitive()["attributes"]["JOINTS_0"] = addAccessor("VEC4", std::vector<uint32_t>{0, 0, 1, 1}, 5121);
    primitive()["attributes"]["WEIGHTS_0"] = addAccessor("VEC4", std::vector<vec4>(4, {1, 0, 0, 0}));
    animate(2, "rotation", addAccessor("VEC4", std::vector<vec4>{{0, 0, 0, 1}, {0, 1, 0, 0}}));
    Model skinned = load();
    assets::pose(skinned, 1);
    const auto corner = [&](size_t i) {
        return transformPoint(skinned.instances[0].worldFromMesh, skinned.meshes[0].positions[i]);
    };
    EXPECT_LT(glm::distance(corner(1), dvec3(11, 0, 0)), 1e-5);
    EXPECT_LT(glm::distance(corner(3), dvec3(12, 1, -1)), 1e-5);
    EXPECT_TRUE(skinned.instances[0].dynamic);
}

TEST_F(GltfAssets, AnotherUpAndScaleKeepTheLight) {
    gltf["extensions"]["KHR_lights_punctual"]["lights"] = {{{"type", "point"}, {"range", 5}}};
    gltf["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    const Model model = load({assets::Up::Z, 3});
    EXPECT_LT(glm::distance(model.bounds().min, dvec3(30, 0, -6)), 1e-9);
    EXPECT_EQ(model.lights.at(0).light.intensity, grey(9));
    EXPECT_EQ(model.lights[0].light.range, 15);
}

TEST_F(GltfAssets, ReferencesReachOnlyRegularFiles) {
    std::filesystem::create_directory(scratch.path("folder"));
    expectRefusal("/buffers/0/uri", "folder", "not a regular file");
#ifndef _WIN32
    ASSERT_EQ(mkfifo(scratch.path("pipe").c_str(), 0600), 0);
    expectRefusal("/buffers/0/uri", "pipe", "pipe");
#endif
    expectRefusal("/buffers/0/uri", "https://example.invalid/far.bin", "network");
    gltf["extensionsUsed"] = {"VENDOR_sparkle"};
    EXPECT_THAT(load().warnings, ElementsAre(HasSubstr("VENDOR_sparkle")));
}

TEST_F(GltfAssets, ATextFileIsNoBuffer) {
    std::filesystem::create_directory(scratch.path("level"));
    const auto loadFrom = [&](const std::string& name, const std::string& bytes) {
        scratch.write("level/" + name, bytes);
        gltf["buffers"][0]["uri"] = name;
        return assets::loadModel(scratch.write("level/a.gltf", gltf.dump()));
    };
    EXPECT_THAT(loadFrom("../shared.bin", buffer).notices, ElementsAre(HasSubstr("shared.bin")));
    EXPECT_THAT(loadFrom("own.data", buffer).notices, ElementsAre());
    for (const char* name : {"../notes.txt", "../notes.bin", "notes.txt"}) {
        EXPECT_THAT([&] { loadFrom(name, std::string(99, 'a')); },
                    testing::ThrowsMessage<std::runtime_error>(HasSubstr("no buffer")));
    }
    EXPECT_THROW(loadFrom("../keys.db", buffer), std::runtime_error);
}

TEST_F(GltfAssets, AHiddenNodeTakesItsMeshesAndLampsWithItButNoCamera) {
    gltf.merge_patch(json::parse(R"({
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}})"));
    gltf["nodes"][0]["extensions"]["KHR_node_visibility"]["visible"] = false;
    gltf["nodes"][1]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    gltf["nodes"][1]["camera"] = 0;
    const Model model = load();
    EXPECT_TRUE(model.instances.empty() && model.lights.empty());
    EXPECT_EQ(model.cameras.size(), 1U);
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("hidden")));
}

TEST_F(GltfAssets, RareButValidFormsAreRead) {
    scratch.write("a.ktx2", "\xABKTX 20\xBB");
    assets::writePng(scratch.path("dot.png"), {1, 1, {1, 2, 3, 4}});
    gltf.merge_patch(json::parse(R"({
        "extensionsRequired": ["KHR_materials_sheen", "KHR_texture_basisu"],
        "images": [{"uri": "a.ktx2"}, {"uri": "dot.png"}],
        "textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}, {"source": 1.0, "sampler": 0}],
        "samplers": [{"magFilter": 9728}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
                      {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture":
                          {"index": 1, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}}}}}]})"));
    primitive()["material"] = 1.0;
    gltf["accessors"][2].erase("bufferView");
    const json indices = {{"bufferView", 1}, {"componentType", 5123}};
    gltf["accessors"][2]["sparse"] = {{"count", 4}, {"indices", indices}, {"values", {{"bufferView", 1}}}};
    const Model model = load();
    EXPECT_THAT(model.meshes.at(0).indices, ElementsAre(0, 1, 2, 1, 3, 2));
    EXPECT_EQ(model.instances.at(0).material, 1U);
    EXPECT_EQ(model.materials[1].material.albedoTexture.textureFromUv[2], 0.5F);
    EXPECT_EQ(model.textures.at(0).source.magFilter, TextureFilter::Nearest);
    EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("KHR_materials_sheen"), HasSubstr("KTX2")));
    expectRefusal("/asset/version", "1.0", "export it again");
}

TEST_F(GltfAssets, GlassIsWhereTransmissionIsAndMetalIsNot) {
    // Red is transmission and blue is metal. Alpha means nothing to an opaque material.
    assets::writePng(scratch.path("a.png"), {3, 1, {0, 0, 0, 0, 255, 0, 0, 255, 255, 0, 255, 255}});
    gltf.merge_patch(json::parse(R"({
        "images": [{"uri": "a.png"}], "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}},
                       "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}}},
                      {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}]})"));
    const Model model = load({.materials = assets::MaterialModel::Diffuse});
    EXPECT_THAT(model.textures.at(0).image.pixels, ElementsAre(0, 0, 0, 255, 255, 0, 0, 0, 255, 0, 255, 255));
    EXPECT_EQ(model.materials[0].material.alphaCutoff, 0.5F);
    EXPECT_EQ(model.materials[1].material.alphaCutoff, 0);
    gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 1;
    EXPECT_THAT(load({.materials = assets::MaterialModel::Diffuse}).warnings, ElementsAre(HasSubstr("is opaque")));
}

TEST_F(GltfAssets, ARayOnTheCpuPassesGlassByItsTexturesOwnUvs) {
    assets::writePng(scratch.path("a.png"), {2, 1, {0, 0, 0, 255, 255, 0, 0, 255}}); // The right half is glass.
    gltf.merge_patch(json::parse(R"({
        "images": [{"uri": "a.png"}], "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0}},
                       "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}}}]})"));
    primitive()["attributes"]["TEXCOORD_0"] = addAccessor("VEC2", std::vector<vec2>(4, {0.25F, 0.5F}));
    primitive()["attributes"]["TEXCOORD_1"] = addAccessor("VEC2", std::vector<vec2>(4, {0.75F, 0.5F}));
    for (const int uvSet : {0, 1}) {
        gltf["materials"][0]["extensions"]["KHR_materials_transmission"]["transmissionTexture"]["texCoord"] = uvSet;
        const Model model = load();
        EXPECT_EQ(assets::RayCaster(model).cast({10.5, 0.5, 1}, {0, 0, -1}).has_value(), uvSet == 0);
    }
}

TEST_F(GltfAssets, MaterialsBringTheirFinish) {
    assets::writePng(scratch.path("a.png"), {1, 1, {10, 20, 30, 102}});
    primitive()["attributes"]["NORMAL"] = addAccessor("VEC3", std::vector(4, vec3(0, 0, 1)));
    primitive()["attributes"]["TANGENT"] = addAccessor("VEC4", std::vector(4, vec4(1, 0, 0, -1)));
    gltf.merge_patch(json::parse(R"({
        "images": [{"uri": "a.png"}, {"uri": "gone.png"}], "textures": [{"source": 0}, {"source": 1}],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0.25, "roughnessFactor": 0.5,
                                      "metallicRoughnessTexture": {"index": 0}},
             "normalTexture": {"index": 0, "texCoord": 1, "scale": 2}, "alphaMode": "BLEND",
             "extensions": {"KHR_materials_ior": {"ior": 2}, "KHR_materials_transmission": {"transmissionFactor": 0.75},
                            "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [1, 0.5, 0]}}},
            {"extensions": {"KHR_materials_pbrSpecularGlossiness":
                {"specularFactor": [1, 0.5, 0], "glossinessFactor": 0.5, "specularGlossinessTexture": {"index": 0}}}},
            {"doubleSided": true, "extensions": {"KHR_materials_unlit": {}}},
            {"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 1}}}]})"));
    const Model model = load();
    EXPECT_EQ(model.materials[0].material, (Material{.albedo = grey(1),
                                                     .metallic = 0.25F,
                                                     .roughness = 0.5F,
                                                     .specular = 0.5F,
                                                     .transmission = 0.75F,
                                                     .ior = 2,
                                                     .specularColor = {1, 0.5F, 0},
                                                     .normalScale = 2,
                                                     .normalTexture = {.usesEmissiveUvs = true},
                                                     .blendsAlpha = true,
                                                     .cullsBackFaces = true}));
    EXPECT_EQ(model.textures.at(model.materials[0].albedoTexture.value()).source.content,
              TextureContent::ColorAndCoverage);
    EXPECT_EQ(finishMapOf(model, 0, &Material::normalTexture).source.content, TextureContent::Data);
    EXPECT_EQ(&finishMapOf(model, 0, &Material::metallicTexture), &finishMapOf(model, 0, &Material::roughnessTexture));
    EXPECT_THAT(model.meshes.at(0).tangents, testing::Each(vec4(1, 0, 0, -1)));

    EXPECT_EQ(model.materials[1].material.ior, 0);
    EXPECT_EQ(model.materials[1].material.specularColor, (Rgb{1, 0.5F, 0}));
    EXPECT_EQ(finishMapOf(model, 1, &Material::roughnessTexture).image.pixels.at(1), 204); // 1 - 0.5 * 0.4
    EXPECT_EQ(finishMapOf(model, 1, &Material::specularColorTexture).source.content, TextureContent::Color);
    EXPECT_EQ(model.materials[2].material, (Material{.albedo = grey(1), .doubleSided = true, .unlit = true}));
    EXPECT_EQ(model.materials[3].material.metallic, 0) << "a factor must not stand in for its lost texture";

    const Model diffuse = load({.materials = assets::MaterialModel::Diffuse});
    EXPECT_EQ(diffuse.materials[2].material, (Material{.albedo = grey(1), .doubleSided = true}));
    EXPECT_EQ(diffuse.textures.size(), 1U);
    EXPECT_THAT(diffuse.warnings, testing::IsEmpty());
}

TEST_F(GltfAssets, WhatIsPastALimitIsRefusedBeforeItIsRead) {
    gltf["accessors"][0].erase("bufferView");
    expectRefusal("/accessors/0/count", 4'000'000'000, "the limit is");
}

TEST_F(GltfAssets, AnyNumberMayBeWrong) {
    animate(0, "translation", addAccessor("VEC3", std::vector<vec3>(2)));
    const json sound = gltf.flatten();
    size_t refusals = 0;
    for (const auto& [pointer, value] : sound.items()) {
        for (const json& wrong : value.is_number() ? json{-1, 0, 1, 3, 1 << 30, 0.5, "text"} : json::array()) {
            gltf = sound;
            gltf[pointer] = wrong;
            gltf = gltf.unflatten();
            gltf["materials"] = {json::object()};
            try {
                Model model = load();
                assets::pose(model, 1);
            } catch (const std::runtime_error& refusal) {
                EXPECT_THAT(refusal.what(), HasSubstr("scene.gltf"));
                ++refusals;
            }
        }
    }
    EXPECT_GT(refusals, 100U);
}

} // namespace
} // namespace aglow::tests
