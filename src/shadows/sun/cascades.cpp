#include "shadows/sun/cascades.h"

#include "shadows/shaders.h"

#include <bit>
#include <numeric>

namespace aglow::shadows {
namespace {

using glm::dvec2;

static_assert(MAX_CASCADES == view::MAX_MAP_CASCADES);

constexpr size_t tilesPerLayer = size_t{TILES_PER_SIDE} * TILES_PER_SIDE;
const double marginTexels = MAX_FILTER_TEXELS + 2;

int64_t wrapped(int64_t value, int64_t period) {
    return (value % period + period) % period;
}

dvec3 centreOf(const std::array<dvec3, 8>& corners) {
    return std::accumulate(corners.begin(), corners.end(), dvec3(0)) / 8.0;
}

int levelAbove(double width) {
    return static_cast<int>(std::ceil(std::log2(std::max(width, 1e-12))));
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

dvec3 Cascades::inLightSpace(const dvec3& position) const {
    return (position - origin_) * axes_;
}

WorldBox Cascades::inLightSpace(const WorldBox& box) const {
    const dvec3 half = box.size() / 2.0 * dmat3(glm::abs(axes_[0]), glm::abs(axes_[1]), glm::abs(axes_[2]));
    return {inLightSpace(box.centre()) - half, inLightSpace(box.centre()) + half};
}

// The slices that cover the view between two `depths`, with texels of about `pixels` pixels. It gives up after
// `maxCount` + 1.
std::vector<Cascades::Cascade> Cascades::slicesFor(const ViewVolume& view, double closeUp, const dvec2& depths,
                                                   double pixels, size_t maxCount) const {
    std::vector<Cascade> slices;
    while (slices.empty() || (slices.back().maxDepth < depths.y && slices.size() <= maxCount)) {
        const double depth = slices.empty() ? depths.x : slices.back().maxDepth;
        Cascade slice{.level = levelAbove(pixels * view.pixelWidthAt(std::max(depth, closeUp))), .minDepth = depth};
        // It grows while a sphere around it fits into its window, whichever way the sun shines.
        const double diameter = 2 * rangeOf(slice.level);
        const auto fits = [&](double maxDepth) {
            const std::array<dvec3, 8> corners = view.corners(depth, maxDepth);
            const dvec3 centre = centreOf(corners);
            return std::ranges::all_of(
                corners, [&](const dvec3& corner) { return glm::distance(corner, centre) < diameter / 2; });
        };
        slice.maxDepth = depth;
        for (int halving = 1; halving <= 6; ++halving) {
            slice.maxDepth +=
                fits(slice.maxDepth + std::ldexp(diameter, -halving)) ? std::ldexp(diameter, -halving) : 0;
        }
        slices.push_back(slice);
    }
    return slices;
}

// Nested cascades around the eye, each twice as wide as the last, serve any view. A long lens shows too little that is
// close up to need the finest of them. Their layers go to slices along its view instead, which are finer at a distance.
void Cascades::fit(const ViewVolume& view, const dvec3& eye, double maxFilterRadius) {
    cascades_.clear();
    const WorldBox bounds = scene_.bounds();
    if (bounds.empty()) {
        return;
    }
    const double farthest = glm::length(glm::max(bounds.max - eye, eye - bounds.min));
    const double range = options_.distance > 0 ? std::min<double>(options_.distance, farthest) : farthest;
    const double zoom = NORMAL_LENS_DIAGONAL * range / view.diagonalAt(range);
    const bool isLongLens = zoom > MIN_LONG_LENS_ZOOM;
    const double closeUp = std::min(
        scene_.extent().freePath * FINEST_RANGE_IN_FREE_PATHS * std::max(zoom / MAX_CLOSE_UP_ZOOM, 1.0), range);

    // The last cascade must reach further, by the band in which it blends out.
    const double blendedRange = (1.0 + CASCADE_BLEND) * range;
    const int coarsest = levelAbove(std::max(blendedRange / rangeOf(0), maxFilterRadius / MAX_FILTER_TEXELS));
    const int maxNested = isLongLens ? MAX_CASCADES / 2 : MAX_CASCADES;
    const int nested = std::clamp(coarsest + 1 - levelAbove(closeUp / rangeOf(0)), 1, maxNested);

    const dvec2 depths = isLongLens ? view.depthsWithin({bounds.min - eye, bounds.max - eye}, range) : dvec2(0);
    const size_t spare = MAX_CASCADES - nested;
    // The finest slices that fit into the spare layers, from texels of an eighth of a pixel up.
    for (int step = 0; depths.x < depths.y && step < 128 && (cascades_.empty() || cascades_.size() > spare); ++step) {
        cascades_ = slicesFor(view, closeUp, depths, std::exp2(step / 4.0 - 3), spare);
    }
    cascades_.resize(std::min(cascades_.size(), spare));
    for (uint32_t layer = nested; Cascade & slice : cascades_) {
        slice.layer = layer++;
    }
    // A nested cascade keeps its layer, and so its tiles, when the finest level changes.
    for (int level = coarsest + 1 - nested; level <= coarsest; ++level) {
        cascades_.push_back({.level = level, .layer = static_cast<uint32_t>(wrapped(level, nested)), .isNested = true});
    }
    std::ranges::sort(cascades_, {}, [](const Cascade& one) { return std::pair(one.level, one.layer); });
}

void Cascades::makeRoom() {
    const auto count = static_cast<uint32_t>(cascades_.size());
    if (!heights_ || count > layers_.size()) {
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

// A job is four bytes: the tile's column and row in its window, the cascade and its layer, and the level above
// `finest`.
void Cascades::listMissing(uint32_t index, int finest, const ViewVolume& view, const dvec3& eye,
                           std::vector<uint32_t>& jobs) {
    const Cascade& cascade = cascades_[index];
    const int level = cascade.level;
    Layer& layer = layers_[cascade.layer];
    if (std::exchange(layer.level, level) != level) {
        layer.window = {};
    }
    const double behind = view.isOrthographic() ? -rangeOf(level) : 0; // Such a view may start behind its eye.
    const std::array<dvec3, 8> seen =
        cascade.isNested ? view.corners(behind, rangeOf(level)) : view.corners(cascade.minDepth, cascade.maxDepth);
    const dvec3 middle = cascade.isNested ? dvec3(0) : centreOf(seen);
    std::array<dvec2, 8> corners{};
    std::ranges::transform(seen, corners.begin(),
                           [&](const dvec3& corner) { return dvec2((corner - middle) * axes_); });
    const double margin = std::ldexp(marginTexels, level);
    const Outline outline(corners, rangeOf(level), margin);

    const dvec2 centre = inLightSpace(eye + middle);
    const double width = tileWidth(level);
    const Tile min = glm::floor((centre - (rangeOf(level) + margin)) / width);
    const Tile max = glm::floor((centre + (rangeOf(level) + margin)) / width);
    layer.window.cover(min, max);
    const uint32_t job = static_cast<uint32_t>(level - finest) << 24U | cascade.layer << 20U | index << 16U;
    for (int64_t y = min.y; y <= max.y; ++y) {
        const double minY = static_cast<double>(y) * width - centre.y;
        const dvec2 span = (outline.spanBetween(minY, minY + width) + centre.x) / width;
        const uint32_t row = job | static_cast<uint32_t>(y - layer.window.first().y) << 8U;
        for (uint32_t missing = layer.window.claim(y, span.x, span.y); missing != 0; missing &= missing - 1) {
            jobs.push_back(row | static_cast<uint32_t>(std::countr_zero(missing)));
        }
    }
}

void Cascades::record(gpu::Recorder& recorder, const Camera& camera, VkExtent2D size, double maxFilterRadius) {
    const dvec3 eye = toGlm(camera.worldFromView.origin);
    const ViewVolume view(camera, size);
    const gpu::SharedSet scene = scene_.bindings();
    followScene();
    const uint32_t fitted =
        std::clamp(std::bit_ceil(std::max(size.width, size.height)), MIN_FITTED_MAP_SIZE, MAX_FITTED_MAP_SIZE);
    const uint32_t oldSize = std::exchange(mapSize_, options_.mapSize != 0 ? options_.mapSize : fitted);
    if (mapSize_ != oldSize) {
        heights_ = {};
    }
    fit(view, eye, maxFilterRadius);
    makeRoom();
    forward_ = view.forward();
    statistics_ = {.cascades = static_cast<uint32_t>(cascades_.size())};

    const int finest = cascades_.empty() ? 0 : std::ranges::min(cascades_, {}, &Cascade::level).level;
    std::vector<uint32_t> jobs;
    jobs.reserve(cascades_.size() * tilesPerLayer);
    for (uint32_t index = statistics_.cascades; index-- > 0;) { // The slowest rays first.
        listMissing(index, finest, view, eye, jobs);
    }
    if (!jobs.empty()) {
        const WorldBox bounds = inLightSpace(scene_.bounds());
        TraceConstants constants{axes_[0], static_cast<float>(bounds.max.z + largest(bounds.size()) / 64),
                                 axes_[1], static_cast<uint32_t>(mapSize_ / TILES_PER_SIDE),
                                 axes_[2], std::ldexp(1.0F, finest)};
        for (uint32_t index = 0; index < statistics_.cascades; ++index) {
            constants.firstTiles[index] = layers_[cascades_[index].layer].window.first();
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
    const float endless = view::ENDLESS;
    view::ShadowMapConstants map{.forward = forward_, .count = statistics_.cascades};
    for (uint32_t index = 0; index < map.count; ++index) {
        const Cascade& cascade = cascades_[index];
        const int level = cascade.level;
        const dvec3 eyeInLightSpace = inLightSpace(eye);
        const dvec2 inWindow = glm::mod(dvec2(eyeInLightSpace), TILES_PER_SIDE * tileWidth(level));
        map.cascades[index] = {.x = dvec4(axes_[0], inWindow.x),
                               .y = dvec4(axes_[1], inWindow.y),
                               .z = dvec4(axes_[2], eyeInLightSpace.z),
                               .min = vec3(-endless),
                               .heightPerValue = 1,
                               .max = vec3(endless),
                               .layer = cascade.layer,
                               .texel = vec2(std::ldexp(1.0F, level)),
                               .wrap = ivec2(static_cast<int>(mapSize_) - 1),
                               .minDepth = cascade.isNested ? -endless : static_cast<float>(cascade.minDepth),
                               .maxDepth = cascade.isNested ? endless : static_cast<float>(cascade.maxDepth),
                               .maxDistance = cascade.isNested ? static_cast<float>(rangeOf(level)) : endless};
    }
    return map;
}

} // namespace aglow::shadows
