#include "config.h"

#include "assets/files.h"
#include "text.h"

#include <fmt/format.h>
#include <toml++/toml.h>

namespace aglow::cli {
namespace {

std::string scalarText(const toml::node& node) {
    if (node.is_boolean()) {
        return node.value_or(false) ? "on" : "off";
    }
    if (node.is_number()) {
        return fmt::format("{}", node.value_or(0.0));
    }
    if (!node.is_string()) {
        throw UsageError("a value must be a string, a number, true, false or a list of those, outside any table");
    }
    return node.value_or(std::string());
}

void applyEntry(Settings& settings, std::string_view key, const toml::node& node, const std::filesystem::path& folder) {
    std::string name = assets::lowerCase(std::string(key));
    std::ranges::replace(name, '_', '-');
    std::vector<std::string> parts;
    if (const toml::array* list = node.as_array()) {
        std::transform(list->begin(), list->end(), std::back_inserter(parts), scalarText);
    } else {
        parts.push_back(scalarText(node));
    }

    const Setting& setting = settingNamed(name);
    if (name == "at") {
        std::ranges::for_each(parts, [&](const std::string& part) { setting.apply(settings, part); });
        return;
    }
    const std::string text = fmt::format("{}", fmt::join(parts, name == "size" ? "x" : ","));
    const bool isFile = setting.value.form.ends_with("FILE") && !toNumber(split(text, ",").front());
    setting.apply(settings, isFile ? (folder / text).string() : text);
}

} // namespace

void applyConfig(Settings& settings, const std::filesystem::path& path) {
    uint32_t line = 0;
    try {
        for (const auto& [key, node] : toml::parse(assets::readFile(path))) {
            line = key.source().begin.line;
            applyEntry(settings, key.str(), node, path.parent_path());
        }
    } catch (const toml::parse_error& error) {
        throw UsageError(fmt::format("{}, line {}: {}", path.string(), error.source().begin.line, error.description()));
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}, line {}: {}", path.string(), line, error.what()));
    }
}

} // namespace aglow::cli
