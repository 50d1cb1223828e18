// The words and lines of the text formats: OBJ, MTL and PLY.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace aglow::assets {

/// Takes words off the front of a text. A `#` ends the words, but may be part of a name.
class Words {
public:
    explicit Words(std::string_view text) : text_(text) {}

    std::string_view next(); ///< Empty at the end.
    std::string_view rest() const;

    /// Takes the next word only if it is a number. Its decimal mark may be a comma.
    std::optional<double> takeNumber();
    double number(); ///< Throws if there is none.

    /// Takes all that is left, which must be numbers and no more than fit. Returns how many there were.
    size_t numbers(std::span<double> values);

private:
    std::string_view text_;
};

/// What a backslash at a line's end means. Outside OBJ, it is more likely to end a Windows folder's name.
enum class Backslash { IsText, JoinsLines };

using StatementReader = std::function<void(const std::string& keyword, Words& words, bool isLast)>;

/// Calls `read` with the keyword of each statement of a text, in lower case, and with the words after it.
/// `isLast` is true on a last line that has no line ending. What `read` throws gains the line's number.
void forEachStatement(std::string_view text, const StatementReader& read, Backslash backslash = Backslash::IsText);

/// The first few of a list, for a message, and how many more there are.
std::string firstFew(std::span<const std::string> items);

} // namespace aglow::assets
