#include "assets/gltf_file.h"

#include "assets/files.h"

#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include <cstring>

namespace aglow::assets {
namespace {

using nlohmann::json;

constexpr const char* meshopt = "EXT_meshopt_compression";
constexpr int deepestNesting = 128; // The parser recurses.

struct Chunks {
    std::string_view text, binary;
};

Chunks chunksOf(std::string_view bytes) {
    if (!bytes.starts_with("glTF")) {
        return {bytes, {}};
    }
    const auto take = [&](size_t count) {
        if (count > bytes.size()) {
            throw std::runtime_error("it is cut short: export or copy it again");
        }
        return std::exchange(bytes, bytes.substr(count)).substr(0, count);
    };
    const auto takeChunk = [&] {
        uint32_t length = 0;
        std::memcpy(&length, take(8).data(), sizeof(length));
        return take(length);
    };
    take(12);
    const std::string_view text = takeChunk();
    return {text, bytes.size() >= 8 ? takeChunk() : ""};
}

json documentOf(std::string_view text) {
    int depth = 0;
    bool inString = false;
    for (size_t i = 0; i < text.size() && depth <= deepestNesting; i += text[i] == '\\' ? 2 : 1) {
        inString = inString != (text[i] == '"');
        depth += !inString && (text[i] == '[' || text[i] == '{') ? 1 : 0;
        depth -= !inString && (text[i] == ']' || text[i] == '}') ? 1 : 0;
    }
    if (depth > deepestNesting) {
        throw std::runtime_error("its JSON nests too deeply");
    }
    return json::parse(text);
}

void checkExtensions(const json& document, Model& model) {
    const std::set<std::string> understood{meshopt,
                                           "EXT_mesh_gpu_instancing",
                                           "EXT_texture_webp",
                                           "KHR_draco_mesh_compression",
                                           "KHR_lights_punctual",
                                           "KHR_materials_emissive_strength",
                                           "KHR_materials_pbrSpecularGlossiness",
                                           "KHR_materials_transmission",
                                           "KHR_mesh_quantization",
                                           "KHR_texture_transform"};
    for (const std::string& extension : document.value("extensionsRequired", std::set<std::string>())) {
        if (!understood.contains(extension)) {
            throw std::runtime_error(fmt::format("it requires {}, which Aglow does not read", extension));
        }
    }
    for (const std::string& extension : document.value("extensionsUsed", std::set<std::string>())) {
        if (!understood.contains(extension)) {
            model.warnings.push_back(fmt::format("the extension {} is ignored", extension));
        }
    }
}

// Takes a list out of the document.
json taken(json& document, const char* key) {
    json list = document.contains(key) ? std::move(document[key]) : json::array();
    document.erase(key);
    return list;
}

tinygltf::Buffer bufferOf(const json& source, std::string_view binary, Model& model) {
    tinygltf::Buffer buffer;
    if (source.value(json::json_pointer("/extensions") / meshopt / "fallback", false)) {
        return buffer;
    }
    const std::string uri = source.value("uri", "");
    const std::string own = uri.empty() ? "" : bytesOfUri(uri, model);
    const std::string_view bytes = uri.empty() ? binary : own;
    if (const size_t length = source.at("byteLength"); bytes.size() < length) {
        throw std::runtime_error(fmt::format("{} is cut short: it has {} bytes of {}",
                                             uri.empty() || uri.starts_with("data:") ? "a buffer" : uri, bytes.size(),
                                             length));
    }
    buffer.data.assign(bytes.begin(), bytes.end());
    return buffer;
}

// The decoders assert what this checks.
std::vector<unsigned char> decompressed(const json& packing, std::string_view bytes) {
    const size_t count = packing.at("count");
    const size_t stride = packing.at("byteStride");
    const std::string mode = packing.at("mode");
    const std::string filter = packing.value("filter", "NONE");
    const bool fits = mode == "ATTRIBUTES" ? stride % 4 == 0 && stride != 0 && stride <= 256
                                           : (stride == 2 || stride == 4) && (mode != "TRIANGLES" || count % 3 == 0);
    const bool filters =
        filter == "NONE" ||
        (mode == "ATTRIBUTES" && (filter == "EXPONENTIAL" || stride == 8 || (filter == "OCTAHEDRAL" && stride == 4)));
    constexpr size_t mostExpansion = 1024;
    if (!fits || !filters || count > mostExpansion * bytes.size() / stride) {
        throw std::runtime_error("a meshopt buffer's sizes do not fit");
    }
    std::vector<unsigned char> data(count * stride);
    const auto* packed = reinterpret_cast<const unsigned char*>(bytes.data());
    auto* decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") {
        decode = meshopt_decodeIndexBuffer;
    } else if (mode != "ATTRIBUTES") {
        decode = meshopt_decodeIndexSequence;
    }
    if (decode(data.data(), count, stride, packed, bytes.size()) != 0) {
        throw std::runtime_error("a meshopt buffer is damaged");
    }
    if (filter == "OCTAHEDRAL") {
        meshopt_decodeFilterOct(data.data(), count, stride);
    } else if (filter == "QUATERNION") {
        meshopt_decodeFilterQuat(data.data(), count, stride);
    } else if (filter == "EXPONENTIAL") {
        meshopt_decodeFilterExp(data.data(), count, stride);
    }
    return data;
}

// Gives each compressed view a plain buffer of its own.
void decompressViews(const json& views, tinygltf::Model& gltf) {
    for (int index = 0; index < std::ssize(gltf.bufferViews); ++index) {
        if (const json packing = views[index].value(json::json_pointer("/extensions") / meshopt, json());
            !packing.is_null()) {
            tinygltf::BufferView& view = gltf.bufferViews[index];
            view.buffer = packing.at("buffer");
            view.byteOffset = packing.value("byteOffset", size_t{0});
            view.byteLength = packing.at("byteLength");
            std::vector<unsigned char> data = decompressed(packing, bytesOfView(gltf, index));
            view.buffer = static_cast<int>(gltf.buffers.size());
            view.byteOffset = 0;
            view.byteLength = data.size();
            gltf.buffers.emplace_back().data = std::move(data);
        }
    }
}

// The parser refuses indices that have no view, as Draco's have not.
void dropDracoIndices(json& document) {
    for (json& mesh : document["meshes"]) {
        for (json& primitive : mesh["primitives"]) {
            if (primitive.contains(json::json_pointer("/extensions/KHR_draco_mesh_compression"))) {
                primitive.erase("indices");
            }
        }
    }
}

// Buffers and images are kept from the parser, which would read them all, and knows no compression.
tinygltf::Model parse(const Chunks& chunks, Model& model) {
    json document = documentOf(chunks.text);
    if (!document.at("asset").at("version").get<std::string>().starts_with('2')) {
        throw std::runtime_error("it is not glTF 2.0");
    }
    checkExtensions(document, model);
    const json buffers = taken(document, "buffers");
    const json images = taken(document, "images");
    dropDracoIndices(document);

    const std::string text = document.dump();
    tinygltf::Model gltf;
    std::string error;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&gltf, &error, nullptr, text.data(),
                                                  static_cast<unsigned>(text.size()), "")) {
        throw std::runtime_error("it is damaged: " + error.substr(0, error.find('\n')));
    }
    for (const json& buffer : buffers) {
        gltf.buffers.push_back(bufferOf(buffer, gltf.buffers.empty() ? chunks.binary : "", model));
    }
    for (const json& source : images) {
        tinygltf::Image& image = gltf.images.emplace_back();
        image.name = source.value("name", "");
        image.uri = source.value("uri", "");
        image.bufferView = source.value("bufferView", -1);
    }
    decompressViews(document["bufferViews"], gltf);
    return gltf;
}

} // namespace

tinygltf::Model parseGltf(const std::filesystem::path& path, Model& model) {
    const std::string bytes = readFile(path);
    model.files = {path};
    try {
        return parse(chunksOf(bytes), model);
    } catch (const json::exception& error) {
        const std::string cause = error.what();
        throw std::runtime_error("it is cut short, damaged or not glTF:" + cause.substr(cause.find(']') + 1, 160));
    }
}

std::string bytesOfUri(const std::string& uri, Model& model) {
    if (uri.starts_with("data:")) {
        return fromBase64(uri.substr(uri.find(',') + 1));
    }
    const std::filesystem::path folder = model.files.front().parent_path();
    std::error_code ignored;
    const bool isLiteral = std::filesystem::exists(folder / uri, ignored); // Not every exporter escapes.
    return readFile(model.files.emplace_back(findReferenced(folder, isLiteral ? uri : unescapedUri(uri))));
}

std::string_view bytesOfView(const tinygltf::Model& gltf, int bufferView) {
    const tinygltf::BufferView& view = itemOf(gltf.bufferViews, bufferView, "buffer view");
    const std::vector<unsigned char>& buffer = itemOf(gltf.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
        throw std::runtime_error(fmt::format("buffer view {} reaches past its buffer", bufferView));
    }
    return {reinterpret_cast<const char*>(buffer.data()) + view.byteOffset, view.byteLength};
}

const tinygltf::Value& extensionMember(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                       const std::string& member) {
    static const tinygltf::Value none;
    const auto found = extensions.find(extension);
    return found != extensions.end() && found->second.Has(member) ? found->second.Get(member) : none;
}

} // namespace aglow::assets
