// The kinds of value that a setting can have.
#pragma once

#include "assets/files.h"
#include "common/settings.h"
#include "common/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace aglow::app {

/// Comma-separated numbers, as many as one of `counts`, each from `min` to `max`.
std::vector<double> parseNumbers(std::string_view text, std::initializer_list<size_t> counts, double min, double max);
uint32_t parseCount(std::string_view text, uint32_t min, uint32_t max);
dvec3 parsePoint(std::string_view text);
vec3 parseLight(std::string_view text); ///< One number, or three.
uvec2 parseSize(std::string_view text);
Box parseBox(std::string_view text);

/// The number that a float's shortest text stands for: 0.001, and not 0.0010000000475.
double shortest(float value);

// These format values as options accept them.
std::string textOf(const std::string& text);
std::string textOf(std::monostate none);
std::string textOf(const uvec2& size);
std::string textOf(const Box& box);

template <typename T>
std::string textOf(T number) requires std::is_arithmetic_v<T> {
    return fmt::format("{}", number);
}

template <typename T>
std::string textOf(const glm::vec<3, T>& v) {
    return fmt::format("{},{},{}", v.x, v.y, v.z);
}

template <typename T, size_t Count>
std::string textOf(const std::array<T, Count>& numbers) {
    return numbers[0] != 0 ? fmt::format("{}", fmt::join(numbers, ",")) : "";
}

template <typename T>
std::string textOf(const std::optional<T>& value) {
    return value ? textOf(*value) : "";
}

template <typename... Ts>
std::string textOf(const std::variant<Ts...>& value) {
    return std::visit([](const auto& one) { return textOf(one); }, value);
}

// These make a Setting::Value of each kind. `field` is a pointer to a member of Settings, or a function that takes a
// Settings and returns a reference into it. An empty `defaultText` is filled in from a default Settings where possible.

template <typename Field, typename Parse>
Setting::Value parsed(Field field, std::string form, std::string defaultText, Parse parse,
                      Setting::Kind kind = Setting::Kind::Other, double min = 0, double max = 0) {
    return {std::move(form),
            std::move(defaultText),
            [=](Settings& settings, std::string_view text) { std::invoke(field, settings) = parse(text); },
            [=](Settings& settings) { return textOf(std::invoke(field, settings)); },
            kind,
            min,
            max};
}

template <typename Field>
auto defaultOf(Field field) {
    Settings defaults;
    return std::invoke(field, defaults);
}

template <typename Field>
Setting::Value number(Field field, double min, double max, std::string defaultText = {}) {
    if constexpr (std::is_arithmetic_v<decltype(defaultOf(field))>) {
        defaultText = defaultText.empty() ? fmt::format("{}", defaultOf(field)) : defaultText;
    }
    return parsed(
        field, fmt::format("{:g}..{:g}", min, max), std::move(defaultText),
        [=](std::string_view text) { return static_cast<float>(parseNumbers(text, {1}, min, max)[0]); },
        Setting::Kind::Number, min, max);
}

template <typename Field>
Setting::Value count(Field field, uint32_t min, uint32_t max, const std::string& defaultText = {}) {
    return parsed(
        field, fmt::format("{}..{}", min, max), defaultText.empty() ? std::to_string(defaultOf(field)) : defaultText,
        [=](std::string_view text) { return parseCount(text, min, max); }, Setting::Kind::Count, min, max);
}

template <typename T, typename Field>
Setting::Value choice(Field field, const std::vector<std::pair<std::string, T>>& choices,
                      std::string defaultText = {}) {
    std::string form;
    for (const auto& [name, value] : choices) {
        form += (form.empty() ? "" : "|") + name;
        defaultText = defaultText.empty() && defaultOf(field) == value ? name : defaultText;
    }
    const auto parse = [=](Settings& settings, std::string_view text) {
        const auto found =
            std::ranges::find(choices, assets::lowerCase(std::string(text)), &std::pair<std::string, T>::first);
        std::invoke(field, settings) =
            found != choices.end() ? found->second : throw UsageError("it must be one of " + form);
    };
    const auto print = [=](Settings& settings) {
        const auto found =
            std::ranges::find_if(choices, [&](const auto& one) { return one.second == std::invoke(field, settings); });
        return found != choices.end() ? found->first : "";
    };
    return {form, defaultText, parse, print, Setting::Kind::Choice};
}

template <typename Field>
Setting::Value onOff(Field field, const std::string& defaultText = {}) {
    return choice<bool>(field, {{"on", true}, {"off", false}}, defaultText);
}

template <typename Field>
Setting::Value flag(Field field) {
    Setting::Value value = onOff(field);
    value.form = value.defaultText = "";
    return value;
}

template <typename Field>
Setting::Value words(Field field, const std::string& form, const std::string& defaultText = {}) {
    return parsed(
        field, form, defaultText, [](std::string_view text) { return std::string(text); }, Setting::Kind::Words);
}

} // namespace aglow::app
