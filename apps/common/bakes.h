// Reading and describing bakes, for the commands that take one.
#pragma once

#include "common/report.h"

#include <aglow/bake.h>

namespace aglow::app {

/// Whether a file begins as a bake does, whatever its name.
bool isBake(const std::string& path);

/// All of a file, checked. Errors name it.
Bake readBake(const std::string& path);
size_t writeBake(const std::filesystem::path& path, const Bake& bake); ///< Returns the file's size.

Json describeBake(const BakeIndex& index);
void printBake(const Json& report);

} // namespace aglow::app
