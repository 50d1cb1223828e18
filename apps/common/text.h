// Helpers that parse what users type, and print messages for them.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace aglow::app {

/// A mistake in the command line or a config file. It gives exit status 2, while other failures give 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

std::string_view trimmed(std::string_view text);

std::string capitalised(std::string text); ///< Its first letter, if that is ASCII.

/// The trimmed parts between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// All of `text` as a finite number, in any locale.
std::optional<double> toNumber(std::string_view text);

/// "; did you mean NAME?" if one of `names` is near `word`, else nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

/// With control characters replaced, so that a file's text cannot steer the terminal or break a line.
std::string printable(std::string text);

// Both print to standard error.
void warn(const std::string& message);
void tell(const std::string& message);

} // namespace aglow::app
