#include <aglow/bakefile.h>

#include "bakefile/version2.h"
#include "base/access.h"

#include <cstring>
#include <fstream>
#include <functional>
#include <mutex>

namespace aglow {
namespace bakefile {
namespace {

Decoder decoderFor(uint32_t version) {
    // In the order of the versions, from 1.
    constexpr std::array decoders{Decoder{version1::decodeIndex, version1::decodeBlock},
                                  Decoder{version2::decodeIndex, version2::decodeBlock}};
    static_assert(decoders.size() == currentVersion);

    requireIntact(version != 0, "its version is 0");
    if (version > currentVersion) {
        throw Failure(ErrorCode::Unsupported, "the bake is of version " + std::to_string(version) +
                                                  ", newer than this Aglow's " + std::to_string(currentVersion) +
                                                  ": update Aglow, or bake again");
    }
    return decoders.at(version - 1);
}

} // namespace

/// The implementation of BakeFile. It reads the index at once, and each block when it is asked for.
class Reader {
public:
    /// Fills `bytes` from an offset in the file. Only one thread calls it at a time.
    using Fetch = std::function<void(uint64_t offset, std::span<std::byte> bytes)>;

    Reader(Fetch fetch, uint64_t size) : fetch_(std::move(fetch)), size_(size) {
        const Header header = readHeader();
        decoder_ = decoderFor(header.version);
        DecodedIndex decoded = decoder_.decodeIndex(read(sizeof(Header), header.indexBytes));
        requireIntact(decoded.index);
        decoded.index.assignNumbers();
        index = std::make_shared<const prt::Index>(std::move(decoded.index));

        offsets_ = {sizeof(Header) + header.indexBytes};
        for (const uint64_t bytes : decoded.blockBytes) {
            requireInFile(offsets_.back(), bytes);
            offsets_.push_back(offsets_.back() + bytes);
        }
        requireIntact(offsets_.back() == size_, "there are bytes after its last block");
    }

    std::shared_ptr<const prt::Block> block(uint32_t number) {
        require(number < index->blocks.size(), "the bake has no block of this number");
        prt::Block decoded =
            decoder_.decodeBlock(read(offsets_[number], offsets_[number + 1] - offsets_[number]), index, number);
        requireIntact(decoded);
        return std::make_shared<const prt::Block>(std::move(decoded));
    }

    std::shared_ptr<const prt::Index> index;

private:
    void requireInFile(uint64_t offset, uint64_t count) const {
        if (count > size_ - offset) {
            throw Failure(ErrorCode::BadFile, "the bake is cut short, at " + std::to_string(size_) + " bytes");
        }
    }

    std::vector<std::byte> read(uint64_t offset, uint64_t count) {
        requireInFile(offset, count);
        std::vector<std::byte> bytes(count);
        const std::scoped_lock lock(fetching_);
        fetch_(offset, bytes);
        return bytes;
    }

    Header readHeader() {
        const std::vector<std::byte> start = read(0, std::min<uint64_t>(size_, magic.size()));
        if (!std::ranges::equal(start, std::as_bytes(std::span(magic)).first(start.size()))) {
            throw Failure(ErrorCode::BadFile, "it is not an Aglow bake");
        }
        std::array<std::byte, sizeof(Header)> bytes{};
        std::ranges::copy(read(0, bytes.size()), bytes.begin());
        return std::bit_cast<Header>(bytes);
    }

    Decoder decoder_;
    Fetch fetch_;
    std::mutex fetching_;
    uint64_t size_;
    std::vector<uint64_t> offsets_; ///< Of each block's section, followed by the file's size.
};

namespace {

// Windows words its own errors in the user's code page. The portable ones are worded in ASCII.
std::string causeOf(const std::error_code& error) {
    if (!error) {
        return "no permission";
    }
    const std::error_condition portable = error.default_error_condition();
    return portable.category() == std::generic_category() ? portable.message()
                                                          : "system error " + std::to_string(error.value());
}

} // namespace
} // namespace bakefile

Result<BakeFile> BakeFile::open(const std::filesystem::path& path) {
    return guarded([&] {
        std::error_code error;
        const uint64_t size = std::filesystem::file_size(path, error); // Fails for all but regular files.
        const auto file = std::make_shared<std::ifstream>();
        if (!error) {
            file->open(path, std::ios::binary);
        }
        if (!file->is_open()) {
            throw Failure(ErrorCode::BadFile, "cannot open the bake: " + bakefile::causeOf(error));
        }
        const auto fetch = [file](uint64_t offset, std::span<std::byte> bytes) {
            file->clear();
            file->seekg(static_cast<std::streamoff>(offset));
            if (!file->read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()))) {
                throw Failure(ErrorCode::BadFile, "the bake cannot be read, or was cut short while it was open");
            }
        };
        return BakeFile(std::make_shared<bakefile::Reader>(fetch, size));
    });
}

Result<BakeFile> BakeFile::fromMemory(std::span<const std::byte> bytes) {
    return guarded([&] {
        const auto fetch = [bytes](uint64_t offset, std::span<std::byte> part) {
            std::ranges::copy(bytes.subspan(offset, part.size()), part.begin());
        };
        return BakeFile(std::make_shared<bakefile::Reader>(fetch, bytes.size()));
    });
}

BakeIndex BakeFile::index() const {
    return detail::Access::wrap<BakeIndex>(impl_->index);
}

Result<BakedBlock> BakeFile::block(uint32_t number) const {
    return guarded([&] { return detail::Access::wrap<BakedBlock>(impl_->block(number)); });
}

Result<Bake> BakeFile::all() const {
    return guarded([&] {
        Bake bake{index(), {}};
        while (bake.blocks.size() < bake.index.blockCount()) {
            bake.blocks.push_back(detail::Access::wrap<BakedBlock>(impl_->block(prt::countOf(bake.blocks))));
        }
        return bake;
    });
}

} // namespace aglow
