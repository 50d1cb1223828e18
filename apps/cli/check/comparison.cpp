#include "cli/check/comparison.h"

#include "cli/check/tuning.h"

namespace aglow::app {
namespace {

template <uint32_t Channels, typename Channel>
assets::Image<Channel> boxFiltered(const assets::Image<Channel>& image, uint32_t side) {
    if (side == 1 || image.pixels.empty()) {
        return image;
    }
    assets::Image<Channel> result{(image.width + side - 1) / side, (image.height + side - 1) / side, {}};
    result.pixels.reserve(size_t{Channels} * result.width * result.height);
    for (uint32_t top = 0; top < image.height; top += side) {
        for (uint32_t left = 0; left < image.width; left += side) {
            const uint32_t width = std::min(side, image.width - left);
            const uint32_t height = std::min(side, image.height - top);
            std::array<double, Channels> sums{};
            for (size_t y = top; y < top + height; ++y) {
                for (size_t i = 0; i < size_t{Channels} * width; ++i) {
                    sums[i % Channels] += image.pixels[Channels * (y * image.width + left) + i];
                }
            }
            for (const double sum : sums) {
                result.pixels.push_back(static_cast<Channel>(sum / (width * height)));
            }
        }
    }
    return result;
}

double meanOf(const dvec3& color) {
    return (color.r + color.g + color.b) / 3;
}

dvec3 colorAt(const assets::FloatImage& image, size_t i) {
    return image.pixels.empty() ? dvec3(0)
                                : dvec3(image.pixels[3 * i], image.pixels[3 * i + 1], image.pixels[3 * i + 2]);
}

// The mean brightness of both images, over the blocks that count.
struct Levels {
    double ours = 0, reference = 0;
    size_t blocks = 0;

    // Any light in a room that should be black is a large error, but a finite one.
    double scale() const { return std::max({reference, 0.1 * ours, 1e-300}); }
    double energy() const { return ours > 0 || reference > 0 ? ours / std::max(reference, 1e-3 * ours) : 1; }
};

Levels levelsOfAll(const assets::FloatImage& ours, const assets::FloatImage& reference) {
    Levels levels{.blocks = ours.pixels.size() / 3};
    for (size_t i = 0; i < levels.blocks; ++i) {
        levels.ours += meanOf(colorAt(ours, i)) / static_cast<double>(levels.blocks);
        levels.reference += meanOf(colorAt(reference, i)) / static_cast<double>(levels.blocks);
    }
    return levels;
}

// Leaves out the blocks that show no lit surface, such as the sky's, and caps the brightest.
Levels levelsOfLit(const assets::FloatImage& ours, const assets::FloatImage& reference) {
    std::vector<double> lit;
    for (size_t i = 0; i < ours.pixels.size() / 3; ++i) {
        if (const double brighter = std::max(meanOf(colorAt(ours, i)), meanOf(colorAt(reference, i))); brighter > 0) {
            lit.push_back(brighter);
        }
    }
    if (lit.empty()) {
        return {};
    }
    const auto cap = lit.begin() + static_cast<ptrdiff_t>(tuning::brightestQuantile * static_cast<double>(lit.size()));
    std::ranges::nth_element(lit, cap);
    Levels levels{.blocks = lit.size()};
    for (size_t i = 0; i < ours.pixels.size() / 3; ++i) {
        levels.ours += std::min(meanOf(colorAt(ours, i)), *cap) / static_cast<double>(levels.blocks);
        levels.reference += std::min(meanOf(colorAt(reference, i)), *cap) / static_cast<double>(levels.blocks);
    }
    return levels;
}

// `directWeight` is 1 for the whole picture, and 0 for the indirect light.
Comparison compareBlocks(const LightImages& ours, const LightImages& reference, const LightImages& halfway,
                         double directWeight, const Levels& levels, double scale) {
    Comparison result{.size = {ours.indirect.width, ours.indirect.height}, .energy = levels.energy()};
    result.blocks.reserve(ours.indirect.pixels.size() / 3);
    for (size_t i = 0; i < ours.indirect.pixels.size() / 3; ++i) {
        const auto judgedOf = [&](const LightImages& light) {
            return directWeight * colorAt(light.direct, i) + colorAt(light.indirect, i);
        };
        const dvec3 truth = judgedOf(reference);
        const dvec3 divisor = truth + 0.1 * scale;
        const auto sizeOf = [&](const dvec3& difference) { return meanOf(glm::abs(difference) / divisor); };

        // The specular output holds highlights and reflections, and the indirect one diffuse light and reflections. So
        // the reflections' error is what those two errors have in common: median(0, specular, indirect).
        const dvec3 indirect = colorAt(ours.indirect, i) - colorAt(reference.indirect, i);
        const dvec3 specular = colorAt(ours.specular, i) - colorAt(reference.specular, i);
        const dvec3 reflections = glm::clamp(specular, glm::min(indirect, 0.0), glm::max(indirect, 0.0));
        const dvec3 difference = judgedOf(ours) - truth;
        result.blocks.push_back(
            {.error = sizeOf(difference),
             .signedError = meanOf(difference / divisor),
             // With N paths, mean(first N / 2) - mean(all N) has the same variance as the error of mean(all N).
             .noise = sizeOf(judgedOf(halfway) - truth),
             .parts = {sizeOf(difference - indirect), sizeOf(indirect - reflections), sizeOf(reflections)}});
        result.mean.add(result.blocks.back(), 1 / static_cast<double>(std::max<size_t>(levels.blocks, 1)));
    }
    return result;
}

} // namespace

assets::FloatImage reduced(const assets::FloatImage& image, uint32_t side) {
    return boxFiltered<3>(image, side);
}

assets::ByteImage reduced(const assets::ByteImage& image, uint32_t side) {
    return boxFiltered<4>(image, side);
}

assets::FloatImage weightedSum(assets::FloatImage first, const assets::FloatImage& second, float a, float b) {
    std::ranges::transform(first.pixels, second.pixels, first.pixels.begin(),
                           [&](float x, float y) { return a * x + b * y; });
    return first;
}

LightImages LightImages::reducedBy(uint32_t side) const {
    return {reduced(direct, side), reduced(indirect, side), reduced(specular, side)};
}

void Errors::add(const Errors& other, double weight) {
    error += weight * other.error;
    signedError += weight * other.signedError;
    noise += weight * other.noise;
    for (size_t i = 0; i < parts.size(); ++i) {
        parts[i] += weight * other.parts[i];
    }
}

std::vector<Part> Errors::mainParts() const {
    std::vector found{Part::Direct, Part::Diffuse, Part::Reflections};
    const auto errorOf = [&](Part part) { return parts.at(static_cast<size_t>(part)); };
    std::ranges::stable_sort(found, std::greater(), errorOf);
    std::erase_if(found, [&](Part part) { return errorOf(part) < tuning::mainPartFraction * std::ranges::max(parts); });
    return found;
}

Errors Comparison::around(uvec2 block) const {
    Errors sum;
    for (int k = 0; k < 9; ++k) {
        const ivec2 step(k % 3 - 1, k / 3 - 1);
        const uvec2 at = glm::clamp(ivec2(block) + step, ivec2(0), ivec2(size) - 1);
        sum.add(blocks[size_t{at.y} * size.x + at.x], (2 - std::abs(step.x)) * (2 - std::abs(step.y)) / 16.0);
    }
    return sum;
}

std::vector<uvec2> Comparison::spots() const {
    const auto blockOf = [&](size_t index) { return uvec2(index % size.x, index / size.x); };
    std::vector<std::pair<double, uvec2>> candidates;
    for (size_t i = 0; i < blocks.size(); ++i) {
        const Errors errors = around(blockOf(i));
        if (std::abs(errors.signedError) - tuning::spotNoiseMargin * errors.noise >= tuning::minSpotError) {
            candidates.emplace_back(errors.signedError, blockOf(i));
        }
    }
    std::vector<uvec2> found;
    for (const double sign : {1, -1}) {
        auto left = candidates;
        std::erase_if(left, [&](const auto& candidate) { return sign * candidate.first < 0; });
        for (size_t count = 0; count < tuning::spotsOfEachKind && !left.empty(); ++count) {
            found.push_back(std::ranges::max(left, {}, [](const auto& spot) { return std::abs(spot.first); }).second);
            std::erase_if(left, [&](const auto& spot) {
                return glm::distance(vec2(spot.second), vec2(found.back())) <=
                       tuning::spotDistance * glm::length(vec2(size));
            });
        }
    }
    return found;
}

assets::ByteImage Comparison::heat(uint32_t side) const {
    assets::ByteImage image{size.x, size.y, {}};
    for (const Errors& block : blocks) {
        const dvec3 full = block.signedError > 0 ? dvec3(255, 80, 40) : dvec3(50, 140, 255);
        const glm::u8vec3 color =
            glm::mix(dvec3(24), full, std::min(std::abs(block.signedError) / tuning::fullHeat, 1.0));
        image.pixels.insert(image.pixels.end(), {color.r, color.g, color.b, 255});
    }
    return reduced(image, side);
}

Comparisons compare(const LightImages& ours, const LightImages& reference, const LightImages& halfway) {
    const Levels picture = levelsOfLit(ours.whole(), reference.whole());
    const Levels indirect = levelsOfAll(ours.indirect, reference.indirect);
    const bool isFaint = indirect.reference < tuning::faintIndirectLight * picture.reference;
    return {compareBlocks(ours, reference, halfway, 0, indirect, isFaint ? picture.scale() : indirect.scale()),
            compareBlocks(ours, reference, halfway, 1, picture, picture.scale())};
}

double differenceOf(const assets::FloatImage& image, const assets::FloatImage& reference) {
    const Levels levels = levelsOfAll(image, reference);
    const LightImages truth{.indirect = reference};
    return compareBlocks({.indirect = image}, truth, truth, 0, levels, levels.scale()).mean.error;
}

} // namespace aglow::app
