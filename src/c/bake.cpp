// The C functions of bakes and of their files.
#include "c/call.h"

using namespace aglow;
using namespace aglow::c;

void aglowBakeIndexRelease(AglowBakeIndex* index) {
    delete index;
}

AglowErrorCode aglowBakeIndexStatistics(const AglowBakeIndex* index, AglowBakeStatistics* statistics,
                                        AglowError* error) {
    return give(statistics, "statistics", error, [&] { return REQUIRED(index).statistics(); });
}

AglowErrorCode aglowBakeIndexBlockCount(const AglowBakeIndex* index, uint32_t* count, AglowError* error) {
    return give(count, "count", error, [&] { return REQUIRED(index).blockCount(); });
}

AglowErrorCode aglowBakeIndexBlockBounds(const AglowBakeIndex* index, uint32_t block, AglowOptionalBox* bounds,
                                         AglowError* error) {
    return give(bounds, "bounds", error, [&] { return REQUIRED(index).blockBounds(block); });
}

AglowErrorCode aglowBakeIndexIsOf(const AglowBakeIndex* index, const AglowScene* scene, bool* isOf, AglowError* error) {
    return give(isOf, "isOf", error, [&] { return REQUIRED(index).isOf(REQUIRED(scene)); });
}

void aglowBakedBlockRelease(AglowBakedBlock* block) {
    delete block;
}

AglowErrorCode aglowBakedBlockNumber(const AglowBakedBlock* block, uint32_t* number, AglowError* error) {
    return give(number, "number", error, [&] { return REQUIRED(block).number(); });
}

void aglowBakeRelease(AglowBake* bake) {
    delete bake;
}

AglowErrorCode aglowBakeCreate(const AglowBakeIndex* index, AglowBakedBlock* const* blocks, size_t blockCount,
                               AglowBake** bake, AglowError* error) {
    return create(bake, "bake", error, [&] {
        Bake result{REQUIRED(index), {}};
        auto& [itsIndex, itsBlocks] = result; // This does not compile if Bake grows.
        for (const AglowBakedBlock* block : spanOf(blocks, blockCount, {"blocks"})) {
            itsBlocks.push_back(argument(block, {"one of the blocks"}));
        }
        return result;
    });
}

AglowErrorCode aglowBakeIndex(const AglowBake* bake, AglowBakeIndex** index, AglowError* error) {
    return create(index, "index", error, [&] { return REQUIRED(bake).index; });
}

AglowErrorCode aglowBakeBlockCount(const AglowBake* bake, uint32_t* count, AglowError* error) {
    return give(count, "count", error, [&] { return static_cast<uint32_t>(REQUIRED(bake).blocks.size()); });
}

AglowErrorCode aglowBakeBlock(const AglowBake* bake, uint32_t number, AglowBakedBlock** block, AglowError* error) {
    return create(block, "block", error, [&] {
        const std::vector<BakedBlock>& blocks = REQUIRED(bake).blocks;
        if (number >= blocks.size()) {
            refuse({"number"},
                   "is " + std::to_string(number) + ", but the count of blocks is " + std::to_string(blocks.size()));
        }
        return blocks[number];
    });
}

void aglowBakerRelease(AglowBaker* baker) {
    delete baker;
}

AglowErrorCode aglowBakerCreate(AglowScene* scene, const AglowBakeOptions* options, AglowBaker** baker,
                                AglowError* error) {
    return create(baker, "baker", error, [&] { return Baker::create(REQUIRED(scene), CONVERTED(options)); });
}

AglowErrorCode aglowBakerRecord(AglowBaker* baker, VkCommandBuffer commands, AglowBakeProgress* progress,
                                AglowError* error) {
    return give(progress, "progress", error, [&] { return REQUIRED(baker).record(commands); });
}

AglowErrorCode aglowBakerResult(const AglowBaker* baker, AglowBake** bake, AglowError* error) {
    return create(bake, "bake", error, [&] { return REQUIRED(baker).result(); });
}

void aglowBakeFileRelease(AglowBakeFile* file) {
    delete file;
}

#ifdef AGLOW_C_HAS_BAKEFILE

AglowErrorCode aglowEncodeBake(const AglowBake* bake, AglowBytes** bytes, AglowError* error) {
    return create(bytes, "bytes", error, [&] { return encodeBake(REQUIRED(bake)); });
}

AglowErrorCode aglowBakeFileOpen(const char* path, AglowBakeFile** file, AglowError* error) {
    return create(file, "file", error, [&] {
        const std::string_view utf8 = &required(path, {"path"});
        return BakeFile::open(std::u8string(utf8.begin(), utf8.end()));
    });
}

AglowErrorCode aglowBakeFileFromMemory(const void* bytes, size_t size, AglowBakeFile** file, AglowError* error) {
    return create(file, "file", error, [&] { return BakeFile::fromMemory(bytesOf(bytes, size, {"bytes"})); });
}

AglowErrorCode aglowBakeFileIndex(const AglowBakeFile* file, AglowBakeIndex** index, AglowError* error) {
    return create(index, "index", error, [&] { return REQUIRED(file).index(); });
}

AglowErrorCode aglowBakeFileBlock(const AglowBakeFile* file, uint32_t number, AglowBakedBlock** block,
                                  AglowError* error) {
    return create(block, "block", error, [&] { return REQUIRED(file).block(number); });
}

AglowErrorCode aglowBakeFileAll(const AglowBakeFile* file, AglowBake** bake, AglowError* error) {
    return create(bake, "bake", error, [&] { return REQUIRED(file).all(); });
}

#else

namespace {

template <typename Object>
AglowErrorCode withoutBakeFiles(Object** output, AglowError* error) {
    if (output != nullptr) {
        *output = nullptr;
    }
    return call(error, [] {
        throw Failure(ErrorCode::Unsupported, "this library has no bake files: build it with AGLOW_BUILD_BAKEFILE=ON");
    });
}

} // namespace

AglowErrorCode aglowEncodeBake(const AglowBake* /*bake*/, AglowBytes** bytes, AglowError* error) {
    return withoutBakeFiles(bytes, error);
}

AglowErrorCode aglowBakeFileOpen(const char* /*path*/, AglowBakeFile** file, AglowError* error) {
    return withoutBakeFiles(file, error);
}

AglowErrorCode aglowBakeFileFromMemory(const void* /*bytes*/, size_t /*size*/, AglowBakeFile** file,
                                       AglowError* error) {
    return withoutBakeFiles(file, error);
}

AglowErrorCode aglowBakeFileIndex(const AglowBakeFile* /*file*/, AglowBakeIndex** index, AglowError* error) {
    return withoutBakeFiles(index, error);
}

AglowErrorCode aglowBakeFileBlock(const AglowBakeFile* /*file*/, uint32_t /*number*/, AglowBakedBlock** block,
                                  AglowError* error) {
    return withoutBakeFiles(block, error);
}

AglowErrorCode aglowBakeFileAll(const AglowBakeFile* /*file*/, AglowBake** bake, AglowError* error) {
    return withoutBakeFiles(bake, error);
}

#endif
