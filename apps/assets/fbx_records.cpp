#include "assets/fbx_records.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace aglow::assets {
namespace {

constexpr size_t maxRecordNesting = 64; // Assimp recurses.

[[noreturn]] void failAsCut() {
    throw std::runtime_error("it is cut short or damaged: export or copy it again");
}

void requireRecent(int64_t version) {
    if (version < 7100) {
        throw std::runtime_error(
            fmt::format("it is FBX {}.{}, which is too old: export it again as FBX 2011 (7.1) or later", version / 1000,
                        version / 100 % 10));
    }
}

class BinaryParser {
public:
    static constexpr std::string_view magic = "Kaydara FBX Binary";

    explicit BinaryParser(std::string_view bytes) : size_(bytes.size()), rest_(bytes) {
        take(23);
        const auto version = number<uint32_t>();
        requireRecent(version);
        hasWideOffsets_ = version >= 7500;
    }

    // A record is where it ends, the count and the size of its values, its name, its values and its children.
    // One that is all zeros ends a list.
    void readChildren(FbxRecord& parent, uint64_t parentEnd, size_t depth) { // NOLINT(misc-no-recursion)
        while (size_ - rest_.size() < parentEnd) {
            const uint64_t end = offset();
            const uint64_t count = offset();
            offset();
            const std::string_view name = take(number<uint8_t>());
            if (end == 0) {
                return;
            }
            if (end > parentEnd || depth == maxRecordNesting) {
                failAsCut();
            }
            FbxRecord& record = parent.children.emplace_back(FbxRecord{name});
            while (record.values.size() < count) {
                record.values.push_back(value());
            }
            readChildren(record, end, depth + 1);
        }
    }

private:
    std::string_view take(uint64_t count) {
        if (count > rest_.size()) {
            failAsCut();
        }
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }

    template <typename T>
    T number() {
        T result{};
        take(sizeof(T)).copy(reinterpret_cast<char*>(&result), sizeof(T));
        return result;
    }

    uint64_t offset() { return hasWideOffsets_ ? number<uint64_t>() : number<uint32_t>(); }

    FbxValue value() {
        const auto whole = [](int64_t id) { return FbxValue{{}, id, static_cast<double>(id)}; };
        switch (number<char>()) {
        case 'B':
        case 'C':
            return whole(number<uint8_t>());
        case 'Y':
            return whole(number<int16_t>());
        case 'I':
            return whole(number<int32_t>());
        case 'L':
            return whole(number<int64_t>());
        case 'F':
            return {.number = number<float>()};
        case 'D':
            return {.number = number<double>()};
        case 'R':
        case 'S':
            return {take(number<uint32_t>())};
        default: // An array: its length, its encoding, and its size in the file.
            take(8);
            take(number<uint32_t>());
            return {};
        }
    }

    size_t size_;
    std::string_view rest_;
    bool hasWideOffsets_ = false;
};

FbxValue valueOf(std::string_view word) {
    FbxValue value;
    std::from_chars(word.data(), word.data() + word.size(), value.id);
    std::from_chars(word.data(), word.data() + word.size(), value.number);
    return value;
}

// A record is `Name: value, "value" { children }`, and a comment begins with a semicolon.
FbxRecord parseText(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n,";
    std::vector<FbxRecord> open(1);
    const auto takeUntil = [&](std::string_view stops) {
        const std::string_view taken = text.substr(0, text.find_first_of(stops));
        text.remove_prefix(taken.size());
        return taken;
    };
    const auto last = [&]() -> FbxRecord& {
        if (open.back().children.empty()) {
            throw std::runtime_error("it is damaged, or not FBX");
        }
        return open.back().children.back();
    };
    for (size_t first = 0; (first = text.find_first_not_of(blanks)) != std::string_view::npos;) {
        const char mark = text[first];
        text.remove_prefix(first + (std::string_view("\"{}:").find(mark) != std::string_view::npos ? 1 : 0));
        if (mark == ';') {
            takeUntil("\r\n");
        } else if (mark == '"') {
            last().values.push_back({takeUntil("\"")});
            text.remove_prefix(std::min<size_t>(text.size(), 1));
        } else if (mark == '{' && open.size() < maxRecordNesting) {
            open.push_back(std::move(last()));
        } else if (mark == '}' && open.size() > 1) {
            FbxRecord closed = std::move(open.back());
            open.pop_back();
            last() = std::move(closed);
        } else if (mark == '{' || mark == '}') {
            failAsCut();
        } else if (const std::string_view word = takeUntil(" \t\r\n,{}:\";");
                   !text.substr(std::min(text.find_first_not_of(" \t"), text.size())).starts_with(':')) {
            last().values.push_back(valueOf(word));
        } else if (word == "a") {
            takeUntil("}"); // An array's numbers.
        } else {
            open.back().children.push_back({word});
            text.remove_prefix(text.find(':') + 1);
        }
    }
    if (const FbxRecord& version = open[0].child("FBXHeaderExtension").child("FBXVersion"); !version.values.empty()) {
        requireRecent(version.values[0].id);
    }
    if (open.size() > 1) {
        failAsCut();
    }
    return std::move(open[0]);
}

} // namespace

const FbxValue& FbxRecord::value(size_t index) const {
    static const FbxValue none;
    return index < values.size() ? values[index] : none;
}

const FbxRecord& FbxRecord::child(std::string_view childName) const {
    static const FbxRecord none;
    const auto found = std::ranges::find(children, childName, &FbxRecord::name);
    return found != children.end() ? *found : none;
}

FbxRecord parseFbxRecords(std::string_view bytes) {
    if (!bytes.starts_with(BinaryParser::magic)) {
        return parseText(bytes);
    }
    FbxRecord root;
    BinaryParser(bytes).readChildren(root, bytes.size(), 0);
    return root;
}

} // namespace aglow::assets
