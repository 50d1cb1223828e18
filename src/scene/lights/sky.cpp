#include "scene/lights/sky.h"

#include "gpu/image_binding.h"
#include "scene/atmosphere/atmosphere.h"
#include "scene/shaders.h"

#include <glm/gtc/packing.hpp>

#include <numbers>

namespace aglow::scene {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float brightestTexel = 32768;
constexpr uvec2 maxCells(2048, 1024);

vec3 pixelAt(const SkyImage& image, size_t i) {
    return {image.pixels[3 * i], image.pixels[3 * i + 1], image.pixels[3 * i + 2]};
}

// A cell's weight is its solid angle times the luminance by which it exceeds the sky's mean. Other rays sample the even
// part of the sky well enough (Karlik et al. 2019, "MIS Compensation"). sky_cdf.comp does the same for a cube map.
std::vector<float> buildCdf(const SkyImage& image, uvec2 cells) {
    const auto forEachPixel = [&](const auto& visit) {
        for (size_t y = 0; y < image.height; ++y) {
            const double solidAngle = std::sin(pi * (static_cast<float>(y) + 0.5F) / static_cast<float>(image.height));
            for (size_t x = 0; x < image.width; ++x) {
                visit((2 * y + 1) * cells.y / (size_t{2} * image.height) * cells.x +
                          (2 * x + 1) * cells.x / (size_t{2} * image.width),
                      luminance(pixelAt(image, y * image.width + x)), solidAngle);
            }
        }
    };
    double power = 0;
    double sphere = 0;
    forEachPixel([&](size_t, double radiance, double solidAngle) {
        power += radiance * solidAngle;
        sphere += solidAngle;
    });
    std::vector<double> weights(size_t{cells.x} * cells.y);
    double total = 0;
    forEachPixel([&](size_t cell, double radiance, double solidAngle) {
        const double weight = std::max(radiance - power / sphere, MIN_SKY_WEIGHT * radiance) * solidAngle;
        weights[cell] += weight;
        total += weight;
    });
    std::vector<float> cdf;
    double sum = 0;
    for (const double weight : weights) {
        sum += weight;
        cdf.push_back(total > 0 ? static_cast<float>(sum / total) : 1);
    }
    return cdf;
}

} // namespace

SkyLight::SkyLight(gpu::Device& device, ChangeLog& changes)
    : cdf(device, "scene.sky"), device_(device), changes_(changes) {}

void SkyLight::set(const Sky& sky) {
    require(isLight(sky.radiance), "the sky's radiance must be finite and not negative");
    require(std::isfinite(sky.rotationRadians), "the sky's rotation is not finite");
    const bool hasImage = cells_.x != 0;
    if (sky.radiance != sky_.radiance || (hasImage && sky.rotationRadians != sky_.rotationRadians)) {
        changes_.add(SkyChanged{sky_, sky, hasImage});
        ++version_;
    }
    sky_ = sky;
}

void SkyLight::setImage(const SkyImage& image) {
    const size_t count = size_t{image.width} * image.height;
    require(image.pixels.size() == 3 * count, "a sky image needs three floats for each pixel");
    if (std::max(image.width, image.height) > device_.limits.maxImageDimension2D) {
        throw Failure(ErrorCode::LimitExceeded, "the sky image is larger than this device's " +
                                                    std::to_string(device_.limits.maxImageDimension2D) +
                                                    " pixels: shrink it");
    }
    float brightest = std::numeric_limits<float>::min() * brightestTexel;
    for (const float value : image.pixels) {
        require(value >= 0 && std::isfinite(value), "a sky image's pixels must be finite and not negative");
        brightest = std::max(brightest, value);
    }

    const float scale = count != 0 ? brightest / brightestTexel : 1;
    const uvec2 size(image.width, image.height);
    const uvec2 cells = count != 0 ? glm::min(size, maxCells) : uvec2(0);
    std::vector<uint64_t> texels(std::max<size_t>(count, 1));
    for (size_t i = 0; i < count; ++i) {
        texels[i] = glm::packHalf4x16(vec4(pixelAt(image, i) / scale, 0));
    }
    cdf.assign(buildCdf(image, cells));
    changes_.add(SkyImageChanged{1});
    ++version_;
    unsent_ = std::move(texels);
    size_ = count != 0 ? size : uvec2(1);
    cells_ = cells;
    scale_ = scale;
    isCube_ = false;
    unreadCube_.reset();
    atmosphere_.reset();
}

void SkyLight::setCube(const SkyCube& cube) {
    require(cube.change >= 0 && cube.change <= 1, "a sky cube's change must be 0 to 1");
    const gpu::Binding binding = gpu::bindingOf(cube.image, "sky cube's");
    if (!isCube_) {
        constexpr uvec2 cells(CUBE_COLUMNS, CUBE_COLUMNS / 2);
        cdf.assign(std::vector<float>(size_t{cells.x} * cells.y));
        unsent_ = {};
        size_ = cells * CUBE_CELL_TEXELS;
        cells_ = cells;
        scale_ = 1;
    }
    changes_.add(SkyImageChanged{std::exchange(isCube_, true) ? cube.change : 1});
    ++version_;
    unreadCube_ = binding;
    atmosphere_.reset();
}

void SkyLight::setAtmosphere(const Atmosphere& atmosphere) {
    if (atmosphere == atmosphere_) {
        return;
    }
    const char* fault = faultOf(atmosphere);
    require(fault == nullptr, fault);
    if (!skyView_) {
        skyView_.emplace(device_);
    }
    if (!atmosphere_) {
        cdf.assign({});
    }
    changes_.add(SkyImageChanged{atmosphere_ ? changedFraction(*atmosphere_, atmosphere) : 1});
    ++version_;
    atmosphere_ = atmosphere;
    unsent_ = {};
    cells_ = uvec2(0);
    isCube_ = false;
    unreadCube_.reset();
}

ImageView SkyLight::atmosphereImage() const {
    if (!skyView_) {
        throw Failure(ErrorCode::InvalidArgument, "the scene has had no atmosphere: call Scene::setAtmosphere first");
    }
    return {skyView_->image().view(), VK_IMAGE_LAYOUT_GENERAL};
}

void SkyLight::uploadImage(gpu::Recorder& recorder) {
    const bool isSkyView = skyView_ && image_.resource() == skyView_->image().resource();
    if (!image_ || isSkyView || uvec2(image_.shape().width, image_.shape().height) != size_) {
        image_ = gpu::Image(device_, "scene.sky",
                            {.format = VK_FORMAT_R16G16B16A16_SFLOAT, .width = size_.x, .height = size_.y});
    }
    if (!unsent_.empty()) {
        recorder.upload(image_, std::as_bytes(std::span(unsent_)));
        unsent_ = {};
    }
}

void SkyLight::upload(gpu::Recorder& recorder) {
    if (atmosphere_ && skyView_) {
        skyView_->draw(recorder, *atmosphere_);
        image_ = skyView_->image();
    } else {
        uploadImage(recorder);
    }
    cdf.upload(recorder);
    if (unreadCube_) {
        recorder.pass(shaders::unwrap)
            .reads(*unreadCube_, gpu::Binding(device_.linearSampler()))
            .writes(image_)
            .run(size_.x, size_.y);
        recorder.pass(shaders::sky_cdf).reads(image_).writes(cdf.buffer()).runGroups(1);
        unreadCube_.reset();
    }
    uploadedVersion_ = version_;
}

void SkyLight::describe(SceneConstants& constants) const {
    constants.skyRadiance = toGlm(sky_.radiance) * scale_;
    constants.skyTurns = sky_.rotationRadians / (2 * pi);
    constants.skyColumns = cells_.x;
    constants.skyRows = cells_.y;
    if (atmosphere_) {
        const vec3 perTexel = toGlm(atmosphere_->solarIrradiance) / AGLOW_SKY_SCALE;
        constants.skyRadiance = glm::min(toGlm(sky_.radiance) * perTexel, std::numeric_limits<float>::max());
        constants.skySunward = sunwardOf(*atmosphere_);
        constants.skyIsAtmosphere = 1;
    }
}

} // namespace aglow::scene
