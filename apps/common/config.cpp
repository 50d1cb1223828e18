#include "common/config.h"

#include "assets/files.h"
#include "common/values.h"

#include <toml++/toml.h>

#include <sstream>

namespace aglow::app {
namespace {

namespace fs = std::filesystem;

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

bool namesFile(const Setting& setting, std::string_view text) {
    return setting.value.form.ends_with("FILE") && !toNumber(split(text, ",").front());
}

void parseField(const Field& /*field*/, const std::string& text, bool& value) {
    if (text != "on" && text != "off") {
        throw UsageError("it must be true or false");
    }
    value = text == "on";
}

void parseField(const Field& field, const std::string& text, float& value) {
    value = static_cast<float>(parseNumbers(text, {1}, shortest(field.low), shortest(field.high))[0]);
}

void parseField(const Field& field, const std::string& text, vec3& value) {
    const std::vector<double> v = parseNumbers(text, {3}, field.low, field.high);
    value = dvec3(v[0], v[1], v[2]);
}

class ConfigReader {
public:
    ConfigReader(fs::path folder, Request& request) : folder_(std::move(folder)), request_(request) {}

    void read(const toml::table& document) {
        for (const auto& [key, node] : document) {
            line = key.source().begin.line;
            const std::string name = nameOf(key);
            if (name == "objects") {
                readEdits(node, request_.edits.objects);
            } else if (name == "lamps") {
                readEdits(node, request_.edits.lamps);
            } else if (node.is_table()) {
                throw UsageError(fmt::format("options stand outside any table, and there is no table {}{}", name,
                                             suggestion(name, {"objects", "lamps"})));
            } else {
                readOption(settingNamed(name), partsOf(node));
            }
        }
    }

    uint32_t line = 0;

private:
    void readOption(const Setting& setting, std::vector<std::string> parts) {
        if (setting.name != "at") {
            parts = {fmt::format("{}", fmt::join(parts, setting.name == "size" ? "x" : ","))};
        }
        for (const std::string& text : parts) {
            request_.options.push_back({&setting, namesFile(setting, text) ? fileOf(setting, text).string() : text});
            Settings trial;
            setting.apply(trial, request_.options.back().text);
        }
    }

    fs::path fileOf(const Setting& setting, const std::string& text) const {
        return setting.name == "output" ? folder_ / text : assets::findReferenced(folder_, text);
    }

    template <typename Edit>
    void readEdits(const toml::node& node, std::map<std::string, Edit>& edits) {
        const auto tableOf = [](const toml::node& entry) -> const toml::table& {
            return entry.is_table() ? *entry.as_table()
                                    : throw UsageError("edits stand in tables such as [objects.\"Door\"]");
        };
        for (const auto& [part, fields] : tableOf(node)) {
            line = part.source().begin.line;
            for (const auto& [key, value] : tableOf(fields)) {
                line = key.source().begin.line;
                readField(nameOf(key), fmt::format("{}", fmt::join(partsOf(value), ",")),
                          edits[std::string(part.str())]);
            }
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

    fs::path folder_;
    Request& request_;
};

std::string quoted(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string tomlOf(bool value) {
    return value ? "true" : "false";
}

std::string tomlOf(float value) {
    return fmt::format("{}", value);
}

std::string tomlOf(const vec3& v) {
    return fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
}

std::string tomlOf(const Setting& setting, const std::string& text, const fs::path& folder) {
    if (namesFile(setting, text)) {
        return quoted(fs::proximate(text, folder).generic_string());
    }
    std::vector<double> numbers;
    for (const std::string_view part : split(text, ",")) {
        if (!toNumber(part) || setting.value.kind == Setting::Kind::Words) {
            return text == "on" || text == "off" ? tomlOf(text == "on") : quoted(text);
        }
        numbers.push_back(*toNumber(part));
    }
    return numbers.size() == 1 ? fmt::format("{}", numbers[0]) : fmt::format("[{}]", fmt::join(numbers, ", "));
}

template <typename Edit>
std::string tablesOf(const char* kind, std::map<std::string, Edit> edits) {
    std::string text;
    for (auto& [name, edit] : edits) {
        if (edit != Edit()) {
            text += fmt::format("\n[{}.{}]\n", kind, quoted(name));
            edit.forEachField([&](const Field& field, const auto& value) {
                text += fmt::format("{} = {}\n", field.name, tomlOf(value));
            });
        }
    }
    return text;
}

} // namespace

void readConfig(const fs::path& path, Request& request) {
    ConfigReader reader(path.parent_path(), request);
    try {
        reader.read(toml::parse(assets::readText(path)));
    } catch (const toml::parse_error& error) {
        throw UsageError(fmt::format("{}, line {}: {}", path.string(), error.source().begin.line, error.description()));
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}, line {}: {}", path.string(), reader.line, error.what()));
    }
    request.configs.push_back(path.string());
}

void writeConfig(const fs::path& path, const Request& request) {
    std::string text;
    for (const Setting& setting : allSettings()) {
        std::vector<std::string> values;
        for (const Request::Option& option : request.options) {
            if (option.setting == &setting && !(option.isTyped && setting.group == "Run")) {
                values.push_back(tomlOf(setting, option.text, fs::absolute(path).parent_path()));
            }
        }
        if (!values.empty()) {
            text += setting.name == "at" ? fmt::format("at = [{}]\n", fmt::join(values, ", "))
                                         : fmt::format("{} = {}\n", setting.name, values.back());
        }
    }
    assets::writeFile(path, text + tablesOf("objects", request.edits.objects) + tablesOf("lamps", request.edits.lamps));
}

} // namespace aglow::app
