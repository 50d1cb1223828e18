// libFuzzer's target for the glTF loader, and for what trusts the model that it gives. `./run fuzz gltf` runs it.
#include "assets/daylight.h"
#include "assets/files.h"
#include "assets/framing.h"

#include <nlohmann/json.hpp>

#include <random>

namespace {

using nlohmann::json;
namespace assets = aglow::assets;

// The input file gets a folder of its own, so that the file names in it resolve to nothing.
struct InputFile {
    InputFile() { std::filesystem::create_directory(path.parent_path()); }
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile() {
        std::error_code ignored;
        std::filesystem::remove_all(path.parent_path(), ignored);
    }

    std::filesystem::path path = std::filesystem::temp_directory_path() /
                                 ("aglow-fuzz-" + std::to_string(std::random_device()())) / "scene.gltf";
};

json& anyValueIn(json& document, std::minstd_rand& random) {
    json* value = &document;
    do {
        value = &*std::next(value->begin(), static_cast<ptrdiff_t>(random() % value->size()));
    } while (value->is_structured() && !value->empty() && random() % 8 != 0);
    return *value;
}

// Changes one value: the bytes of a data URI, or anything into an awkward number or into another of the document's.
void mutate(json& document, std::minstd_rand& random) {
    static const json numbers{-1,   0,    1,    2,    3,     4,       5,   6,     9,    255,
                              5120, 5121, 5125, 5126, 65536, 1 << 30, 0.5, 1e-30, 1e30, 1e300};
    json& value = anyValueIn(document, random);
    if (value.is_string() && value.get_ref<std::string&>().starts_with("data:")) {
        const std::string uri = value;
        std::string bytes = assets::fromBase64(uri.substr(uri.find(',') + 1));
        for (int i = 0; i < 2 && !bytes.empty(); ++i) {
            bytes[random() % bytes.size()] = static_cast<char>(random() % 2 == 0 ? 0xFF : random());
        }
        value = "data:," + assets::base64(bytes);
    } else if (value.is_object() && !value.empty() && random() % 2 == 0) {
        value.erase(std::next(value.begin(), static_cast<ptrdiff_t>(random() % value.size())));
    } else {
        value = json(random() % 4 != 0 ? numbers[random() % numbers.size()] : anyValueIn(document, random));
    }
}

// The same document as a .glb, whose binary chunk is its first buffer.
std::string glbOf(json document) {
    const json::json_pointer pointer("/buffers/0/uri");
    std::string binary;
    if (document.contains(pointer) && document[pointer].is_string()) {
        const std::string uri = std::exchange(document[pointer], "");
        binary = assets::fromBase64(uri.substr(uri.find(',') + 1));
    }
    const auto word = [](size_t value) {
        const auto narrow = static_cast<uint32_t>(value);
        return std::string(reinterpret_cast<const char*>(&narrow), sizeof(narrow));
    };
    const std::string text = document.dump();
    const std::string chunks = word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const InputFile file;
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    assets::writeFile(file.path, bytes);
    try {
        assets::Model model = assets::loadModel(file.path.string());
        assets::pose(model, 0.5);
        if (size % 64 == 0) { // These take a hundred times as long as the rest.
            assets::ownLightsLightView(model, assets::defaultViewpoint(model), 1);
            model.cameras.clear();
            assets::defaultViewpoint(model);
        }
    } catch (const std::runtime_error&) { // Rejecting the file is correct behaviour.
    }
    return 0;
}

// Almost any byte-level mutation breaks the JSON, so most mutations change the parsed values instead.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
    std::minstd_rand random(seed);
    json document = json::parse(data, data + size, nullptr, false);
    if (!document.is_object() || document.empty() || random() % 16 == 0) {
        return LLVMFuzzerMutate(data, size, maxSize);
    }
    mutate(document, random);
    const std::string file = random() % 64 == 0 ? glbOf(document) : document.dump();
    const size_t kept = std::min(file.size(), maxSize);
    std::copy_n(file.begin(), kept, data);
    return kept;
}
// NOLINTEND(readability-identifier-naming)
