#include "bakefile/sections.h"

#include "base/workers.h"

#include <zstd.h>

namespace aglow::bakefile {
namespace {

constexpr int compressionLevel = 6;
constexpr size_t bytesPerThread = 1U << 20U;

// These limit a section's unpacked size, so that a small file cannot make the reader allocate much memory. Real
// sections compress by a factor of less than 20.
constexpr uint64_t maxCompressionRatio = 1024;
constexpr uint64_t minAllowedBytes = 4U << 20U;

} // namespace

std::vector<std::byte> frameOf(std::span<const std::byte> plain) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) {
        throw std::bad_alloc();
    }
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compressionLevel);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    // The output is the same for any number of workers.
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_nbWorkers,
                           static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U)));
    std::vector<std::byte> frame(ZSTD_compressBound(plain.size()));
    const size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), plain.data(), plain.size());
    if (ZSTD_isError(size) != 0) {
        throw Failure(ErrorCode::Internal, std::string("could not compress the bake: ") + ZSTD_getErrorName(size));
    }
    frame.resize(size);
    return frame;
}

std::vector<std::byte> SectionWriter::frame() const {
    return frameOf(plain_);
}

void SectionWriter::putBytes(std::span<const std::byte> records, size_t recordBytes) {
    const size_t first = plain_.size();
    const size_t count = records.size() / recordBytes;
    plain_.resize(first + records.size());
    const auto putPlane = [&](size_t byte) {
        const std::span<std::byte> plane = std::span(plain_).subspan(first + byte * count, count);
        for (size_t i = 0; i < count; ++i) {
            plane[i] = records[i * recordBytes + byte];
        }
    };
    Workers{.maxThreads = 1 + records.size() / bytesPerThread}.forEach(recordBytes, putPlane);
}

SectionReader::SectionReader(std::span<const std::byte> frame) {
    // Zstandard reports errors as huge sizes, which the limit rejects too.
    const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    requireIntact(size <= minAllowedBytes + maxCompressionRatio * frame.size(), "a section's header is wrong");
    plain_.resize(size);
    requireIntact(ZSTD_decompress(plain_.data(), size, frame.data(), frame.size()) == size,
                  "a section does not match its checksum");
}

void SectionReader::takeBytes(std::span<std::byte> records, size_t recordBytes) {
    for (size_t byte = 0; byte < recordBytes; ++byte) {
        for (size_t i = byte; i < records.size(); i += recordBytes) {
            records[i] = plain_[taken_++];
        }
    }
}

} // namespace aglow::bakefile
