#pragma once

#include "assets/images.h"

#include <memory>

struct WebPAnimEncoder;

namespace aglow::assets {

/// An animated WebP that loops for ever. Its colour is lossy, at a high quality, and its alpha is exact. Frames are
/// encoded as they come, so only the compressed ones are held. Frames that look the same are joined into a longer one.
class Movie {
public:
    /// Throws if WebP cannot hold that size or that frame rate.
    Movie(uvec2 size, double fps);

    void add(const ByteImage& frame);

    /// Ends the movie, which needs at least one frame. The file appears whole or not at all.
    void write(const std::filesystem::path& path);

private:
    int elapsedMilliseconds() const;

    uvec2 size_;
    double fps_;
    uint32_t frames_ = 0;
    std::unique_ptr<WebPAnimEncoder, void (*)(WebPAnimEncoder*)> encoder_;
};

} // namespace aglow::assets
