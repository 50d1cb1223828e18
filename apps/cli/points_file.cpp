#include "cli/points_file.h"

#include "assets/files.h"
#include "common/text.h"

#include <fmt/format.h>

namespace aglow::app {
namespace {

constexpr size_t mostPoints = 4'000'000;
constexpr std::array<std::string_view, 6> columnNames{"x", "y", "z", "nx", "ny", "nz"};

using Fields = std::vector<std::string>;

// Semicolons and tabs come first: where they part the fields, a comma is a decimal mark.
Fields fieldsOf(std::string_view line) {
    const size_t separator = line.find_first_of(";\t");
    Fields fields(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"') {
            quoted = !quoted;
        } else if (!quoted && c == (separator != std::string_view::npos ? line[separator] : ',')) {
            fields.emplace_back();
        } else {
            fields.back() += c;
        }
    }
    for (std::string& field : fields) {
        field = assets::lowerCase(std::string(trimmed(field)));
    }
    while (!fields.empty() && fields.back().empty()) {
        fields.pop_back();
    }
    return fields;
}

// A spreadsheet's errors, such as #N/A and #REF!, begin as comments do.
bool isRemark(std::string_view line) {
    const std::string_view first = line.substr(0, line.find_first_of(",;\t"));
    const bool isError =
        first == "#N/A" || (first.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos &&
                            (first.ends_with('!') || first.ends_with('?')));
    return (line.starts_with('#') && !isError) || line.starts_with("sep=");
}

class PointReader {
public:
    void read(const Fields& fields) {
        if (std::ranges::any_of(columnNames,
                                [&](std::string_view name) { return std::ranges::count(fields, name) != 0; })) {
            readHeader(fields);
        } else if (!fields.empty()) {
            readPoint(fields);
        }
    }

    std::vector<renderer::Point> points;

private:
    void readHeader(const Fields& fields) {
        for (size_t i = 0; i < columns_.size(); ++i) {
            if (std::ranges::count(fields, columnNames[i]) != 1) {
                throw std::runtime_error(fmt::format("the header needs one column named {}", columnNames[i]));
            }
            columns_[i] = std::ranges::find(fields, columnNames[i]) - fields.begin();
        }
        mostFields_ = fields.size();
    }

    void readPoint(const Fields& fields) {
        if (fields.size() <= std::ranges::max(columns_) || fields.size() > mostFields_) {
            throw std::runtime_error(
                fmt::format("it has {} fields, not {}: x,y,z,nx,ny,nz", fields.size(), mostFields_));
        }
        std::array<double, 6> v{};
        for (size_t i = 0; i < v.size(); ++i) {
            std::string field = fields[columns_[i]];
            std::ranges::replace(field, ',', '.');
            const std::optional<double> value = toNumber(field);
            if (!value || std::abs(*value) > farthestCoordinate) {
                throw std::runtime_error(
                    fmt::format("{} is \"{}\", not a number within 1e12", columnNames[i], fields[columns_[i]]));
            }
            v[i] = *value;
        }
        points.push_back({{v[0], v[1], v[2]}, {v[3], v[4], v[5]}});
        if (!isDirection(toVec3(points.back().normal))) {
            throw std::runtime_error("the normal is zero");
        }
        if (points.size() > mostPoints) {
            throw std::runtime_error(fmt::format("a file holds at most {} points", mostPoints));
        }
    }

    std::array<size_t, 6> columns_{0, 1, 2, 3, 4, 5};
    size_t mostFields_ = 6;
};

} // namespace

std::vector<renderer::Point> readPoints(const std::filesystem::path& path) {
    const std::string text = assets::readText(path);
    if (text.find('\0') != std::string::npos) {
        throw std::runtime_error(path.string() + " is not UTF-8 text: save it as CSV in UTF-8");
    }

    PointReader reader;
    size_t number = 0;
    for (const std::string_view line : split(text, text.find('\n') != std::string::npos ? "\n" : "\r")) {
        ++number;
        try {
            reader.read(isRemark(line) ? Fields() : fieldsOf(line));
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}, line {}: {}", path.string(), number, error.what()));
        }
    }
    if (reader.points.empty()) {
        throw std::runtime_error(path.string() + " holds no points");
    }
    return std::move(reader.points);
}

} // namespace aglow::app
