#pragma once

#include "assets/model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace aglow::app {

using Json = nlohmann::ordered_json;

inline Json toJson(const dvec3& v) {
    return {v.x, v.y, v.z};
}

/// Formats three numbers as x,y,z, which is how options take them.
inline std::string tripleText(const Json& triple, int digits = 7) {
    return fmt::format("{:.{}g}", fmt::join(triple.get<std::vector<double>>(), ","), digits);
}

/// Names from scene files may be invalid UTF-8, so bad bytes are replaced.
inline void printJson(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace aglow::app
