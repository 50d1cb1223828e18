// libcsv, a line at a time.
#pragma once

#include <csv.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace aglow::app {

using CsvRow = std::vector<std::string>;

class CsvReader {
public:
    explicit CsvReader(char separator) {
        csv_init(&parser_, CSV_REPALL_NL);
        csv_set_delim(&parser_, separator);
        csv_set_term_func(&parser_, [](unsigned char c) { return c == '\n' ? 1 : 0; });
        csv_set_space_func(&parser_, [](unsigned char c) { return c == ' ' || c == '\t' || c == '\r' ? 1 : 0; });
    }
    CsvReader(const CsvReader&) = delete;
    CsvReader& operator=(const CsvReader&) = delete;
    ~CsvReader() { csv_free(&parser_); }

    /// The row that ends on this line. Nothing if a quoted cell goes on in the next.
    std::optional<CsvRow> readLine(std::string_view line) {
        for (const std::string_view text : {line, std::string_view("\n")}) {
            csv_parse(&parser_, text.data(), text.size(), takeCell, takeRow, this);
        }
        return std::exchange(finished_, std::nullopt);
    }

private:
    static void takeCell(void* text, size_t size, void* reader) {
        static_cast<CsvReader*>(reader)->cells_.emplace_back(static_cast<const char*>(text), size);
    }

    static void takeRow(int /*ending*/, void* reader) {
        auto& self = *static_cast<CsvReader*>(reader);
        self.finished_ = std::exchange(self.cells_, {});
    }

    csv_parser parser_{};
    CsvRow cells_;
    std::optional<CsvRow> finished_;
};

} // namespace aglow::app
