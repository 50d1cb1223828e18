#include "common/config.h"

#include "assets/files.h"
#include "assets/references.h"
#include "common/config_layout.h"
#include "common/field_values.h"
#include "common/values.h"

#include <toml++/toml.h>

#include <sstream>

namespace aglow::app {
namespace {

namespace fs = std::filesystem;

using ConfigLines = std::map<ConfigKey, uint32_t>; // The line number of each key.

std::string scalarText(const toml::node& node) {
    if (node.is_boolean()) {
        return node.value_or(false) ? "on" : "off";
    }
    if (node.is_number()) {
        return fmt::format("{}", node.value_or(0.0));
    }
    if (!node.is_string()) {
        throw UsageError("a value must be a string, a number, true, false or a list of those");
    }
    return node.value_or(std::string());
}

std::vector<std::string> partsOf(const toml::node& node) {
    std::vector<std::string> parts;
    if (const toml::array* list = node.as_array()) {
        std::transform(list->begin(), list->end(), std::back_inserter(parts), scalarText);
    } else {
        parts.push_back(scalarText(node));
    }
    return parts;
}

std::string nameOf(const toml::key& key) {
    std::string name = assets::lowerCase(std::string(key.str()));
    std::ranges::replace(name, '_', '-');
    return name;
}

// The offset of the file name in an option's value, or nothing if it has none. An `at` has one if it changes the sky.
std::optional<size_t> startOfFile(const Setting& setting, std::string_view text) {
    constexpr std::string_view laterSky = ":sky=";
    const size_t start = setting.name == "at" ? text.find(laterSky) : 0;
    if (setting.name == "at" ? start == std::string_view::npos : !setting.value.form.ends_with("FILE")) {
        return std::nullopt;
    }
    const size_t name = start + (setting.name == "at" ? laterSky.size() : 0);
    return toNumber(split(text.substr(name), ",").front()) ? std::nullopt : std::optional(name);
}

// Checks what the fields of a table must satisfy together. `merged` also holds those of earlier files' tables.
template <typename Edit>
void reconcile(const Edit& /*table*/, Edit& /*merged*/) {}

void reconcile(const LampEdit& table, LampEdit& merged) {
    if (table.color && table.temperature) {
        throw UsageError("a lamp has a color or a temperature, and not both; `tint` multiplies either");
    }
    merged.color = table.temperature ? std::nullopt : merged.color;
    merged.temperature = table.color ? std::nullopt : merged.temperature;
}

void reconcile(const Bookmark& /*table*/, Bookmark& merged) {
    if (!merged.eye || !merged.target || merged.eye == merged.target) {
        throw UsageError("a camera needs an eye and a target, at different points");
    }
}

class ConfigReader {
public:
    ConfigReader(fs::path path, Request& request) : path_(std::move(path)), request_(request) {}

    void read(std::string_view text) {
        try {
            readDocument(toml::parse(text));
        } catch (const toml::parse_error& error) {
            throw UsageError(
                fmt::format("{}, line {}: {}", path_.string(), error.source().begin.line, error.description()));
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("{}, line {}: {}", path_.string(), line_, error.what()));
        }
    }

    ConfigLines lines;

private:
    void readDocument(const toml::table& document) {
        for (const auto& [key, node] : document) {
            line_ = key.source().begin.line;
            const std::string name = nameOf(key);
            std::vector<std::string> kinds;
            request_.edits.forEachTable([&](const char* kind, auto& edits) {
                if (kinds.emplace_back(kind) == name) {
                    readEdits(name, node, edits);
                }
            });
            if (std::ranges::count(kinds, name) != 0) {
                continue;
            }
            if (node.is_table()) {
                throw UsageError(fmt::format("options stand outside any table, and there is no table {}{}", name,
                                             suggestion(name, kinds)));
            }
            lines[{name}] = line_;
            readOption(settingNamed(name), partsOf(node));
        }
    }

    void readOption(const Setting& setting, std::vector<std::string> parts) {
        if (setting.name != "at") {
            parts = {fmt::format("{}", fmt::join(parts, setting.name == "size" ? "x" : ","))};
        }
        for (std::string& text : parts) {
            if (const std::optional<size_t> start = startOfFile(setting, text)) {
                text = text.substr(0, *start) + fileOf(setting, text.substr(*start)).string();
            }
            request_.options.push_back({&setting, text, false, path_.string()});
            Settings trial;
            setting.apply(trial, request_.options.back().text);
        }
    }

    fs::path fileOf(const Setting& setting, const std::string& text) const {
        const fs::path folder = path_.parent_path();
        const fs::path found = setting.name == "output" ? folder / text : assets::FileFinder().find(folder, text);
        // Older config files may hold an `at` whose sky is relative to the working directory, so that is tried too.
        return setting.name == "at" && !fs::exists(found) && fs::exists(text) ? fs::path(text) : found;
    }

    template <typename Edit>
    void readEdits(const std::string& kind, const toml::node& node, std::map<std::string, Edit>& edits) {
        const auto tableOf = [&](const toml::node& entry) -> const toml::table& {
            return entry.is_table()
                       ? *entry.as_table()
                       : throw UsageError(fmt::format("edits stand in tables such as [{}.\"Name\"]", kind));
        };
        for (const auto& [part, fields] : tableOf(node)) {
            const std::string name(part.str());
            lines[{kind, name}] = line_ = part.source().begin.line;
            Edit table;
            for (const auto& [key, value] : tableOf(fields)) {
                lines[{kind, name, nameOf(key)}] = line_ = key.source().begin.line;
                readField(nameOf(key), fmt::format("{}", fmt::join(partsOf(value), ",")), table);
                copyField(table, edits[name], nameOf(key));
            }
            line_ = part.source().begin.line;
            reconcile(table, edits[name]);
        }
    }

    template <typename Edit>
    static void readField(const std::string& name, const std::string& text, Edit& edit) {
        std::vector<std::string> names;
        edit.forEachField([&](const Field& field, auto& value) {
            if (names.emplace_back(field.name) == name) {
                parseField(field, text, value);
            }
        });
        if (std::ranges::count(names, name) == 0) {
            throw UsageError(fmt::format("there is no edit {}{}", name, suggestion(name, names)));
        }
    }

    fs::path path_;
    Request& request_;
    uint32_t line_ = 0;
};

std::string quoted(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string tomlOf(const Setting& setting, const std::string& text, const fs::path& folder) {
    if (const std::optional<size_t> start = startOfFile(setting, text)) {
        return quoted(text.substr(0, *start) + fs::proximate(text.substr(*start), folder).generic_string());
    }
    std::vector<double> numbers;
    for (const std::string_view part : split(text, ",")) {
        if (!toNumber(part) || setting.value.kind == Setting::Kind::Words) {
            return text == "on" || text == "off" ? tomlOfField(text == "on") : quoted(text);
        }
        numbers.push_back(*toNumber(part));
    }
    return numbers.size() == 1 ? fmt::format("{}", numbers[0]) : fmt::format("[{}]", fmt::join(numbers, ", "));
}

// A field is left out if it has its default, unless the file names it already or it must override an earlier file.
template <typename Edit>
void addTables(const std::string& kind, std::map<std::string, Edit>& edits, const ConfigLines& oldLines,
               const std::set<ConfigKey>& earlierKeys, std::vector<ConfigLine>& lines) {
    std::set<std::string> defaults;
    const auto lineOf = [](const Field& field, const auto& value) {
        return fmt::format("{} = {}", field.name, tomlOfField(value));
    };
    Edit().forEachField([&](const Field& field, const auto& value) { defaults.insert(lineOf(field, value)); });
    for (auto& entry : edits) {
        if (const std::string& name = entry.first; entry.second != Edit() || earlierKeys.contains({kind, name})) {
            lines.push_back({{kind, name}, fmt::format("[{}.{}]", kind, quoted(name))});
            entry.second.forEachField([&](const Field& field, const auto& value) {
                const ConfigLine line{{kind, name, field.name}, lineOf(field, value)};
                const bool isNamed = oldLines.contains(line.key) || earlierKeys.contains(line.key);
                if (!defaults.contains(line.text) || (isNamed && !tomlOfField(value).empty())) {
                    lines.push_back(line);
                }
            });
        }
    }
}

std::vector<ConfigLine> linesOf(Request request, const fs::path& path, const ConfigLines& oldLines = {},
                                const std::set<ConfigKey>& earlierKeys = {}) {
    std::vector<ConfigLine> lines;
    for (const Setting& setting : allSettings()) {
        std::vector<std::string> values;
        for (const Request::Option& option : request.options) {
            if (option.setting == &setting && !(option.isTyped && setting.effect.isPerRun)) {
                values.push_back(tomlOf(setting, option.text, fs::absolute(path).parent_path()));
            }
        }
        if (!values.empty()) {
            lines.push_back({{setting.name},
                             setting.name == "at" ? fmt::format("at = [{}]", fmt::join(values, ", "))
                                                  : fmt::format("{} = {}", setting.name, values.back())});
        }
    }
    request.edits.forEachTable(
        [&](const char* kind, auto& edits) { addTables(kind, edits, oldLines, earlierKeys, lines); });
    return lines;
}

std::set<ConfigKey> keysOf(const Request& request, const fs::path& path) {
    std::set<ConfigKey> keys;
    std::ranges::transform(linesOf(request, path), std::inserter(keys, keys.end()), &ConfigLine::key);
    return keys;
}

// An edit that was reverted needs a table all the same, to hold its defaults.
template <typename Edit>
void addReverted(const std::map<std::string, Edit>& earlier, std::map<std::string, Edit>& edits) {
    for (const auto& [name, edit] : earlier) {
        edits.try_emplace(name);
    }
}

} // namespace

void readConfig(const fs::path& path, Request& request) {
    ConfigReader(path, request).read(assets::readText(path));
    request.configs.push_back(path.string());
}

void writeConfig(const fs::path& path, Request request, const Request& earlier) {
    const std::string oldText = fs::exists(path) ? assets::readText(path) : "";
    Request old;
    ConfigReader reader(path, old);
    reader.read(oldText);
    addReverted(earlier.edits.objects, request.edits.objects);
    addReverted(earlier.edits.lamps, request.edits.lamps);
    const std::vector<ConfigLine> lines = linesOf(std::move(request), path, reader.lines, keysOf(earlier, path));
    assets::writeFile(path, layOutLike(lines, oldText, reader.lines));
}

std::vector<std::string> keysThatComeBack(const fs::path& path, const Request& request, Request earlier) {
    std::erase_if(earlier.options, [](const Request::Option& option) { return option.setting->effect.isViewpoint; });
    readConfig(path, earlier);
    const std::set<ConfigKey> wanted = keysOf(request, path);
    std::vector<std::string> names;
    for (const ConfigKey& key : keysOf(earlier, path)) {
        if (const bool isTable = key.size() == 2; !isTable && !wanted.contains(key)) {
            names.push_back(fmt::format("{}", fmt::join(key, ".")));
        }
    }
    return names;
}

std::optional<std::string> valuesInConfig(const fs::path& path) {
    Request request;
    try {
        readConfig(path, request);
    } catch (const std::runtime_error&) {
        return std::nullopt;
    }
    return layOutLike(linesOf(request, path), "", {});
}

} // namespace aglow::app
