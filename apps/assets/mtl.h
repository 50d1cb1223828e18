// Wavefront MTL: the materials of an OBJ file.
#pragma once

#include "assets/references.h"

namespace aglow::assets {

class Words;

class MaterialLibrary {
public:
    MaterialLibrary(References& references, Model& model) : references_(references), model_(model) {}

    /// What follows `mtllib`: one file's name, or several. A missing one is a warning.
    void read(const std::string& names);

    /// Adds a material for each name, in order. An empty or unknown name gets `plain`.
    void addMaterials(std::span<const std::string> names, const Material& plain);

private:
    struct Map {
        std::string file;
        TextureUse use;
        float bumpScale = 1;
    };
    /// A material as it is written.
    struct Entry {
        std::filesystem::path folder;
        std::optional<vec3> diffuse;
        vec3 emission{0};
        std::optional<float> opacity, transparency;
        std::map<std::string, Map> maps; ///< By keyword.
        std::optional<vec3> specular, glassTint;
        std::map<std::string, float> numbers; ///< The first of each of the other statements that it uses, by keyword.
        bool isFromBlender = false;

        float numberOr(const std::string& keyword, float fallback) const {
            return numbers.contains(keyword) ? numbers.at(keyword) : fallback;
        }
        int illum() const {
            return static_cast<int>(numberOr("illum", 2));
        } ///< Its kind: matte, shiny, a mirror or glass.
        bool isMirror() const { return illum() == 3 || illum() == 5 || illum() == 8; }
    };

    static Map mapOf(Words& words);
    static void readFinishNumbers(const std::string& keyword, Words& words, Entry& entry);
    bool readFile(const std::string& name);
    void readStatement(const std::string& keyword, Words& words, Entry& entry);
    bool addMap(Entry& entry, const char* keyword, TextureUse Material::*slot, ModelMaterial& result);
    void addRoughnessAndMetalness(Entry& entry, ModelMaterial& result);
    void addSpecular(Entry& entry, ModelMaterial& result);
    void addFinish(Entry& entry, ModelMaterial& result);
    ModelMaterial materialOf(Entry entry, const Material& plain);

    References& references_;
    Model& model_;
    std::map<std::string, Entry> entries_;
    std::set<std::string> sought_;
    std::vector<std::string> missing_;
};

} // namespace aglow::assets
