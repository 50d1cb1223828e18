// Config files: TOML whose keys are options' names, with tables of edits. Files that one names are relative to it.
#pragma once

#include "common/request.h"

#include <filesystem>

namespace aglow::app {

void readConfig(const std::filesystem::path& path, Request& request);

/// Leaves out what was typed for this run alone, such as the device.
void writeConfig(const std::filesystem::path& path, const Request& request);

} // namespace aglow::app
