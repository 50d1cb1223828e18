// Config files. They are TOML, with the options' names as keys and with tables of edits. A path in one is relative to
// the file's own folder.
#pragma once

#include "common/request.h"

#include <filesystem>

namespace aglow::app {

void readConfig(const std::filesystem::path& path, Request& request);

/// Saves a request, without the per-run options from the command line, such as the device. If the file exists, it must
/// be a valid config file, and it keeps its comments and its order. `earlier` holds the files that are read before it:
/// where one of those edits a field, the field is saved even if it has its default.
void writeConfig(const std::filesystem::path& path, Request request, const Request& earlier = {});

/// A config file can replace a value of an earlier one, but cannot take it away. These are the keys that a saved
/// request lacks, and that reading `earlier` and then its file would bring back.
std::vector<std::string> keysThatComeBack(const std::filesystem::path& path, const Request& request, Request earlier);

/// A file's values in a canonical form, which ignores comments and order. Empty if it is not a valid config file.
std::optional<std::string> valuesInConfig(const std::filesystem::path& path);

} // namespace aglow::app
