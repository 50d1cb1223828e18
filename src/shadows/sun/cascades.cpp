#include "shadows/sun/cascades.h"

#include "shadows/shaders.h"
#include "view/screen.h"

#include <bit>
#include <numbers>

namespace aglow::shadows {
namespace {

using glm::dvec2;

static_assert(MAX_CASCADES == view::MAX_MAP_CASCADES);

constexpr size_t tilesPerLayer = size_t{TILES_PER_SIDE} * TILES_PER_SIDE;
const double marginTexels = MAX_FILTER_TEXELS + 2;
constexpr size_t outlineSides = 16;

int64_t wrapped(int64_t value, int64_t period) {
    return (value % period + period) % period;
}

int levelAbove(double width) {
    return static_cast<int>(std::ceil(std::log2(std::max(width, 1e-12))));
}

// A convex outline around what a camera sees within some distance, as its extent in a few directions.
class Outline {
public:
    Outline(std::span<const dvec2> corners, double range, double margin) {
        const dvec2 step(std::cos(2 * std::numbers::pi / outlineSides), std::sin(2 * std::numbers::pi / outlineSides));
        dvec2 normal(1, 0);
        for (dvec3& side : sides_) {
            double extent = -range;
            for (const dvec2& corner : corners) {
                extent = std::max(extent, glm::dot(corner, normal));
            }
            side =
                dvec3(normal, std::min(extent, range) + margin) / (std::abs(normal.x) > 0.1 ? std::abs(normal.x) : 1);
            normal = normal.x * step + normal.y * dvec2(-step.y, step.x);
        }
    }

    /// The min and max X between two values of Y. The min exceeds the max if the outline has no point there.
    dvec2 spanBetween(double minY, double maxY) const {
        dvec2 span(-sides_[outlineSides / 2].z, sides_[0].z);
        for (const dvec3& side : sides_) {
            const double room = side.z - std::min(side.y * minY, side.y * maxY);
            if (side.x > 0.1) {
                span.y = std::min(span.y, room);
            } else if (side.x < -0.1) {
                span.x = std::max(span.x, -room);
            } else if (room < 0) {
                return {1, 0};
            }
        }
        return span;
    }

private:
    std::array<dvec3, outlineSides> sides_{}; // Normals and extents, scaled so that X is 1, -1 or 0.
};

// The corners of the view, from the plane of the eye to `range` beyond it, relative to the eye.
std::array<dvec3, 8> viewCorners(const dmat4& offsetFromPixel, VkExtent2D size, double range) {
    const auto point = [&](const dvec2& uv, double depth) {
        const dvec4 projected = offsetFromPixel * dvec4(uv * dvec2(size.width, size.height), depth, 1);
        return dvec3(projected) / projected.w;
    };
    const dvec3 middle = point({0.5, 0.5}, 0.5);
    dvec3 forward = glm::normalize(glm::cross(point({1, 0.5}, 0.5) - middle, point({0.5, 1}, 0.5) - middle));
    forward *= glm::dot(forward, middle) < 0 ? -1 : 1;
    std::array<dvec3, 8> corners{};
    for (uint32_t i = 0; i < corners.size(); ++i) {
        const dvec2 uv(i & 1U, i >> 1U & 1U);
        const dvec3 direction = point(uv, 0.75) - point(uv, 0.25);
        const double behind = offsetFromPixel[2].w == 0 ? -range : 0; // An orthographic view may start behind its eye.
        const double missing = (i < 4 ? behind : range) - glm::dot(point(uv, 0.25), forward);
        corners.at(i) = point(uv, 0.25) + direction * (missing / glm::dot(direction, forward));
    }
    return corners;
}

} // namespace

Cascades::Cascades(const scene::SceneView& scene, const ShadowOptions& options) : scene_(scene), options_(options) {}

double Cascades::tileWidth(int level) const {
    return std::ldexp(static_cast<double>(mapSize_) / TILES_PER_SIDE, level);
}

// How far from the eye a cascade serves. Its window must also hold the filter's margin, and the tiles that its edges
// cut.
double Cascades::rangeOf(int level) const {
    return (TILES_PER_SIDE - 1.25) / 2 * tileWidth(level) - std::ldexp(marginTexels, level);
}

uint32_t Cascades::layerOf(int level) const {
    return static_cast<uint32_t>(wrapped(level, static_cast<int64_t>(layers_.size())));
}

dvec3 Cascades::inLightSpace(const dvec3& position) const {
    return (position - origin_) * axes_;
}

WorldBox Cascades::inLightSpace(const WorldBox& box) const {
    const dvec3 half = box.size() / 2.0 * dmat3(glm::abs(axes_[0]), glm::abs(axes_[1]), glm::abs(axes_[2]));
    return {inLightSpace(box.centre()) - half, inLightSpace(box.centre()) + half};
}

void Cascades::fitLevels(const dvec3& eye, VkExtent2D size, double maxFilterRadius) {
    const uint32_t fitted =
        std::clamp(std::bit_ceil(std::max(size.width, size.height)), MIN_FITTED_MAP_SIZE, MAX_FITTED_MAP_SIZE);
    const uint32_t oldSize = std::exchange(mapSize_, options_.mapSize != 0 ? options_.mapSize : fitted);

    uint32_t count = 0;
    if (const WorldBox bounds = scene_.bounds(); !bounds.empty()) {
        const double farthest = glm::length(glm::max(bounds.max - eye, eye - bounds.min));
        const double range = options_.distance > 0 ? std::min<double>(options_.distance, farthest) : farthest;
        // The last cascade must reach further, by the band in which it blends out.
        const double blendedRange = (1.0 + CASCADE_BLEND) * range;
        const int coarsest = levelAbove(std::max(blendedRange / rangeOf(0), maxFilterRadius / MAX_FILTER_TEXELS));
        const double closeUp = std::min(scene_.extent().freePath * FINEST_RANGE_IN_FREE_PATHS, range);
        finest_ = std::clamp(levelAbove(closeUp / rangeOf(0)), coarsest + 1 - int{view::MAX_MAP_CASCADES}, coarsest);
        count = coarsest - finest_ + 1;
    }
    statistics_ = {.cascades = count};

    if (!heights_ || mapSize_ != oldSize || count > layers_.size()) {
        heights_ = {}; // It is made last, so that any failure before it leads here again.
        layers_.assign(std::max(count, 1U), {});
        jobs_ = gpu::Buffer(scene_.device(), "shadows.cascades", layers_.size() * tilesPerLayer * sizeof(uint32_t));
        heights_ = gpu::Image(scene_.device(), "shadows.cascades",
                              {VK_FORMAT_R32_SFLOAT, mapSize_, mapSize_, static_cast<uint32_t>(layers_.size())});
    }
}

void Cascades::followScene() {
    const dvec3 toSun = glm::normalize(dvec3(toGlm(scene_.sun().toSun)));
    if (!std::exchange(isUpToDate_, false) || toSun != axes_[2] || origin_ != scene_.origin()) {
        // The new axes stay as close to the old ones as they can, so that texels do not spin around the sun's axis.
        const dvec3 across = glm::cross(std::abs(glm::dot(axes_[1], toSun)) < 0.9 ? axes_[1] : axes_[0], toSun);
        axes_ = {glm::normalize(across), glm::cross(toSun, glm::normalize(across)), toSun};
        origin_ = scene_.origin();
        std::ranges::for_each(layers_, [](Layer& layer) { layer.window = {}; });
    } else {
        scene_.changes().forEachSince(changeCursor_, [&](const scene::Change& change) {
            for (const WorldBox& box : scene::changedGeometry(change)) {
                if (!box.empty()) {
                    invalidate(inLightSpace(box));
                }
            }
        });
    }
    changeCursor_ = scene_.changes().newest();
}

void Cascades::invalidate(const WorldBox& box) {
    for (Layer& layer : layers_) {
        const double perTile = 1 / tileWidth(layer.level);
        layer.window.invalidate(dvec2(box.min) * perTile - 0.01, dvec2(box.max) * perTile + 0.01);
    }
}

void Cascades::listMissing(int level, const dvec3& eye, const dmat4& offsetFromPixel, VkExtent2D size,
                           std::vector<uint32_t>& jobs) {
    Layer& layer = layers_[layerOf(level)];
    if (std::exchange(layer.level, level) != level) {
        layer.window = {};
    }
    std::array<dvec2, 8> corners{};
    std::ranges::transform(viewCorners(offsetFromPixel, size, rangeOf(level)), corners.begin(),
                           [&](const dvec3& corner) { return dvec2(corner * axes_); });
    const double margin = std::ldexp(marginTexels, level);
    const Outline outline(corners, rangeOf(level), margin);

    const dvec2 centre = inLightSpace(eye);
    const double width = tileWidth(level);
    const Tile min = glm::floor((centre - (rangeOf(level) + margin)) / width);
    const Tile max = glm::floor((centre + (rangeOf(level) + margin)) / width);
    layer.window.cover(min, max);
    const uint32_t cascade = layerOf(level) << 24U | static_cast<uint32_t>(level - finest_) << 16U;
    for (int64_t y = min.y; y <= max.y; ++y) {
        const double minY = static_cast<double>(y) * width - centre.y;
        const dvec2 span = (outline.spanBetween(minY, minY + width) + centre.x) / width;
        const uint32_t row = cascade | static_cast<uint32_t>(y - layer.window.first().y) << 8U;
        for (uint32_t missing = layer.window.claim(y, span.x, span.y); missing != 0; missing &= missing - 1) {
            jobs.push_back(row | static_cast<uint32_t>(std::countr_zero(missing)));
        }
    }
}

void Cascades::record(gpu::Recorder& recorder, const Camera& camera, VkExtent2D size, double maxFilterRadius) {
    const dvec3 eye = toGlm(camera.worldFromView.origin);
    const dmat4 offsetFromPixel = view::offsetFromPixel(camera, size);
    const gpu::SharedSet scene = scene_.bindings();
    followScene();
    fitLevels(eye, size, maxFilterRadius);
    std::vector<uint32_t> jobs;
    jobs.reserve(statistics_.cascades * tilesPerLayer);
    for (int level = finest_ + static_cast<int>(statistics_.cascades); level-- > finest_;) { // The slowest rays first.
        listMissing(level, eye, offsetFromPixel, size, jobs);
    }
    if (!jobs.empty()) {
        const WorldBox bounds = inLightSpace(scene_.bounds());
        TraceConstants constants{axes_[0], static_cast<float>(bounds.max.z + largest(bounds.size()) / 64),
                                 axes_[1], static_cast<uint32_t>(mapSize_ / TILES_PER_SIDE),
                                 axes_[2], std::ldexp(1.0F, finest_)};
        for (uint32_t index = 0; index < statistics_.cascades; ++index) {
            constants.firstTiles[index] = layers_[layerOf(finest_ + static_cast<int>(index))].window.first();
        }
        const uint32_t tileTexels = constants.tileSize * constants.tileSize;
        recorder.upload(jobs_, std::as_bytes(std::span(jobs)));
        recorder.pass(shaders::trace)
            .uses(scene)
            .reads(jobs_)
            .writes(heights_)
            .constants(constants)
            .runGroups(tileTexels / 64, static_cast<uint32_t>(jobs.size()));
        statistics_.tracedTexels = static_cast<uint32_t>(jobs.size()) * tileTexels;
    }
    isUpToDate_ = true;
}

view::ShadowMapConstants Cascades::describe(const dvec3& eye) const {
    constexpr float endless = 1e29F;
    view::ShadowMapConstants map{.count = statistics_.cascades};
    for (uint32_t index = 0; index < map.count; ++index) {
        const int level = finest_ + static_cast<int>(index);
        const dvec3 eyeInLightSpace = inLightSpace(eye);
        const dvec2 inWindow = glm::mod(dvec2(eyeInLightSpace), TILES_PER_SIDE * tileWidth(level));
        map.cascades[index] = {.x = dvec4(axes_[0], inWindow.x),
                               .y = dvec4(axes_[1], inWindow.y),
                               .z = dvec4(axes_[2], eyeInLightSpace.z),
                               .min = vec3(-endless),
                               .heightPerValue = 1,
                               .max = vec3(endless),
                               .layer = layerOf(level),
                               .texel = vec2(std::ldexp(1.0F, level)),
                               .wrap = ivec2(static_cast<int>(mapSize_) - 1)};
    }
    return map;
}

} // namespace aglow::shadows
