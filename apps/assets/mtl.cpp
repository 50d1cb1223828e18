#include "assets/mtl.h"

#include "assets/textures.h"
#include "assets/words.h"

#include <fmt/format.h>

namespace aglow::assets {
namespace {

namespace fs = std::filesystem;

// 3ds Max writes names such as "Map #1.png", so a # begins a comment only after a whole name.
std::string fileNameIn(std::string_view text) {
    if (text.starts_with('"') || text.starts_with('\'')) {
        return std::string(text.substr(1, text.find(text[0], 1) - 1));
    }
    for (size_t mark = 0; (mark = text.find('#', mark + 1)) != std::string_view::npos;) {
        const std::string_view before = Words(text.substr(0, mark)).rest();
        const bool hasExtension =
            before.substr(before.size() - std::min<size_t>(before.size(), 5)).find('.') != std::string_view::npos;
        if (before.size() < mark && hasExtension) {
            return std::string(before);
        }
    }
    return std::string(text);
}

std::string withoutComment(const std::string& name) {
    return std::string(Words(std::string_view(name).substr(0, name.find('#'))).rest());
}

float finiteNumber(double value) {
    if (!(std::abs(value) < 1e30)) {
        throw std::runtime_error("a number is NaN or infinite");
    }
    return static_cast<float>(value);
}

// One number is a grey.
vec3 colorOf(Words& words) {
    std::array<double, 4> v{};
    const size_t count = words.numbers(v);
    if (count == 0 || count == 2) {
        throw std::runtime_error(fmt::format("a colour has {} numbers, and needs one or three", count));
    }
    const auto channel = [&](size_t i) { return std::max(finiteNumber(v.at(count == 1 ? 0 : i)), 0.0F); };
    return {channel(0), channel(1), channel(2)};
}

// Of up to three numbers, those for u and v.
vec2 pairOf(Words& words, float fallback) {
    const vec2 pair{finiteNumber(words.number()), finiteNumber(words.takeNumber().value_or(fallback))};
    words.takeNumber();
    return pair;
}

float bumpScaleIn(Words& words) {
    return static_cast<float>(std::fmin(std::fmax(Words(words.next()).takeNumber().value_or(1), -1e6), 1e6));
}

} // namespace

MaterialLibrary::Map MaterialLibrary::mapOf(Words& words) {
    static const std::set<std::string_view> takeOneWord{"-blendu",     "-blendv",  "-boost",  "-cc",
                                                        "-colorspace", "-imfchan", "-texres", "-type"};
    vec2 scale(1);
    vec2 offset(0);
    Wrap wrap = Wrap::Repeat;
    float bumpScale = 1;
    for (Words after = words;; words = after) {
        if (const std::string_view option = after.next(); option == "-s") {
            scale = pairOf(after, 1);
        } else if (option == "-o") {
            offset = pairOf(after, 0);
        } else if (option == "-t" || option == "-mm") {
            pairOf(after, 0);
        } else if (option == "-bm") {
            bumpScale = bumpScaleIn(after);
        } else if (option == "-clamp") {
            wrap = after.next() == "on" ? Wrap::Clamp : Wrap::Repeat;
        } else if (takeOneWord.contains(option)) {
            after.next();
        } else {
            const size_t trailing = words.rest().rfind(" -bm "); // Maya writes it after the name.
            if (trailing != std::string_view::npos) {
                Words number(words.rest().substr(trailing + 5));
                bumpScale = bumpScaleIn(number);
            }
            return {fileNameIn(Words(words.rest().substr(0, trailing)).rest()),
                    {{}, wrap, wrap, textureFromUpwardUv(scale, offset)},
                    bumpScale};
        }
    }
}

// A file still has its shape and its colours without these, so one that cannot be read is passed over.
void MaterialLibrary::readFinishNumbers(const std::string& keyword, Words& words, Entry& entry) {
    dvec3 values(words.takeNumber().value_or(-1));
    values.y = words.takeNumber().value_or(values.x);
    values.z = words.takeNumber().value_or(values.y);
    if (!isWithin(values, 0, 1e6)) {
        return;
    }
    if (keyword == "ks" || keyword == "tf") {
        (keyword == "ks" ? entry.specular : entry.glassTint) = glm::min(vec3(values), 1.0F);
    } else {
        entry.numbers[keyword] = static_cast<float>(values.x);
    }
}

void MaterialLibrary::readStatement(const std::string& keyword, Words& words, Entry& entry) {
    static const std::set<std::string_view> otherMaps{"bump", "decal", "disp", "norm", "refl"};
    static const std::set<std::string_view> finishNumbers{"illum", "ka", "ks", "ni", "ns", "pm", "pr", "tf"};
    const std::string_view first = Words(words).next();
    if ((keyword == "kd" || keyword == "ke") && (first == "spectral" || first == "xyz")) {
        throw std::runtime_error("a colour must be given as red, green and blue");
    }
    if (keyword == "kd") {
        entry.diffuse = glm::min(colorOf(words), 1.0F);
    } else if (keyword == "ke") {
        entry.emission = colorOf(words);
    } else if (finishNumbers.contains(keyword)) {
        readFinishNumbers(keyword, words, entry);
    } else if (keyword == "d" || keyword == "tr") {
        if (first == "-halo") {
            words.next();
        }
        (keyword == "d" ? entry.opacity : entry.transparency) = std::clamp(finiteNumber(words.number()), 0.0F, 1.0F);
    } else if ((keyword.starts_with("map_") || otherMaps.contains(keyword)) && !words.rest().empty()) {
        const Map& map = entry.maps[keyword == "map_emissive" ? "map_ke" : keyword] = mapOf(words);
        references_.find(map.file, entry.folder);
    }
}

bool MaterialLibrary::readFile(const std::string& name) {
    const fs::path path = references_.find(name, references_.folder());
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
        return false;
    }
    const std::string text = references_.readMaterialLibrary(path);
    Entry* entry = nullptr;
    try {
        forEachStatement(text, [&](const std::string& keyword, Words& words, bool /*isLast*/) {
            if (keyword == "newmtl") {
                entry = &(entries_[std::string(words.rest())] = {.folder = path.parent_path(),
                                                                 .isFromBlender = text.starts_with("# Blender")});
            } else if (entry != nullptr) {
                readStatement(keyword, words, *entry);
            }
        });
    } catch (const std::runtime_error& failure) {
        throw std::runtime_error(fmt::format("{}: {}", path.string(), failure.what()));
    }
    return true;
}

void MaterialLibrary::read(const std::string& names) {
    if (!sought_.insert(names).second || readFile(fileNameIn(names))) {
        return;
    }
    std::vector<std::string> missing;
    bool hasAny = false;
    Words words(names);
    for (std::string name(words.next()); !name.empty(); name = words.next()) {
        if (readFile(fileNameIn(name))) {
            hasAny = true;
        } else {
            missing.push_back(name);
        }
    }
    // If none is there, it may have been renamed along with the OBJ file.
    if (hasAny) {
        missing_.insert(missing_.end(), missing.begin(), missing.end());
    } else if (!readFile(model_.files.front().stem().string() + ".mtl")) {
        missing_.push_back(names);
    }
}

bool MaterialLibrary::addMap(Entry& entry, const char* keyword, TextureUse Material::*slot, ModelMaterial& result) {
    const Map& map = entry.maps[keyword];
    const DataConversion conversion =
        slot == &Material::normalTexture ? DataConversion::NormalsOrHeights : DataConversion::None;
    return addFinishMap(model_, result, slot,
                        {.color = references_.image(map.file, entry.folder), .conversion = conversion}, map.use);
}

// Pr and Pm are glTF's roughness and metalness. Without them Ns is a Phong exponent. Blender writes its own material
// into the older fields, by formulas of its own. A map takes its number's place.
void MaterialLibrary::addRoughnessAndMetalness(Entry& entry, ModelMaterial& result) {
    const auto add = [&](const char* keyword, const char* fromBlender, TextureUse Material::*slot) {
        return addMap(entry, keyword, slot, result) ||
               (entry.isFromBlender && addMap(entry, fromBlender, slot, result));
    };
    const float exponent = entry.numberOr("ns", entry.isMirror() ? 1e6F : 10);
    const float roughness =
        entry.isFromBlender ? 1 - std::sqrt(std::min(exponent / 1000, 1.0F)) : roughnessFromPhong(exponent);
    const float metallic =
        entry.isFromBlender && (entry.illum() == 3 || entry.illum() == 6) ? entry.numberOr("ka", 0) : 0;
    result.material.roughness =
        add("map_pr", "map_ns", &Material::roughnessTexture) ? 1 : std::min(entry.numberOr("pr", roughness), 1.0F);
    result.material.metallic =
        add("map_pm", "map_refl", &Material::metallicTexture) ? 1 : std::min(entry.numberOr("pm", metallic), 1.0F);
}

// A mirror's Ks is its reflectance. Any other scales that of a non-metal, of which 0.5 is the usual one.
void MaterialLibrary::addSpecular(Entry& entry, ModelMaterial& result) {
    const auto hasMap = [&](const char* keyword) { return !entry.maps[keyword].file.empty(); };
    const bool isPbr =
        entry.numbers.contains("pr") || entry.numbers.contains("pm") || hasMap("map_pr") || hasMap("map_pm");
    const vec3 specular = entry.specular.value_or(vec3(isPbr || hasMap("map_ks") ? 0.5F : 0));
    // MeshLab and scanners write a white Ks with an exponent of 0, and mean no highlight.
    const bool hasHighlight =
        entry.illum() >= 2 && (entry.numberOr("ns", 1) > 0 || entry.isMirror() || entry.isFromBlender);
    if (specular == vec3(0) || !(isPbr || hasHighlight)) {
        return;
    }
    const bool isReflectance = entry.isMirror() && !isPbr && !entry.isFromBlender;
    const float ior = entry.numberOr("ni", 0) > 1 ? entry.numberOr("ni", 0) : Material().ior;
    result.material.specular = 1;
    result.material.ior = isReflectance ? 0 : ior;
    result.material.specularColor = toRgb(isReflectance ? specular : 2.0F * specular);
    addMap(entry, "map_ks", &Material::specularColorTexture, result);
}

void MaterialLibrary::addFinish(Entry& entry, ModelMaterial& result) {
    Material& material = result.material;
    addRoughnessAndMetalness(entry, result);
    addSpecular(entry, result);
    material.roughness = material.specular > 0 || material.metallic > 0 ? material.roughness : 1;
    for (const char* keyword : {"norm", "map_bump", "bump"}) {
        if (addMap(entry, keyword, &Material::normalTexture, result)) {
            material.normalScale = entry.maps[keyword].bumpScale;
            break;
        }
    }
    const int illum = entry.illum();
    const bool isGlass = !entry.isFromBlender && (illum == 6 || illum == 7 || (illum == 4 && material.specular > 0));
    if (isGlass && material.alpha < 1 && entry.maps["map_d"].file.empty()) {
        // Maya writes Tf as the transparency itself, so only its hue counts.
        const vec3 tint = entry.glassTint.value_or(vec3(1));
        makeGlass(material, 1 - material.alpha, largest(tint) > 0 ? tint / largest(tint) : vec3(1));
        material.blendsAlpha = false;
    }
}

ModelMaterial MaterialLibrary::materialOf(Entry entry, const Material& plain) {
    const Map& diffuseMap = entry.maps["map_kd"];
    const Map& emissiveMap = entry.maps["map_ke"];
    const Map& opacityMap = entry.maps["map_d"];
    const auto imageOf = [&](const Map& map) { return references_.image(map.file, entry.folder); };
    const bool masksItself = opacityMap.file == diffuseMap.file;
    ModelMaterial result{
        .material = plain,
        .albedoTexture = addTexture(model_, {imageOf(diffuseMap), masksItself ? ImageSource() : imageOf(opacityMap)}),
        .emissiveTexture = addTexture(model_, {imageOf(emissiveMap)})};
    result.textureReplacesColors = true;
    Material& material = result.material;
    material.albedoTexture = (diffuseMap.file.empty() ? opacityMap : diffuseMap).use;
    material.emissiveTexture = emissiveMap.use;

    // A map multiplies its colour. Maya writes a black one beside a map, and means none.
    material.albedo = entry.diffuse ? toRgb(*entry.diffuse) : plain.albedo;
    if (!diffuseMap.file.empty() && entry.diffuse.value_or(vec3(0)) == vec3(0)) {
        material.albedo = {1, 1, 1};
        result.untexturedAlbedo = plain.albedo;
    }
    material.emission = toRgb(result.emissiveTexture && entry.emission == vec3(0) ? vec3(1) : entry.emission);

    // Tr is 1 - d. But MeshLab and scanners write Tr 1 for opaque, and nobody exports what cannot be seen.
    const float transparency = entry.transparency.value_or(0);
    material.alpha = entry.opacity.value_or(transparency < 1 ? 1 - transparency : 1);
    material.blendsAlpha = material.alpha < 1 || !opacityMap.file.empty();
    if (model_.materialModel == MaterialModel::Pbr) {
        addFinish(entry, result);
    }
    return result;
}

void MaterialLibrary::addMaterials(std::span<const std::string> names, const Material& plain) {
    // A # may be part of a name, or begin a comment. The whole name comes first.
    for (const auto& [name, entry] : std::map(entries_)) {
        entries_.try_emplace(withoutComment(name), entry);
    }
    std::vector<std::string> unknown;
    for (const std::string& name : names) {
        const auto entry = entries_.find(entries_.contains(name) ? name : withoutComment(name));
        const bool isKnown = entry != entries_.end() && !name.empty();
        model_.materials.push_back(isKnown ? materialOf(entry->second, plain) : ModelMaterial{plain});
        model_.materials.back().name = name;
        // Blender writes these for a face that has no material.
        if (!isKnown && !name.empty() && name != "(null)" && name != "None") {
            unknown.push_back(name);
        }
    }
    if (!missing_.empty()) {
        model_.warnings.push_back(fmt::format("the material library {} is missing", firstFew(missing_)));
    } else if (!unknown.empty()) {
        model_.warnings.push_back(fmt::format("no library has the material {}", firstFew(unknown)));
    }
}

} // namespace aglow::assets
