#include "assets/images.h"

#include "assets/exr.h"
#include "assets/files.h"
#include "assets/size_limits.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>
#include <webp/encode.h>

#include <algorithm>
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

bool isWebp(std::string_view bytes) {
    return bytes.starts_with("RIFF") && bytes.substr(std::min<size_t>(bytes.size(), 8)).starts_with("WEBP");
}

[[noreturn]] void failToDecode(std::string_view bytes) {
    if (bytes.starts_with("\xABKTX") || bytes.starts_with("DDS ")) {
        throw std::runtime_error("Aglow does not read KTX2, Basis or DDS textures: export PNG or JPEG");
    }
    throw std::runtime_error(bytes.empty() ? "it is empty"
                                           : "it is cut short, damaged, or no kind of picture that Aglow reads");
}

// Whether a JPEG reaches its end marker. Segments are skipped by their lengths, since one may hold a whole thumbnail.
bool isWholeJpeg(std::string_view bytes) {
    const unsigned char* data = dataOf(bytes);
    for (size_t at = bytes.find('\xFF'); at < bytes.size() - 1; at = bytes.find('\xFF', at + 1)) {
        const unsigned marker = data[at + 1];
        if (marker == 0xD9) {
            return true;
        }
        // Stuffed bytes, fill bytes, restarts and the start have no length.
        const bool hasLength = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD8);
        if (hasLength && at + 3 < bytes.size()) {
            at += 1 + size_t{data[at + 2]} * 256 + data[at + 3];
        }
    }
    return false;
}

// stb notices a cut PNG, and only its older versions a cut JPEG. For the other formats it makes up what the file lacks,
// and on a .hdr it may never stop. So those are decoded twice, each time with other bytes after their end. In a whole
// file, these make no difference.
template <typename Channel, typename Decode>
Image<Channel> decodeWithStb(std::string bytes, int channels, const Decode& decode) {
    const uvec2 size = imageSize(bytes);
    imageSideLimit.require(std::max(size.x, size.y));
    const bool isJpeg = bytes.starts_with("\xFF\xD8");
    if (isJpeg && !isWholeJpeg(bytes)) {
        failToDecode(bytes);
    }
    const size_t count = size_t{size.x} * size.y * channels;
    const size_t length = bytes.size();
    const auto decodeBefore = [&](char filler) {
        bytes.resize(length);
        bytes.append(16 * (size_t{size.x} + 128), filler); // More than any row, and any palette, takes.
        ivec2 found(0);
        const int available = static_cast<int>(std::min<size_t>(bytes.size(), std::numeric_limits<int>::max()));
        Malloced<Channel> pixels(decode(dataOf(bytes), available, &found.x, &found.y, nullptr, channels));
        if (!pixels || uvec2(found) != size) {
            failToDecode(bytes);
        }
        return pixels;
    };
    const auto hashOf = [&](const Malloced<Channel>& pixels) {
        return std::hash<std::string_view>()({reinterpret_cast<const char*>(pixels.get()), count * sizeof(Channel)});
    };
    const bool noticesCuts = bytes.starts_with("\x89PNG") || isJpeg;
    const size_t otherHash = noticesCuts ? 0 : hashOf(decodeBefore('\n'));
    const Malloced<Channel> pixels = decodeBefore(1);
    if (!noticesCuts && hashOf(pixels) != otherHash) {
        throw std::runtime_error("it is cut short: export or copy it again");
    }
    return {size.x, size.y, {pixels.get(), pixels.get() + count}};
}

std::string encodePng(const ByteImage& image) {
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    if (stbi_write_png_to_func(append, &bytes, static_cast<int>(image.width), static_cast<int>(image.height), 4,
                               image.pixels.data(), 0) == 0) {
        throw std::bad_alloc();
    }
    return bytes;
}

std::string encodePfm(const FloatImage& image) {
    const char* order = std::endian::native == std::endian::little ? "-1.0" : "1.0";
    std::string bytes = fmt::format("PF\n{} {}\n{}\n", image.width, image.height, order);
    const size_t row = size_t{image.width} * 3;
    for (size_t y = image.height; y-- > 0;) {
        bytes.append(reinterpret_cast<const char*>(&image.pixels[y * row]), row * sizeof(float));
    }
    return bytes;
}

} // namespace

uvec2 imageSize(std::string_view bytes) {
    ivec2 size(0);
    const int found =
        isWebp(bytes) ? WebPGetInfo(dataOf(bytes), bytes.size(), &size.x, &size.y)
                      : stbi_info_from_memory(dataOf(bytes), static_cast<int>(bytes.size()), &size.x, &size.y, nullptr);
    if (found == 0 || size.x <= 0 || size.y == 0) {
        failToDecode(bytes);
    }
    return {size.x, std::abs(int64_t{size.y})}; // A BMP whose rows run from the top has a negative height.
}

ByteImage decodeImage(std::string bytes) {
    if (!isWebp(bytes)) {
        return decodeWithStb<uint8_t>(std::move(bytes), 4, stbi_load_from_memory);
    }
    const uvec2 size = imageSize(bytes);
    imageSideLimit.require(std::max(size.x, size.y));
    ByteImage image{size.x, size.y, std::vector<uint8_t>(size_t{4} * size.x * size.y)};
    if (WebPDecodeRGBAInto(dataOf(bytes), bytes.size(), image.pixels.data(), image.pixels.size(),
                           static_cast<int>(4 * size.x)) == nullptr) {
        failToDecode(bytes);
    }
    return image;
}

FloatImage readLinearImage(const std::filesystem::path& path) {
    std::string bytes = readFile(path);
    try {
        FloatImage image = lowerCaseExtension(path) == ".exr"
                               ? decodeExr(bytes)
                               : decodeWithStb<float>(std::move(bytes), 3, stbi_loadf_from_memory);
        // Half-float files hold a sun as infinity.
        constexpr float largestHalf = 65504;
        for (float& value : image.pixels) {
            value = value == std::numeric_limits<float>::infinity() ? largestHalf : std::max(0.0F, value);
        }
        return image;
    } catch (const std::exception& failure) {
        throw std::runtime_error(fmt::format("{}: {}", path.string(), failure.what()));
    }
}

void writePng(const std::filesystem::path& path, const ByteImage& image) {
    writeFile(path, encodePng(image));
}

std::string pngDataUri(const ByteImage& image) {
    const std::string png = encodePng(image);
    return "data:image/png;base64," + base64(png);
}

std::string webpDataUri(const ByteImage& image) {
    constexpr float quality = 92;
    const auto width = static_cast<int>(image.width);
    uint8_t* bytes = nullptr;
    const size_t size =
        WebPEncodeRGBA(image.pixels.data(), width, static_cast<int>(image.height), 4 * width, quality, &bytes);
    const std::unique_ptr<uint8_t, decltype(&WebPFree)> owner(bytes, WebPFree);
    if (size == 0) {
        throw std::runtime_error("cannot encode a picture as WebP");
    }
    return "data:image/webp;base64," + base64(std::string(bytes, bytes + size));
}

void writeLinearImage(const std::filesystem::path& path, const FloatImage& image, std::span<const float> alpha) {
    const bool isExr = lowerCaseExtension(path) == ".exr";
    if (!isExr && !alpha.empty()) {
        throw std::runtime_error(path.string() + ": a .pfm has no alpha, so write .exr or .png");
    }
    writeFile(path, isExr ? encodeExr(image, alpha) : encodePfm(image));
}

} // namespace aglow::assets
