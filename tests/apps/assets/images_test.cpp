// Image files, and textures from the file to the screen.
#include "support/support.h"

#include "assets/files.h"
#include "assets/textures.h"

#include <ImfHeader.h>
#include <ImfRgbaFile.h>
#include <stb_image_write.h>

namespace aglow::tests {
namespace {

using renderer::Aov;
using testing::HasSubstr;

class ImageAssets : public testing::Test {
protected:
    Scratch scratch;
};

void append(void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
}

TEST_F(ImageAssets, LinearImagesKeepEveryBit) {
    const assets::FloatImage image{1, 2, {1e-9F, 0.1F, 3, 4, 5, 1e9F}};
    assets::writeLinearImage(scratch.path("a.exr"), image);
    EXPECT_EQ(assets::readLinearImage(scratch.path("a.exr")).pixels, image.pixels);
    assets::writeLinearImage(scratch.path("a.pfm"), image);
    EXPECT_EQ(assets::readFile(scratch.path("a.pfm")),
              "PF\n1 2\n-1.0\n" + bytesOf(std::vector<float>{4, 5, 1e9F, 1e-9F, 0.1F, 3}));
    EXPECT_THROW(assets::readLinearImage(scratch.write("b.hdr", "no picture")), std::runtime_error);
}

TEST_F(ImageAssets, ExrIsReadInEveryCompression) {
    const std::vector<Imf::Rgba> pixels(size_t{16} * 8, Imf::Rgba(0.5F, 1, 2));
    const std::string path = scratch.path("a.exr");
    for (int compression = 0; compression < Imf::NUM_COMPRESSION_METHODS; ++compression) {
        for (const Imf::RgbaChannels channels : {Imf::WRITE_RGB, Imf::WRITE_YC}) {
            Imf::Header header(16, 8, Imath::Box2i({4, -2}, {19, 5}));
            header.compression() = static_cast<Imf::Compression>(compression);
            {
                Imf::RgbaOutputFile file(path.c_str(), header, channels);
                file.setFrameBuffer(&pixels[2 * 16 - 4], 1, 16);
                file.writePixels(8);
            }
            const std::vector<float> read = assets::readLinearImage(path).pixels;
            ASSERT_EQ(read.size(), 3 * pixels.size());
            for (size_t i = 0; i < read.size(); ++i) {
                ASSERT_NEAR(read[i] / std::ldexp(0.5, i % 3), 1, 0.03) << compression;
            }
        }
    }
    const std::string whole = assets::readFile(path);
    EXPECT_THAT([&] { assets::readLinearImage(scratch.write("cut.exr", whole.substr(0, whole.size() - 9))); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("cut short")));
}

TEST_F(ImageAssets, ATruncatedImageIsReportedAsSuch) {
    Random random(1);
    std::vector<uint8_t> bytes(size_t{8} * 4 * 3);
    std::ranges::generate(bytes, [&] { return static_cast<uint8_t>(random.between(100, 103)); });
    const std::vector<float> floats(bytes.begin(), bytes.end());
    std::map<std::string, std::string> files;
    stbi_write_tga_to_func(append, &files["a.tga"], 8, 4, 3, bytes.data());
    stbi_write_bmp_to_func(append, &files["a.bmp"], 8, 4, 3, bytes.data());
    stbi_write_hdr_to_func(append, &files["runs.hdr"], 8, 4, 3, floats.data());
    stbi_write_hdr_to_func(append, &files["flat.hdr"], 4, 8, 3, floats.data());
    stbi_write_jpg_to_func(append, &files["a.jpg"], 8, 4, 3, bytes.data(), 90);
    for (const auto& file : files) {
        const auto read = [&](size_t length) {
            const std::string part = file.second.substr(0, length);
            return file.first.ends_with("hdr")
                       ? assets::readLinearImage(scratch.write(file.first, part)).pixels.size() / 3
                       : assets::decodeImage(part).pixels.size() / 4;
        };
        EXPECT_EQ(read(file.second.size()), 32U) << file.first;
        for (size_t length = 1; length < file.second.size(); ++length) {
            EXPECT_THAT([&] { read(length); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr("cut short")))
                << file.first << " " << length;
        }
    }
}

TEST_F(ImageAssets, TexturesAreShrunkInLinearLightAsTheyAreDecoded) {
    assets::ByteImage stripes{4096, 2, std::vector<uint8_t>(size_t{4096} * 2 * 4, 255)};
    for (size_t i = 0; i < stripes.pixels.size(); i += 8) {
        std::fill_n(&stripes.pixels[i], 3, 0);
    }
    assets::writePng(scratch.path("a.png"), stripes);
    for (const auto& [count, side] : {std::pair(1, 2048U), {20, 1024U}, {100, 512U}}) {
        Model model;
        for (int i = 0; i < count; ++i) {
            model.materials.push_back(
                {.albedoTexture = assets::addTexture(
                     model, {{std::to_string(i), [&] { return assets::readFile(scratch.path("a.png")); }}})});
        }
        assets::decodeTextures(model);
        EXPECT_EQ(model.textures.at(count - 1).image.width, side);
        EXPECT_NEAR(model.textures[0].image.pixels.at(0), 188, 1);
    }
}

// A unit square that faces +Z, with u along X.
Model textured(assets::ByteImage image, TextureFilter filter, const Material& material) {
    Model model;
    assets::addObject(model, "sheet", quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0}), material);
    model.textures.push_back({std::move(image), {.magFilter = filter}});
    model.materials[0].albedoTexture = 0;
    return model;
}

TEST_F(ImageAssets, APaletteIsFilteredAsItsOwnTexelsWouldBe) {
    const assets::ByteImage palette{3, 1, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255}};
    for (const TextureFilter filter : {TextureFilter::Linear, TextureFilter::Nearest}) {
        TestScene setup(textured(palette, filter, {.albedo = grey(1)}), Gi::None);
        const auto seenAt = [&](double texel) {
            const assets::Viewpoint view{.eye = {texel / 3, 0.5, 1}, .target = {texel / 3, 0.5, 0}, .fovDegrees = 0.01};
            const std::vector<float> pixel = setup.render({view, Aov::Albedo}, {1, 1}, 1).pixels;
            return vec3(pixel[0], pixel[1], pixel[2]);
        };
        const bool blends = filter == TextureFilter::Linear;
        EXPECT_LT(glm::distance(seenAt(1.5), vec3(0, 1, 0)), 0.01F);
        EXPECT_LT(glm::distance(seenAt(1.05), blends ? vec3(0.45F, 0.55F, 0) : vec3(0, 1, 0)), 0.01F);
        EXPECT_LT(glm::distance(seenAt(2.25), blends ? vec3(0, 0.25F, 0.75F) : vec3(0, 0, 1)), 0.01F);
    }
}

TEST_F(ImageAssets, AlphaAtTheCutoffIsSolid) {
    const assets::Viewpoint view{.eye = {0.4, 0.45, 1}, .target = {0.5, 0.5, 0}, .fovDegrees = 30};
    for (const auto& [factor, texel, vertex, isSolid] :
         {std::tuple(0.35F, 255, 1.0F, true), {1, 255, 0.35F, true}, {0.875F, 102, 1, true}, {0.349F, 255, 1, false}}) {
        Model model = textured({1, 1, {255, 255, 255, static_cast<uint8_t>(texel)}}, TextureFilter::Linear,
                               {.albedo = grey(1), .alpha = factor, .alphaCutoff = 0.35F});
        model.meshes[0].colors.assign(4, {1, 1, 1, vertex});
        EXPECT_THAT(TestScene(model, Gi::None).render({view, Aov::Albedo}, {24, 24}, 1).pixels,
                    testing::Each(testing::FloatNear(isSolid ? 1 : 0, 0.01F)))
            << factor;
    }
}

} // namespace
} // namespace aglow::tests
