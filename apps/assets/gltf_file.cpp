#include "assets/gltf_file.h"

#include "assets/files.h"
#include "assets/gltf_meshopt.h"
#include "assets/size_limits.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cstring>

namespace aglow::assets {
namespace {

using nlohmann::json;

constexpr int maxJsonNesting = 128; // The parser recurses.
constexpr const char* indicesAttribute = "indices";

[[noreturn]] void failAsVersion(std::string_view version) {
    throw std::runtime_error(fmt::format("it is glTF {:.20}, and Aglow reads 2.0: export it again as that", version));
}

struct Chunks {
    std::string text;
    std::optional<std::vector<unsigned char>> binary; ///< Of a .glb. It is read to where it stays, as it may be large.
};

Chunks chunksOf(const std::filesystem::path& path) {
    const uint64_t size = std::filesystem::file_size(path);
    if (!std::ranges::equal(readPart(path, 0, std::min<uint64_t>(size, 4)), std::string_view("glTF"))) {
        return {readText(path)};
    }
    const auto wordAt = [&](uint64_t offset) {
        uint32_t word = 0;
        std::memcpy(&word, readPart(path, offset, sizeof(word)).data(), sizeof(word));
        return word;
    };
    if (wordAt(4) == 1) {
        failAsVersion("1.0");
    }
    // A header of 12 bytes, then each chunk after its length and its type.
    const std::vector<unsigned char> text = readPart(path, 20, wordAt(12));
    const uint64_t second = 20 + text.size();
    return {{text.begin(), text.end()},
            second + 8 <= size ? readPart(path, second + 8, wordAt(second)) : std::vector<unsigned char>()};
}

json documentOf(std::string_view text) {
    int depth = 0;
    bool inString = false;
    for (size_t i = 0; i < text.size() && depth <= maxJsonNesting; i += text[i] == '\\' ? 2 : 1) {
        inString = inString != (text[i] == '"');
        depth += !inString && (text[i] == '[' || text[i] == '{') ? 1 : 0;
        depth -= !inString && (text[i] == ']' || text[i] == '}') ? 1 : 0;
    }
    if (depth > maxJsonNesting) {
        throw std::runtime_error("its JSON nests too deeply");
    }
    return json::parse(text);
}

void requireVersion2(const json& document) {
    const json& version = document.at("asset").at("version");
    if (const std::string text = version.is_string() ? version.get<std::string>() : version.dump();
        !text.starts_with('2')) {
        failAsVersion(text);
    }
}

// A file may require these, and still shows its shapes and base colours without them.
bool isDispensable(std::string_view extension) {
    const auto isPrefix = [&](std::string_view prefix) { return extension.starts_with(prefix); };
    return std::ranges::any_of(std::array{"KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_",
                                          "KHR_animation_pointer", "KHR_xmp"},
                               isPrefix);
}

void checkExtensions(const json& document, Model& model) {
    const std::set<std::string> understood{"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                                           "EXT_texture_webp",        "KHR_draco_mesh_compression",
                                           "KHR_lights_punctual",     "KHR_materials_emissive_strength",
                                           "KHR_materials_ior",       "KHR_materials_pbrSpecularGlossiness",
                                           "KHR_materials_specular",  "KHR_materials_transmission",
                                           "KHR_materials_unlit",     "KHR_mesh_quantization",
                                           "KHR_meshopt_compression", "KHR_node_visibility",
                                           "KHR_texture_transform"};
    std::set<std::string> used = document.value("extensionsUsed", std::set<std::string>());
    for (const std::string& extension : document.value("extensionsRequired", std::set<std::string>())) {
        if (!understood.contains(extension) && !isDispensable(extension)) {
            throw std::runtime_error(fmt::format("it requires {}, which Aglow does not read", extension));
        }
        used.insert(extension);
    }
    std::vector<std::string> ignored;
    std::ranges::set_difference(used, understood, std::back_inserter(ignored));
    if (!ignored.empty()) {
        model.warnings.push_back(fmt::format("Aglow ignores {}", fmt::join(ignored, ", ")));
    }
}

// Checks the limits against the counts that the file declares, before any buffer is read.
void requireWithinLimits(const tinygltf::Model& gltf) {
    const auto countOf = [&](int accessor) {
        return std::min<uint64_t>(itemOf(gltf.accessors, accessor, "accessor").count, uint64_t{1} << 40U);
    };
    uint64_t triangles = 0;
    uint64_t vertices = 0;
    for (const tinygltf::Mesh& mesh : gltf.meshes) {
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            if (primitive.attributes.contains("POSITION") && primitive.mode >= TINYGLTF_MODE_TRIANGLES) {
                const int positions = primitive.attributes.at("POSITION");
                const int corners = primitive.indices >= 0 ? primitive.indices : positions;
                triangles += countOf(corners) / (primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1);
                vertices = std::max(vertices, countOf(positions));
            }
        }
    }
    triangleLimit.require(triangles);
    vertexLimit.require(vertices);
}

// Takes a member out of an object. One that it lacks is an empty list.
json taken(json& document, const char* key) {
    json list = document.contains(key) ? std::move(document[key]) : json::array();
    document.erase(key);
    return list;
}

bool namesFile(const std::string& uri) {
    return !uri.empty() && !uri.starts_with("data:");
}

// Some exporters do not percent-encode their URIs.
std::string fileNameOf(const std::string& uri, const References& references) {
    std::error_code ignored;
    return std::filesystem::exists(references.folder() / uri, ignored) ? uri : unescapedUri(uri);
}

std::string bytesOfDataUri(const std::string& uri) {
    return fromBase64(uri.substr(uri.find(',') + 1));
}

// `binary` is a .glb's chunk, for its first buffer. Any other with no URI only holds the place of decompressed data.
std::vector<unsigned char> bufferOf(const json& source, std::optional<std::vector<unsigned char>> binary,
                                    References& references) {
    const std::string uri = source.value("uri", "");
    const json meshopt = meshoptExtensionOf(source);
    if ((uri.empty() && !binary) || (meshopt.is_object() && meshopt.value("fallback", false))) {
        return {};
    }
    if (namesFile(uri)) {
        binary = references.readBuffer(fileNameOf(uri, references));
    } else if (!uri.empty()) {
        const std::string bytes = bytesOfDataUri(uri);
        binary.emplace(bytes.begin(), bytes.end());
    }
    if (const size_t length = countIn(source, "byteLength"); binary->size() < length) {
        throw std::runtime_error(fmt::format("{} is cut short: it has {} bytes of {}",
                                             namesFile(uri) ? uri : "a buffer", binary->size(), length));
    }
    return *std::move(binary);
}

// An integer may be written as 1.0, which the parser would pass over in silence.
void makeWholeNumbersIntegers(json& value) { // NOLINT(misc-no-recursion): the nesting is bounded
    if (value.is_structured()) {
        for (json& child : value) {
            makeWholeNumbersIntegers(child);
        }
    } else if (value.is_number_float()) {
        if (const double number = value; number == std::trunc(number) && std::abs(number) < 0x1p31) {
            value = static_cast<int32_t>(number);
        }
    }
}

// tinygltf refuses an index accessor without a buffer view, although sparse and Draco accessors need none. So such
// indices are passed through it as if they were an attribute.
void disguiseIndices(json& document) {
    for (json& mesh : document["meshes"]) {
        for (json& primitive : mesh["primitives"]) {
            if (primitive.contains("indices")) {
                primitive["attributes"][indicesAttribute] = taken(primitive, "indices");
            }
        }
    }
}

void restoreIndices(tinygltf::Model& gltf) {
    for (tinygltf::Mesh& mesh : gltf.meshes) {
        for (tinygltf::Primitive& primitive : mesh.primitives) {
            if (const auto entry = primitive.attributes.extract(indicesAttribute)) {
                primitive.indices = entry.mapped();
            }
        }
    }
}

// Buffers and images are kept from the parser, which would read them all, and knows no compression.
tinygltf::Model parse(Chunks chunks, References& references, Model& model) {
    json document = documentOf(std::exchange(chunks.text, {}));
    requireVersion2(document);
    checkExtensions(document, model);
    makeWholeNumbersIntegers(document);
    const json buffers = taken(document, "buffers");
    const json images = taken(document, "images");
    disguiseIndices(document);

    const std::string text = document.dump();
    tinygltf::Model gltf;
    std::string error;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&gltf, &error, nullptr, text.data(),
                                                  static_cast<unsigned>(text.size()), "")) {
        throw std::runtime_error("it is damaged: " + error.substr(0, error.find('\n')));
    }
    restoreIndices(gltf);
    requireWithinLimits(gltf);
    for (const json& buffer : buffers) {
        std::vector<unsigned char> bytes = bufferOf(buffer, std::exchange(chunks.binary, {}), references);
        gltf.buffers.emplace_back().data = std::move(bytes);
    }
    for (const json& source : images) {
        tinygltf::Image& image = gltf.images.emplace_back();
        image.name = source.value("name", "");
        image.uri = source.value("uri", "");
        image.bufferView = source.contains("bufferView") ? countIn(source, "bufferView") : -1;
        if (namesFile(image.uri)) {
            references.find(fileNameOf(image.uri, references), references.folder());
        }
    }
    decompressViews(document["bufferViews"], gltf);
    return gltf;
}

} // namespace

tinygltf::Model parseGltf(const std::filesystem::path& path, References& references, Model& model) {
    try {
        return parse(chunksOf(path), references, model);
    } catch (const json::exception& error) {
        const std::string cause = error.what();
        throw std::runtime_error("it is cut short, damaged or not glTF:" + cause.substr(cause.find(']') + 1, 160));
    }
}

ImageSource imageOf(const std::shared_ptr<const tinygltf::Model>& gltf, int index, References& references) {
    const tinygltf::Image& image = itemOf(gltf->images, index, "image");
    if (namesFile(image.uri)) {
        const std::string file = fileNameOf(image.uri, references);
        return references.image(file, references.folder());
    }
    const std::string_view inView = image.bufferView >= 0 ? bytesOfView(*gltf, image.bufferView) : "";
    return {fmt::format("image {} \"{}\"", index, image.name), [gltf, index, inView] {
                const std::string& uri = gltf->images[index].uri;
                return uri.empty() ? std::string(inView) : bytesOfDataUri(uri);
            }};
}

int countIn(const json& object, const char* key) {
    const json value = object.value(key, json(0));
    if (!value.is_number_integer() || value < 0 || value > std::numeric_limits<int>::max()) {
        throw std::runtime_error(fmt::format("it is damaged: a {} is {:.40}", key, value.dump()));
    }
    return value;
}

std::string_view bytesOfView(const tinygltf::Model& gltf, int bufferView) {
    const tinygltf::BufferView& view = itemOf(gltf.bufferViews, bufferView, "buffer view");
    const std::vector<unsigned char>& buffer = itemOf(gltf.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
        throw std::runtime_error(fmt::format("buffer view {} reaches past its buffer", bufferView));
    }
    return {reinterpret_cast<const char*>(buffer.data()) + view.byteOffset, view.byteLength};
}

const tinygltf::Value& extensionMember(const tinygltf::ExtensionMap& extensions, std::string_view extension,
                                       std::string_view member) {
    static const tinygltf::Value none;
    const auto found = extensions.find(std::string(extension));
    const std::string key(member);
    return found != extensions.end() && found->second.Has(key) ? found->second.Get(key) : none;
}

} // namespace aglow::assets
