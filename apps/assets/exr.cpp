#include "assets/exr.h"

#include "assets/size_limits.h"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <array>
#include <optional>

namespace aglow::assets {
namespace {

Imf::FrameBuffer frameOf(const FloatImage& image, const std::string& layer, const Imath::Box2i& window) {
    Imf::FrameBuffer frame;
    for (size_t channel = 0; channel < 3; ++channel) {
        frame.insert(layer + "RGB"[channel], Imf::Slice::Make(Imf::FLOAT, &image.pixels[channel], window,
                                                              3 * sizeof(float), 3 * sizeof(float) * image.width));
    }
    return frame;
}

// What the names of its colour channels begin with. Blender writes such as "ViewLayer.Combined.R".
std::optional<std::string> colorLayerOf(const Imf::ChannelList& channels) {
    std::optional<std::string> layer;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const std::string name = channel.name();
        if (name == "R" || (name.ends_with(".R") && (!layer || (!layer->empty() && name.ends_with(".Combined.R"))))) {
            layer = name.substr(0, name.size() - 1);
        }
    }
    return layer;
}

// Luminance, with or without chroma. These are always half floats.
void readLuminance(Imf::IStream& stream, FloatImage& image) {
    stream.seekg(0);
    Imf::RgbaInputFile file(stream);
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> row(image.width);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    float* pixel = image.pixels.data();
    for (int y = window.min.y; y <= window.max.y; ++y) {
        file.readPixels(y);
        for (const Imf::Rgba& color : row) {
            pixel = std::ranges::copy(std::array<float, 3>{color.r, color.g, color.b}, pixel).out;
        }
    }
}

} // namespace

FloatImage decodeExr(const std::string& bytes) try {
    Imf::StdISStream stream;
    stream.str(bytes);
    Imf::InputFile file(stream);
    const Imath::Box2i window = file.header().dataWindow();
    FloatImage image{static_cast<uint32_t>(window.size().x + 1), static_cast<uint32_t>(window.size().y + 1), {}};
    imageSideLimit.require(std::max(image.width, image.height));
    image.pixels.resize(size_t{3} * image.width * image.height);
    if (const std::optional<std::string> layer = colorLayerOf(file.header().channels())) {
        file.setFrameBuffer(frameOf(image, *layer, window));
        file.readPixels(window.min.y, window.max.y);
    } else if (file.header().channels().findChannel("Y") != nullptr) {
        readLuminance(stream, image);
    } else {
        throw std::runtime_error("it has neither R, G and B channels nor a Y channel");
    }
    return image;
} catch (const Iex::BaseExc& failure) {
    throw std::runtime_error(fmt::format("it is cut short, damaged or not EXR: {}", failure.what()));
}

std::string encodeExr(const FloatImage& image, std::span<const float> alpha) {
    Imf::Header header(static_cast<int>(image.width), static_cast<int>(image.height));
    for (const char* name : {"R", "G", "B"}) {
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    }
    Imf::FrameBuffer frame = frameOf(image, "", header.dataWindow());
    if (!alpha.empty()) {
        header.channels().insert("A", Imf::Channel(Imf::FLOAT));
        frame.insert("A", Imf::Slice::Make(Imf::FLOAT, alpha.data(), header.dataWindow()));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header); // Its destructor completes the file.
        file.setFrameBuffer(frame);
        file.writePixels(static_cast<int>(image.height));
    }
    return stream.str();
}

} // namespace aglow::assets
