#include "assets/words.h"

#include "assets/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace aglow::assets {
namespace {

bool isBlank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

// Lines end in LF, CR LF or CR.
std::string_view takeLine(std::string_view& text) {
    const std::string_view line(text.begin(),
                                std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    return line;
}

// A comment may well end in a Windows folder's name.
bool continues(std::string_view line) {
    return line.ends_with('\\') && line.find('#') == std::string_view::npos;
}

} // namespace

std::string_view Words::next() {
    const std::string_view::iterator first = std::ranges::find_if_not(text_, isBlank);
    const std::string_view::iterator end =
        std::find_if(first, text_.end(), [](char c) { return isBlank(c) || c == '#'; });
    text_ = {end, text_.end()};
    return {first, end};
}

std::string_view Words::rest() const {
    std::string_view rest(std::ranges::find_if_not(text_, isBlank), text_.end());
    while (!rest.empty() && isBlank(rest.back())) {
        rest.remove_suffix(1);
    }
    return rest;
}

std::optional<double> Words::takeNumber() {
    Words after = *this;
    std::string word(after.next());
    std::ranges::replace(word, ',', '.');
    double value = 0;
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, value);
    if (error != std::errc() || stop != end) {
        return std::nullopt;
    }
    *this = after;
    return value;
}

double Words::number() {
    if (const std::optional<double> value = takeNumber()) {
        return *value;
    }
    const std::string_view word = next();
    throw std::runtime_error(word.empty() ? "a number is missing" : fmt::format("\"{:.40}\" is not a number", word));
}

size_t Words::numbers(std::span<double> values) {
    size_t count = 0;
    for (; !Words(*this).next().empty(); ++count) {
        if (count == values.size()) {
            throw std::runtime_error(fmt::format("it has more than {} numbers", values.size()));
        }
        values[count] = number();
    }
    return count;
}

void forEachStatement(std::string_view text, const StatementReader& read, Backslash backslash) {
    const bool endsInALine = !text.ends_with('\n') && !text.ends_with('\r');
    std::string joined;
    for (size_t number = 1; !text.empty(); ++number) {
        std::string_view line = takeLine(text);
        for (joined.clear(); backslash == Backslash::JoinsLines && continues(line); ++number) {
            joined.append(line).back() = ' ';
            line = takeLine(text);
        }
        Words words(joined.empty() ? line : joined.append(line));
        const bool isLast = endsInALine && text.empty();
        try {
            read(lowerCase(std::string(words.next())), words, isLast);
        } catch (const std::runtime_error& failure) {
            throw std::runtime_error(
                fmt::format("{}line {}: {}", isLast ? "it is cut short in " : "", number, failure.what()));
        }
    }
}

std::string firstFew(std::span<const std::string> items) {
    const std::span<const std::string> shown = items.first(std::min<size_t>(items.size(), 5));
    const size_t more = items.size() - shown.size();
    return fmt::format("{}{}", fmt::join(shown, ", "), more != 0 ? fmt::format(" and {} more", more) : "");
}

} // namespace aglow::assets
