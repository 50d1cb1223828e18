// The kinds of value that a setting can have.
#pragma once

#include "settings.h"
#include "text.h"

#include <fmt/format.h>

namespace aglow::cli {

/// Comma-separated numbers, as many as one of `counts`, each from `low` to `high`.
std::vector<double> parseNumbers(std::string_view text, std::initializer_list<size_t> counts, double low, double high);
uint32_t parseCount(std::string_view text, uint32_t low, uint32_t high);
dvec3 parsePoint(std::string_view text);
vec3 parseLight(std::string_view text); ///< One number, or three.
uvec2 parseSize(std::string_view text);
Box parseBox(std::string_view text);

// `field` takes a Settings and returns a reference into it, as a pointer to a member does.

template <typename Field, typename Parse>
Setting::Value parsed(Field field, std::string form, std::string fallback, Parse parse) {
    return {std::move(form), std::move(fallback),
            [=](Settings& settings, std::string_view text) { std::invoke(field, settings) = parse(text); }};
}

template <typename Field>
auto defaultOf(Field field) {
    Settings defaults;
    return std::invoke(field, defaults);
}

template <typename Field>
Setting::Value number(Field field, double low, double high, std::string fallback = {}) {
    if constexpr (std::is_arithmetic_v<decltype(defaultOf(field))>) {
        fallback = fallback.empty() ? fmt::format("{}", defaultOf(field)) : fallback;
    }
    return parsed(field, fmt::format("{:g}..{:g}", low, high), fallback,
                  [=](std::string_view text) { return static_cast<float>(parseNumbers(text, {1}, low, high)[0]); });
}

template <typename Field>
Setting::Value count(Field field, uint32_t low, uint32_t high, const std::string& fallback = {}) {
    return parsed(field, fmt::format("{}..{}", low, high),
                  fallback.empty() ? std::to_string(defaultOf(field)) : fallback,
                  [=](std::string_view text) { return parseCount(text, low, high); });
}

template <typename T, typename Field>
Setting::Value choice(Field field, const std::vector<std::pair<std::string, T>>& choices, std::string fallback = {}) {
    std::string form;
    for (const auto& [name, value] : choices) {
        form += (form.empty() ? "" : "|") + name;
        fallback = defaultOf(field) == value ? name : fallback;
    }
    return parsed(field, form, fallback, [=](std::string_view text) {
        for (const auto& [name, value] : choices) {
            if (name == text) {
                return value;
            }
        }
        throw UsageError("it must be one of " + form);
    });
}

template <typename Field>
Setting::Value onOff(Field field, const std::string& fallback = {}) {
    return choice<bool>(field, {{"on", true}, {"off", false}}, fallback);
}

template <typename Field>
Setting::Value flag(Field field) {
    return {"", "", onOff(field).parse};
}

template <typename Field>
Setting::Value words(Field field, const std::string& form, const std::string& fallback = {}) {
    return parsed(field, form, fallback, [](std::string_view text) { return std::string(text); });
}

} // namespace aglow::cli
