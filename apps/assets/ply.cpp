// Stanford PLY, as text or binary: one mesh, with colours or the textures that scanners name in its comments.
#include "assets/files.h"
#include "assets/loaders.h"
#include "assets/polygons.h"
#include "assets/size_limits.h"
#include "assets/textures.h"
#include "assets/words.h"

#include <glm/gtc/color_space.hpp>

#include <bit>

namespace aglow::assets {
namespace {

[[noreturn]] void failAsCutPly() {
    throw std::runtime_error("it is cut short: export or copy it again");
}

struct Type {
    std::string_view name, sizedName;
    size_t bytes = 0;
    double (*decode)(uint64_t bits) = nullptr;
    double white = 1; ///< As a colour.
};

template <typename T, typename Bits = T>
constexpr Type typeFor(std::string_view name, std::string_view sizedName, double white = 1) {
    const auto decode = [](uint64_t bits) { return static_cast<double>(std::bit_cast<T>(static_cast<Bits>(bits))); };
    return {name, sizedName, sizeof(T), decode, white};
}

const Type& typeNamed(std::string_view name) {
    static constexpr std::array types{
        typeFor<int8_t>("char", "int8", 127),         typeFor<uint8_t>("uchar", "uint8", 255),
        typeFor<int16_t>("short", "int16", 32767),    typeFor<uint16_t>("ushort", "uint16", 65535),
        typeFor<int32_t>("int", "int32", 255),        typeFor<uint32_t>("uint", "uint32", 255),
        typeFor<float, uint32_t>("float", "float32"), typeFor<double, uint64_t>("double", "float64")};
    for (const Type& type : types) {
        if (type.name == name || type.sizedName == name) {
            return type;
        }
    }
    throw std::runtime_error(fmt::format("PLY has no type \"{:.40}\"", name));
}

struct Property {
    std::string name;
    const Type* type = nullptr;
    const Type* countType = nullptr; ///< Only a list has one.
    std::vector<double> values;      ///< Of the row that was read last.
};

struct Element {
    std::string name;
    uint64_t count = 0;
    std::vector<Property> properties;

    /// The first of these that it has, or null.
    const Property* find(std::initializer_list<std::string_view> names) const {
        const auto found = std::ranges::find_first_of(properties, names, {}, &Property::name);
        return found != properties.end() ? &*found : nullptr;
    }
};

double firstOf(const Property* property) {
    return property != nullptr && !property->values.empty() ? property->values[0] : 0;
}

using Triple = std::array<const Property*, 3>;

dvec3 vectorOf(const Triple& three) {
    return {firstOf(three[0]), firstOf(three[1]), firstOf(three[2])};
}

Triple colorPropertiesOf(const Element& element) {
    return {element.find({"red", "r", "diffuse_red"}), element.find({"green", "g", "diffuse_green"}),
            element.find({"blue", "b", "diffuse_blue"})};
}

vec4 colorOf(const Triple& color) {
    return {vectorOf(color) / color[0]->type->white, 1};
}

int32_t indexOf(double value) {
    if (!(value >= 0 && value <= static_cast<double>(vertexLimit.maxCount))) {
        throw std::runtime_error(fmt::format("{} is no index or count: it is damaged", value));
    }
    return static_cast<int32_t>(value);
}

// The header, and then the rows of each element in turn.
class PlyFile {
public:
    explicit PlyFile(std::string_view bytes) : text_("") {
        const size_t end = std::min(bytes.find("\nend_header"), bytes.find("\rend_header"));
        const size_t lineEnd = bytes.find_first_of("\r\n", std::min(end, bytes.size()) + 1);
        if (lowerCase(std::string(Words(bytes).next())) != "ply" || lineEnd == std::string_view::npos) {
            throw std::runtime_error("it is cut short, or not PLY");
        }
        // The first byte of the data may well be a line feed, so only one line ending is taken.
        body_ = bytes.substr(lineEnd + (bytes[end] == '\n' && bytes.substr(lineEnd, 2) == "\r\n" ? 2 : 1));
        text_ = Words(body_);
        forEachStatement(bytes.substr(0, end + 1), [&](const std::string& keyword, Words& words, bool /*isLast*/) {
            readHeaderLine(keyword, words);
        });
    }

    void readRow(Element& element) {
        for (Property& property : element.properties) {
            property.values.clear();
            for (int32_t left = property.countType != nullptr ? indexOf(next(*property.countType)) : 1; left > 0;
                 --left) {
                property.values.push_back(next(*property.type));
            }
        }
    }

    std::vector<Element> elements;
    std::vector<std::string> textures;

private:
    void readHeaderLine(const std::string& keyword, Words& words) {
        const std::string_view first = words.next();
        if (keyword == "format") {
            format_ = first;
            if (first != "ascii" && first != "binary_little_endian" && first != "binary_big_endian") {
                throw std::runtime_error(fmt::format("PLY has no format \"{:.40}\"", first));
            }
        } else if (keyword == "comment" && lowerCase(std::string(first)) == "texturefile") {
            textures.emplace_back(words.rest());
        } else if (keyword == "element") {
            const auto count = static_cast<uint64_t>(std::fmin(std::fmax(words.number(), 0), 1e18));
            (first == "face" ? triangleLimit : vertexLimit).require(count);
            elements.push_back({std::string(first), count});
        } else if (keyword == "property" && !elements.empty()) {
            const Type* countType = first == "list" ? &typeNamed(words.next()) : nullptr;
            const Type& type = typeNamed(countType != nullptr ? words.next() : first);
            elements.back().properties.push_back({lowerCase(std::string(words.next())), &type, countType});
        }
    }

    double next(const Type& type) {
        if (format_ == "ascii") {
            if (Words(text_).next().empty()) {
                failAsCutPly();
            }
            return text_.number();
        }
        if (body_.size() < type.bytes) {
            failAsCutPly();
        }
        const bool isBigEndian = format_ == "binary_big_endian";
        uint64_t bits = 0;
        for (size_t i = 0; i < type.bytes; ++i) {
            bits = bits << 8U | static_cast<uint8_t>(body_[isBigEndian ? i : type.bytes - 1 - i]);
        }
        body_.remove_prefix(type.bytes);
        return type.decode(bits);
    }

    std::string_view format_ = "ascii";
    std::string_view body_;
    Words text_;
};

void readVertices(PlyFile& file, Element& element, VertexLists& lists) {
    const std::array position{element.find({"x"}), element.find({"y"}), element.find({"z"})};
    const std::array normal{element.find({"nx"}), element.find({"ny"}), element.find({"nz"})};
    const std::array uv{element.find({"s", "u", "tx", "texture_u"}), element.find({"t", "v", "ty", "texture_v"})};
    const Triple color = colorPropertiesOf(element);
    if (position[0] == nullptr || position[1] == nullptr) {
        throw std::runtime_error("its vertices have no x and y");
    }
    for (uint64_t row = 0; row < element.count; ++row) {
        file.readRow(element);
        lists.positions.push_back(vectorOf(position));
        if (normal[0] != nullptr) {
            lists.normals.emplace_back(vectorOf(normal));
        }
        if (uv[0] != nullptr) {
            lists.uvs.emplace_back(firstOf(uv[0]), firstOf(uv[1]));
        }
        if (color[0] != nullptr) {
            lists.colors.push_back(colorOf(color));
        }
    }
}

// A negative index begins another strip.
void addStrips(std::span<const double> indices, Polygons& part) {
    for (size_t i = 0, length = 0; i < indices.size(); ++i) {
        length = indices[i] < 0 ? 0 : length + 1;
        if (length >= 3) {
            for (const size_t back : {1 + length % 2, 2 - length % 2, size_t{0}}) {
                const int32_t index = indexOf(indices[i - back]);
                part.corners.push_back({index, index, index});
            }
            part.sizes.push_back(3);
        }
    }
}

// What faces give to their corners. Each list that is filled replaces the vertices' own.
struct CornerLists {
    std::vector<vec2> uvs;
    std::vector<dvec3> positions; ///< Copies, one for each of `colors`.
    std::vector<vec4> colors;
};

// `parts` has one entry for each texture.
void readFaces(PlyFile& file, Element& element, const VertexLists& lists, std::vector<Polygons>& parts,
               CornerLists& own) {
    const Property* indices = element.find({"vertex_indices", "vertex_index"});
    const Property* uvs = element.find({"texcoord"});
    const Property* texture = element.find({"texnumber"});
    const Triple color = lists.colors.empty() ? colorPropertiesOf(element) : Triple();
    if (indices == nullptr) {
        throw std::runtime_error("its faces have no vertex_indices");
    }
    const auto cornerAt = [&](size_t i) {
        const int32_t index = indexOf(indices->values[i]);
        Corner corner{index, uvs != nullptr ? -1 : index, index};
        if (uvs != nullptr && 2 * i + 1 < uvs->values.size()) {
            corner.uv = static_cast<int32_t>(own.uvs.size());
            own.uvs.emplace_back(uvs->values[2 * i], uvs->values[2 * i + 1]);
        }
        if (color[0] != nullptr) {
            corner.position = static_cast<int32_t>(own.positions.size());
            own.positions.push_back(itemAt(lists.positions, index, "vertices"));
            own.colors.push_back(colorOf(color));
        }
        return corner;
    };
    for (uint64_t row = 0; row < element.count; ++row) {
        file.readRow(element);
        Polygons& part = parts[std::min<size_t>(indexOf(std::fmax(firstOf(texture), 0)), parts.size() - 1)];
        if (element.name == "tristrips") {
            addStrips(indices->values, part);
        } else if (indices->values.size() >= 3) {
            for (size_t i = 0; i < indices->values.size(); ++i) {
                part.corners.push_back(cornerAt(i));
            }
            part.sizes.push_back(static_cast<uint32_t>(indices->values.size()));
        }
    }
}

} // namespace

void loadPly(const std::filesystem::path& path, References& references, Model& model) {
    const std::string bytes = readText(path); // Binary data begins with no byte-order mark, and passes unchanged.
    PlyFile file(bytes);
    VertexLists lists;
    CornerLists ofCorners;
    std::vector<Polygons> parts(std::max<size_t>(file.textures.size(), 1));
    for (Element& element : file.elements) {
        if (element.name == "vertex" && element.count != 0 && lists.positions.empty()) {
            readVertices(file, element, lists);
        } else if ((element.name == "face" || element.name == "tristrips") && element.count != 0) {
            readFaces(file, element, lists, parts, ofCorners);
        } else {
            for (uint64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
                file.readRow(element);
            }
        }
    }
    if (!ofCorners.uvs.empty()) {
        lists.uvs = std::move(ofCorners.uvs);
    }
    if (!ofCorners.colors.empty()) {
        lists.positions = std::move(ofCorners.positions);
        lists.colors = std::move(ofCorners.colors);
    }
    scaleColorsToOne(lists.colors);
    std::ranges::for_each(lists.colors, [](vec4& color) { color = glm::convertSRGBToLinear(color); });
    for (size_t i = 0; i < parts.size(); ++i) {
        parts[i].material = i;
        ModelMaterial& entry = model.materials.emplace_back(ModelMaterial{plainMaterial(!lists.colors.empty())});
        if (i < file.textures.size() && !lists.uvs.empty()) {
            entry.textureReplacesColors = true;
            entry.albedoTexture = addTexture(model, {references.image(file.textures[i], references.folder())});
            entry.untexturedAlbedo = std::exchange(entry.material.albedo, {1, 1, 1});
        }
    }
    addPolygons(lists, std::move(parts), model);
}

} // namespace aglow::assets
