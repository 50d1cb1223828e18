// The values of an edit's fields, as a config file holds them.
#pragma once

#include "common/edits.h"

namespace aglow::app {

// Each reads text as an option would have it, with commas between numbers. A bad value is a UsageError.
void parseField(const Field& field, const std::string& text, bool& value);
void parseField(const Field& field, const std::string& text, float& value);
void parseField(const Field& field, const std::string& text, vec3& value);
void parseField(const Field& field, const std::string& text, dvec3& value);
void parseField(const Field& field, const std::string& text, LightKind& value);

template <typename T>
void parseField(const Field& field, const std::string& text, std::optional<T>& value) {
    parseField(field, text, value.emplace());
}

std::string tomlOfField(bool value);
std::string tomlOfField(float value);
std::string tomlOfField(const vec3& value);
std::string tomlOfField(const dvec3& value);
std::string tomlOfField(LightKind value);

template <typename T>
std::string tomlOfField(const std::optional<T>& value) {
    return value ? tomlOfField(*value) : "";
}

} // namespace aglow::app
