// A section is one checksummed Zstandard frame that holds arrays of records. Each array is stored in byte planes: all
// its records' first bytes, then all their second bytes, and so on, which compresses far better.
#pragma once

#include "bakefile/format.h"

namespace aglow::bakefile {

template <typename T, typename Convert>
auto converted(const std::vector<T>& records, const Convert& convert) {
    std::vector<std::invoke_result_t<Convert, const T&>> results(records.size());
    std::ranges::transform(records, results.begin(), convert);
    return results;
}

class SectionWriter {
public:
    template <typename T>
    void put(const std::vector<T>& records) {
        putBytes(std::as_bytes(std::span(records)), sizeof(T));
    }

    /// Puts what `convert` makes of each record.
    template <typename T, typename Convert>
    void put(const std::vector<T>& records, const Convert& convert) {
        put(converted(records, convert));
    }

    /// Compresses all that has been put.
    std::vector<std::byte> frame() const;

private:
    void putBytes(std::span<const std::byte> records, size_t recordBytes);

    std::vector<std::byte> plain_;
};

class SectionReader {
public:
    explicit SectionReader(std::span<const std::byte> frame);

    /// Reads the next array. The count is checked against the section's size before anything is allocated.
    template <typename T>
    std::vector<T> take(size_t count) {
        requireIntact(count <= (plain_.size() - taken_) / sizeof(T), "a section is shorter than its counts say");
        std::vector<T> records(count);
        takeBytes(std::as_writable_bytes(std::span(records)), sizeof(T));
        return records;
    }

    /// Returns what `convert` makes of each record.
    template <typename T, typename Convert>
    auto take(size_t count, const Convert& convert) {
        return converted(take<T>(count), convert);
    }

    /// Checks that nothing is left over.
    void finish() const { requireIntact(taken_ == plain_.size(), "a section is longer than its counts say"); }

private:
    void takeBytes(std::span<std::byte> records, size_t recordBytes);

    std::vector<std::byte> plain_;
    size_t taken_ = 0;
};

/// Compresses bytes into a frame, without reordering them.
std::vector<std::byte> frameOf(std::span<const std::byte> plain);

} // namespace aglow::bakefile
