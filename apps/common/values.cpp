#include "common/values.h"

namespace aglow::app {

std::vector<double> parseNumbers(std::string_view text, std::initializer_list<size_t> counts, double min, double max) {
    const std::vector<std::string_view> parts = split(text, ",");
    if (std::ranges::find(counts, parts.size()) == counts.end()) {
        throw UsageError(std::max(counts) == 1 ? "it must be one number, with a point for decimals"
                                               : fmt::format("it needs {} numbers, with commas between",
                                                             fmt::join(counts.begin(), counts.end(), " or ")));
    }
    std::vector<double> numbers;
    for (const std::string_view part : parts) {
        const std::optional<double> value = toNumber(part);
        if (!value || *value < min || *value > max) {
            throw UsageError(fmt::format("\"{}\" is not a number from {:g} to {:g}", part, min, max));
        }
        numbers.push_back(*value);
    }
    return numbers;
}

uint32_t parseCount(std::string_view text, uint32_t min, uint32_t max) {
    const std::optional<double> value = toNumber(trimmed(text));
    if (!value || *value < min || *value > max || *value != std::floor(*value)) {
        throw UsageError(fmt::format("\"{}\" is not a whole number from {} to {}", text, min, max));
    }
    return static_cast<uint32_t>(*value);
}

dvec3 parsePoint(std::string_view text) {
    const std::vector<double> v = parseNumbers(text, {3}, -farthestCoordinate, farthestCoordinate);
    return {v[0], v[1], v[2]};
}

vec3 parseLight(std::string_view text) {
    const std::vector<double> v = parseNumbers(text, {1, 3}, 0, 1e12);
    return v.size() == 1 ? dvec3(v[0]) : dvec3(v[0], v[1], v[2]);
}

uvec2 parseSize(std::string_view text) {
    constexpr uint32_t maxSide = 16384;
    const std::vector<std::string_view> sides = split(text, "xX");
    if (sides.size() != 2) {
        throw UsageError("it needs a width and a height, as in 1920x1080");
    }
    return {parseCount(sides[0], 1, maxSide), parseCount(sides[1], 1, maxSide)};
}

Box parseBox(std::string_view text) {
    const std::vector<double> v = parseNumbers(text, {6}, -farthestCoordinate, farthestCoordinate);
    if (v[0] >= v[3] || v[1] >= v[4] || v[2] >= v[5]) {
        throw UsageError("the first corner must be below the second on every axis");
    }
    return {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
}

double shortest(float value) {
    return *toNumber(textOf(value));
}

std::string textOf(const std::string& text) {
    return text;
}

std::string textOf(std::monostate /*none*/) {
    return {};
}

std::string textOf(const uvec2& size) {
    return fmt::format("{}x{}", size.x, size.y);
}

std::string textOf(const Box& box) {
    return textOf(toGlm(box.min)) + "," + textOf(toGlm(box.max));
}

} // namespace aglow::app
