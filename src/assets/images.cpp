#include "assets/images.h"

#include "assets/files.h"
#include "assets/size_limits.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <tinyexr.h>
#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <limits>
#include <memory>

namespace aglow::assets {
namespace {

struct Free {
    void operator()(void* memory) const { std::free(memory); }
};

template <typename T>
using Malloced = std::unique_ptr<T, Free>;

const unsigned char* dataOf(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

template <typename Channel, typename Decode>
Picture<Channel> decodeWithStb(std::string_view bytes, int channels, const Decode& decode) {
    int width = 0;
    int height = 0;
    stbi_info_from_memory(dataOf(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr);
    pictureLimit.require(std::max(width, height));
    const Malloced<Channel> pixels(
        decode(dataOf(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr, channels));
    if (!pixels) {
        throw std::runtime_error(
            fmt::format("the picture is damaged or of an unknown kind ({})", stbi_failure_reason()));
    }
    const size_t count = static_cast<size_t>(width) * height * channels;
    return {static_cast<uint32_t>(width), static_cast<uint32_t>(height), {pixels.get(), pixels.get() + count}};
}

[[noreturn]] void failWithExrMessage(const char* message) {
    const std::string cause = message != nullptr ? message : "the picture is damaged";
    FreeEXRErrorMessage(message);
    throw std::runtime_error(cause.substr(0, cause.find('\n')));
}

FloatPicture decodeExr(std::string_view bytes) {
    int width = 0;
    int height = 0;
    float* decoded = nullptr;
    const char* message = nullptr;
    if (LoadEXRFromMemory(&decoded, &width, &height, dataOf(bytes), bytes.size(), &message) != TINYEXR_SUCCESS) {
        failWithExrMessage(message);
    }
    const Malloced<float> rgba(decoded);
    FloatPicture picture{static_cast<uint32_t>(width), static_cast<uint32_t>(height), {}};
    for (size_t i = 0; i < static_cast<size_t>(width) * height; ++i) {
        picture.pixels.insert(picture.pixels.end(), rgba.get() + 4 * i, rgba.get() + 4 * i + 3);
    }
    return picture;
}

std::string encodeExr(const FloatPicture& picture) {
    // The format wants a plane for each channel, in the order of their names.
    std::array<EXRChannelInfo, 3> channels{{{.name = "B"}, {.name = "G"}, {.name = "R"}}};
    std::array<int, 3> types{TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT};
    std::array<std::vector<float>, 3> planes;
    for (size_t i = 0; i < picture.pixels.size(); ++i) {
        planes[2 - i % 3].push_back(picture.pixels[i]);
    }
    std::array<float*, 3> planePointers{planes[0].data(), planes[1].data(), planes[2].data()};

    EXRHeader header{};
    header.num_channels = 3;
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage image{};
    image.num_channels = 3;
    image.images = reinterpret_cast<unsigned char**>(planePointers.data());
    image.width = static_cast<int>(picture.width);
    image.height = static_cast<int>(picture.height);

    unsigned char* encoded = nullptr;
    const char* message = nullptr;
    const size_t size = SaveEXRImageToMemory(&image, &header, &encoded, &message);
    if (size == 0) {
        failWithExrMessage(message);
    }
    return {reinterpret_cast<const char*>(Malloced<unsigned char>(encoded).get()), size};
}

std::string encodePng(const BytePicture& picture) {
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(append, &bytes, static_cast<int>(picture.width), static_cast<int>(picture.height), 4,
                               picture.pixels.data(), 0) == 0) {
        throw std::bad_alloc();
    }
    return bytes;
}

std::string encodePfm(const FloatPicture& picture) {
    const char* order = std::endian::native == std::endian::little ? "-1.0" : "1.0";
    std::string bytes = fmt::format("PF\n{} {}\n{}\n", picture.width, picture.height, order);
    const size_t row = size_t{picture.width} * 3;
    for (size_t y = picture.height; y-- > 0;) {
        bytes.append(reinterpret_cast<const char*>(&picture.pixels[y * row]), row * sizeof(float));
    }
    return bytes;
}

} // namespace

BytePicture decodePicture(std::string_view bytes) {
    int width = 0;
    int height = 0;
    if (!bytes.starts_with("RIFF") || WebPGetInfo(dataOf(bytes), bytes.size(), &width, &height) == 0) {
        return decodeWithStb<uint8_t>(bytes, 4, stbi_load_from_memory);
    }
    BytePicture picture{static_cast<uint32_t>(width), static_cast<uint32_t>(height), {}};
    picture.pixels.resize(size_t{4} * width * height);
    if (WebPDecodeRGBAInto(dataOf(bytes), bytes.size(), picture.pixels.data(), picture.pixels.size(), 4 * width) ==
        nullptr) {
        throw std::runtime_error("the picture is damaged");
    }
    return picture;
}

FloatPicture readLinearPicture(const std::filesystem::path& path) {
    const std::string bytes = readFile(path);
    try {
        FloatPicture picture = lowerCaseExtension(path) == ".exr"
                                   ? decodeExr(bytes)
                                   : decodeWithStb<float>(bytes, 3, stbi_loadf_from_memory);
        // Half-float files hold a sun as infinity.
        constexpr float largestHalf = 65504;
        for (float& value : picture.pixels) {
            value = value == std::numeric_limits<float>::infinity() ? largestHalf : std::max(0.0F, value);
        }
        return picture;
    } catch (const std::exception& failure) {
        throw std::runtime_error(fmt::format("{}: {}", path.string(), failure.what()));
    }
}

void writePng(const std::filesystem::path& path, const BytePicture& picture) {
    writeFile(path, encodePng(picture));
}

std::string pngDataUri(const BytePicture& picture) {
    const std::string png = encodePng(picture);
    return "data:image/png;base64," + base64(png);
}

void writeLinearPicture(const std::filesystem::path& path, const FloatPicture& picture) {
    writeFile(path, lowerCaseExtension(path) == ".exr" ? encodeExr(picture) : encodePfm(picture));
}

} // namespace aglow::assets
