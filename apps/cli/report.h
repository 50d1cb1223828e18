#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace aglow::cli {

using Json = nlohmann::ordered_json;

/// Names from files need not be UTF-8.
inline void printJson(const Json& json) {
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace aglow::cli
