// Animated WebP, read back by the container's specification.
#include "support/support.h"

#include "assets/files.h"
#include "assets/movie.h"

#include <webp/decode.h>

namespace aglow::tests {
namespace {

uint32_t littleEndianAt(std::string_view bytes, size_t at, size_t count) {
    uint32_t value = 0;
    while (count-- > 0) {
        value = value << 8U | static_cast<uint8_t>(bytes.at(at + count));
    }
    return value;
}

std::vector<std::string_view> riffChunksNamed(std::string_view file, std::string_view name) {
    std::vector<std::string_view> chunks;
    for (size_t at = 12; at < file.size();) {
        const size_t length = littleEndianAt(file, at + 4, 4);
        if (file.substr(at, 4) == name) {
            chunks.push_back(file.substr(at + 8, length));
        }
        at += 8 + length + length % 2;
    }
    return chunks;
}

assets::ByteImage plainMovieFrame(const ivec4& color) {
    assets::ByteImage image{16, 8, std::vector<uint8_t>(size_t{4} * 16 * 8)};
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        image.pixels[i] = static_cast<uint8_t>(color[static_cast<int>(i % 4)]);
    }
    return image;
}

TEST(Movie, LoopsAndKeepsItsFramesTheirTimesAndTheirAlpha) {
    const Scratch scratch;
    const std::array colors{ivec4(200, 100, 30, 255), ivec4(20, 220, 90, 77), ivec4(60, 10, 250, 255)};
    assets::Movie movie({16, 8}, 30);
    for (const ivec4& color : colors) {
        movie.add(plainMovieFrame(color));
    }
    movie.write(scratch.path("a.webp"));

    const std::string file = assets::readFile(scratch.path("a.webp"));
    EXPECT_EQ(littleEndianAt(riffChunksNamed(file, "ANIM").at(0), 4, 2), 0U); // The count of loops.
    const std::vector<std::string_view> frames = riffChunksNamed(file, "ANMF");
    ASSERT_EQ(frames.size(), colors.size());
    for (size_t i = 0; i < frames.size(); ++i) {
        EXPECT_EQ(littleEndianAt(frames[i], 12, 3), i == 1 ? 34U : 33U); // Milliseconds.
        const std::string_view picture = frames[i].substr(16);
        std::vector<uint8_t> bytes(size_t{4} * 16 * 8);
        ASSERT_NE(WebPDecodeRGBAInto(reinterpret_cast<const uint8_t*>(picture.data()), picture.size(), bytes.data(),
                                     bytes.size(), 4 * 16),
                  nullptr);
        EXPECT_THAT(vec3(bytes[0], bytes[1], bytes[2]), rgbWithin(colors.at(i), 3));
        EXPECT_EQ(bytes[3], colors.at(i).a);
    }
}

TEST(Movie, RefusesWhatWebpCannotHold) {
    const auto says = [](const char* words) {
        return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words));
    };
    const Scratch scratch;
    EXPECT_THAT([] { assets::Movie({16384, 1}, 30); }, says("16383"));
    EXPECT_THAT([] { assets::Movie({8, 8}, 0); }, says("frames a second"));
    EXPECT_THAT([] { assets::Movie({8, 8}, 2000); }, says("frames a second"));
    assets::Movie movie({8, 8}, 30);
    EXPECT_THAT([&] { movie.add(plainMovieFrame(ivec4(0))); }, says("does not fit"));
    EXPECT_THAT([&] { movie.write(scratch.path("a.webp")); }, says("at least one frame"));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("a.webp")));
}

} // namespace
} // namespace aglow::tests
