#include "assets/movie.h"

#include "assets/files.h"

#include <fmt/format.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cmath>
#include <limits>
#include <stdexcept>

namespace aglow::assets {
namespace {

constexpr float movieQuality = 95; // Of 100. Less makes smaller files, with bands in smooth light.

// A frame lasts a whole number of milliseconds, which has 24 bits.
constexpr double minMovieFps = 1e-4, maxMovieFps = 1000;

[[noreturn]] void failToEncodeMovie(WebPAnimEncoder* encoder) {
    throw std::runtime_error(fmt::format("the movie cannot be encoded: {}", WebPAnimEncoderGetError(encoder)));
}

} // namespace

Movie::Movie(uvec2 size, double fps) : size_(size), fps_(fps), encoder_(nullptr, WebPAnimEncoderDelete) {
    if (size.x == 0 || size.y == 0 || size.x > WEBP_MAX_DIMENSION || size.y > WEBP_MAX_DIMENSION) {
        throw std::runtime_error(fmt::format("a WebP movie has 1 to {} pixels along a side, and cannot be {}x{}",
                                             WEBP_MAX_DIMENSION, size.x, size.y));
    }
    if (std::isnan(fps) || fps < minMovieFps || fps > maxMovieFps) {
        throw std::runtime_error(fmt::format("a WebP movie has {} to {} frames a second, and cannot have {}",
                                             minMovieFps, maxMovieFps, fps));
    }
    WebPAnimEncoderOptions options;
    if (WebPAnimEncoderOptionsInit(&options) != 0) {
        options.anim_params.loop_count = 0;
        options.anim_params.bgcolor = 0;
        // Every frame is a key frame. Others keep the blocks that have changed little, which shows in slow fades.
        options.kmax = 1;
        encoder_.reset(WebPAnimEncoderNew(static_cast<int>(size.x), static_cast<int>(size.y), &options));
    }
    if (!encoder_) {
        throw std::runtime_error("libwebp cannot start a movie: it is out of memory, or of another version");
    }
}

// Each time is rounded by itself, so that the errors do not add up.
int Movie::elapsedMilliseconds() const {
    const double milliseconds = std::round(1000.0 * frames_ / fps_);
    if (milliseconds > std::numeric_limits<int>::max()) {
        throw std::runtime_error("a WebP movie lasts at most 24 days");
    }
    return static_cast<int>(milliseconds);
}

void Movie::add(const ByteImage& frame) {
    if (uvec2(frame.width, frame.height) != size_ || frame.pixels.size() != size_t{4} * size_.x * size_.y) {
        throw std::runtime_error(
            fmt::format("a frame of {}x{} does not fit a movie of {}x{}", frame.width, frame.height, size_.x, size_.y));
    }
    WebPConfig config;
    WebPPicture picture;
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) {
        throw std::runtime_error("libwebp is of another version than Aglow was built with");
    }
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owner(&picture, WebPPictureFree);
    config.quality = movieQuality;
    config.use_sharp_yuv = 1;
    picture.use_argb = 1;
    picture.width = static_cast<int>(size_.x);
    picture.height = static_cast<int>(size_.y);
    if (WebPPictureImportRGBA(&picture, frame.pixels.data(), 4 * picture.width) == 0) {
        throw std::bad_alloc();
    }
    if (WebPAnimEncoderAdd(encoder_.get(), &picture, elapsedMilliseconds(), &config) == 0) {
        failToEncodeMovie(encoder_.get());
    }
    ++frames_;
}

void Movie::write(const std::filesystem::path& path) {
    if (frames_ == 0) {
        throw std::runtime_error(path.string() + ": a movie needs at least one frame");
    }
    WebPData data{};
    const std::unique_ptr<WebPData, void (*)(WebPData*)> owner(&data, WebPDataClear);
    if (WebPAnimEncoderAdd(encoder_.get(), nullptr, elapsedMilliseconds(), nullptr) == 0 ||
        WebPAnimEncoderAssemble(encoder_.get(), &data) == 0) {
        failToEncodeMovie(encoder_.get());
    }
    writeFile(path, {reinterpret_cast<const char*>(data.bytes), data.size});
}

} // namespace aglow::assets
