#include "common/field_values.h"

#include "common/values.h"

namespace aglow::app {

void parseField(const Field& field, const std::string& text, bool& value) {
    if (text != "on" && text != "off") {
        throw UsageError(fmt::format("{} must be true or false", field.name));
    }
    value = text == "on";
}

void parseField(const Field& field, const std::string& text, float& value) {
    value = static_cast<float>(parseNumbers(text, {1}, shortest(field.min), shortest(field.max))[0]);
}

void parseField(const Field& field, const std::string& text, dvec3& value) {
    const double min = shortest(field.min);
    const double max = shortest(field.max);
    const std::vector<double> v =
        field.kind == Field::Kind::Color ? parseNumbers(text, {1, 3}, min, max) : parseNumbers(text, {3}, min, max);
    value = v.size() == 1 ? dvec3(v[0]) : dvec3(v[0], v[1], v[2]);
    if (field.kind == Field::Kind::Direction && !isDirection(toVec3(value))) {
        throw UsageError("a direction cannot be zero");
    }
}

void parseField(const Field& field, const std::string& text, vec3& value) {
    dvec3 precise(0);
    parseField(field, text, precise);
    value = precise;
}

void parseField(const Field& field, const std::string& text, LightKind& value) {
    const auto index = std::ranges::find(lampKindNames, assets::lowerCase(text)) - lampKindNames.begin();
    if (index == std::ssize(lampKindNames)) {
        throw UsageError(fmt::format("{} must be one of {}", field.name, fmt::join(lampKindNames, ", ")));
    }
    value = static_cast<LightKind>(index);
}

std::string tomlOfField(bool value) {
    return value ? "true" : "false";
}

std::string tomlOfField(float value) {
    return fmt::format("{}", value);
}

std::string tomlOfField(const vec3& value) {
    return fmt::format("[{}, {}, {}]", value.x, value.y, value.z);
}

std::string tomlOfField(const dvec3& value) {
    return fmt::format("[{}, {}, {}]", value.x, value.y, value.z);
}

std::string tomlOfField(LightKind value) {
    return fmt::format("\"{}\"", lampKindNames.at(static_cast<size_t>(value)));
}

} // namespace aglow::app
