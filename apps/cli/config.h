#pragma once

#include "settings.h"

#include <filesystem>

namespace aglow::cli {

/// Applies a TOML file whose keys are options' names. Files that it names are relative to it.
void applyConfig(Settings& settings, const std::filesystem::path& path);

} // namespace aglow::cli
