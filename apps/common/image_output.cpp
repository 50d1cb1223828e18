#include "common/image_output.h"

#include "assets/files.h"
#include "common/text.h"

namespace aglow::app {
namespace {

template <typename Image>
Image joined(Image left, const Image& right, uint32_t column) {
    const size_t channels = left.pixels.size() / left.width / left.height;
    for (size_t i = 0; i < right.pixels.size(); ++i) {
        left.pixels[i] = i / channels % left.width < column ? left.pixels[i] : right.pixels[i];
    }
    return left;
}

} // namespace

bool isImagePath(const std::filesystem::path& path) {
    const std::string extension = assets::lowerCaseExtension(path);
    return extension == ".png" || extension == ".exr" || extension == ".pfm";
}

void requireImagePath(const std::filesystem::path& path, const renderer::Look& look) {
    const std::string extension = assets::lowerCaseExtension(path);
    if (!isImagePath(path)) {
        throw UsageError("--output " + path.string() + ": the name must end in .png, .exr or .pfm");
    }
    if (extension == ".pfm" && look.hasTransparentSky) {
        throw UsageError("--output " + path.string() +
                         ": a .pfm has no alpha, so --transparent-sky needs .png or .exr");
    }
    assets::requireWritable(path);
}

void writeImage(const std::filesystem::path& path, renderer::VulkanDevice& vulkan, const renderer::Renderer& left,
                const renderer::Renderer* right, uint32_t column) {
    const auto read = [&](auto image) {
        return right != nullptr ? joined((left.*image)(vulkan), (right->*image)(vulkan), column)
                                : (left.*image)(vulkan);
    };
    if (assets::lowerCaseExtension(path) == ".png") {
        assets::writePng(path, read(&renderer::Renderer::downloadDisplayImage));
    } else if (left.hasAlpha() || (right != nullptr && right->hasAlpha())) {
        assets::FloatImage image = read(&renderer::Renderer::downloadLinearImage);
        const std::vector<float> alpha = read(&renderer::Renderer::downloadAlpha).pixels;
        for (size_t i = 0; i < image.pixels.size(); ++i) {
            image.pixels[i] = alpha[i / 3] > 0 ? image.pixels[i] : 0;
        }
        assets::writeLinearImage(path, image, alpha);
    } else {
        assets::writeLinearImage(path, read(&renderer::Renderer::downloadLinearImage));
    }
}

} // namespace aglow::app
