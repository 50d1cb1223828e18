// Config files: TOML whose keys are options' names, with tables of edits. Files that one names are relative to it.
#pragma once

#include "common/request.h"

#include <filesystem>

namespace aglow::app {

void readConfig(const std::filesystem::path& path, Request& request);

/// Leaves out what was typed for this run alone, such as the device. If the file exists, it must be a sound config
/// file, and keeps its comments and its order.
void writeConfig(const std::filesystem::path& path, const Request& request);

/// What a file sets, in a form that is free of its comments and its order. Nothing if it is no sound config file.
std::optional<std::string> valuesInConfig(const std::filesystem::path& path);

} // namespace aglow::app
