// What an artist has added to a scene, or changed in it. Edits refer to names, and hold only what was changed, so they
// survive a new export.
#pragma once

#include "assets/color_temperature.h"
#include "assets/parts.h"

#include <glm/gtc/quaternion.hpp>

#include <array>
#include <map>
#include <string>

namespace aglow::app {

/// An edit's one declaration: the config file and the viewer's controls both come from it.
struct Field {
    enum class Kind {
        Plain,
        Direction, ///< Three numbers that are not all zero.
        Color,     ///< Three numbers, or one for all three.
    };

    const char* name = "";
    const char* help = "";
    float min = 0, max = 0;
    const char* unit = "";
    Kind kind = Kind::Plain;
};

/// As config files and the viewer spell them, in the order of the enum LightKind.
inline constexpr std::array lampKindNames{"point", "spot", "directional", "rectangle", "disc", "tube"};

/// The rotation that a `turn` stands for.
inline dmat3 rotationOf(const vec3& degrees) {
    return glm::mat3_cast(glm::dquat(glm::radians(dvec3(degrees))));
}

struct ObjectEdit {
    vec3 move{0}, turn{0};
    float scale = 1;
    bool shadow = true, bounce = true, hidden = false;

    template <typename Visit>
    void forEachField(const Visit& visit) {
        visit(Field{"move", "From where it was exported", -1e12F, 1e12F, "m"}, move);
        visit(Field{"turn", "About X, then Y, then Z", -360, 360, "°"}, turn);
        visit(Field{"scale", "Multiplies its size", 1e-3F, 1e3F, "×"}, scale);
        visit(Field{"shadow", "Whether it casts one"}, shadow);
        visit(Field{"bounce", "Off hides it from indirect light, as a sky dome needs"}, bounce);
        visit(Field{"hidden", "Takes it out of the scene, for the camera and for all light"}, hidden);
    }
    bool operator==(const ObjectEdit&) const = default;
};

/// Each value that is given replaces the exported one. A texture still multiplies it.
struct MaterialEdit {
    std::optional<vec3> color;
    std::optional<float> roughness, metalness;
    std::optional<vec3> emission;

    template <typename Visit>
    void forEachField(const Visit& visit) {
        visit(Field{"color", "The base colour", 0, 1, "", Field::Kind::Color}, color);
        visit(Field{"roughness", "0 is a mirror", 0, 1}, roughness);
        visit(Field{"metalness", "1 is a metal, which reflects in its base colour", 0, 1}, metalness);
        visit(Field{"emission", "The radiance with which it glows", 0, 1e9F, "W/sr/m²", Field::Kind::Color}, emission);
    }
    bool operator==(const MaterialEdit&) const = default;
};

/// A change to an exported lamp, or a lamp of the artist's own. The optional values replace the lamp's, and the others
/// then move, turn or multiply it.
struct LampEdit {
    std::optional<LightKind> kind;
    std::optional<dvec3> position;
    std::optional<vec3> direction;
    std::optional<float> intensity;
    std::optional<vec3> color;
    std::optional<float> temperature, cone, blend, width, length, roll, range;
    std::optional<bool> shadow;
    float radius = 0, fixture = 0; ///< 0 keeps the lamp's own.
    vec3 move{0}, turn{0}, tint{1};
    float brightness = 1, bounce = 1;
    bool deleted = false;

    /// Whether it describes a lamp without help from the scene's file.
    bool addsLamp() const { return kind && (position || kind == LightKind::Directional); }

    template <typename Visit>
    void forEachField(const Visit& visit) {
        using Kind = Field::Kind;
        visit(Field{"kind", "Rectangles, discs and tubes are area lights"}, kind);
        visit(Field{"position", "Of its centre", -1e12F, 1e12F, "m"}, position);
        visit(Field{"direction", "In which its light travels, or along a tube", -1e12F, 1e12F, "", Kind::Direction},
              direction);
        visit(Field{"intensity", "The irradiance 1 m in front of it, or everywhere if it is directional", 0, 1e12F,
                    "W/sr"},
              intensity);
        visit(Field{"color", "Multiplies its intensity", 0, 1, "", Kind::Color}, color);
        visit(Field{"temperature", "In place of a colour: a candle has 1900, a bulb 2700 and daylight 6500",
                    assets::minKelvin, assets::maxKelvin, "K"},
              temperature);
        visit(Field{"cone", "The full angle of a spot's beam", 0.1F, 360, "°"}, cone);
        visit(Field{"blend", "The part of the cone over which the beam fades", 0, 1}, blend);
        visit(Field{"width", "Of a rectangle", 1e-6F, 1e6F, "m"}, width);
        visit(Field{"length", "Of a rectangle or a tube", 1e-6F, 1e6F, "m"}, length);
        visit(Field{"roll", "Turns a rectangle about its direction. At 0 its width is level", -360, 360, "°"}, roll);
        visit(Field{"radius", "A larger lamp casts softer shadows", 0, 1e6F, "m"}, radius);
        visit(Field{"range", "Its light ends there; 0 is unlimited", 0, 1e12F, "m"}, range);
        visit(Field{"shadow", "Off lets it shine through everything"}, shadow);
        visit(Field{"fixture", "Nothing this near to it blocks its light, so it shines out of a closed shade", 0, 1e6F,
                    "m"},
              fixture);
        visit(Field{"bounce", "Multiplies the indirect light that it gives", 0, 100, "×"}, bounce);
        visit(Field{"move", "From its position", -1e12F, 1e12F, "m"}, move);
        visit(Field{"turn", "About X, then Y, then Z", -360, 360, "°"}, turn);
        visit(Field{"tint", "Multiplies its colour", 0, 1, "", Kind::Color}, tint);
        visit(Field{"brightness", "Multiplies its intensity", 0, 1e6F, "×"}, brightness);
        visit(Field{"deleted", "Takes an exported lamp out of the scene"}, deleted);
    }
    bool operator==(const LampEdit&) const = default;
};

/// A named viewpoint. Those that have a time are the keys of the camera path.
struct Bookmark {
    static constexpr float maxTime = 3600;

    std::optional<dvec3> eye, target; ///< A config file must give both.
    float fov = 60;
    std::optional<float> time;

    assets::Viewpoint viewpoint() const {
        return {.eye = eye.value_or(dvec3(0, 0, 1)), .target = target.value_or(dvec3(0)), .fovDegrees = fov};
    }

    template <typename Visit>
    void forEachField(const Visit& visit) {
        visit(Field{"eye", "Where the camera is", -1e12F, 1e12F, "m"}, eye);
        visit(Field{"target", "What it looks at", -1e12F, 1e12F, "m"}, target);
        visit(Field{"fov", "The vertical field of view", 0.1F, 179, "°"}, fov);
        visit(Field{"time", "When the camera path passes through it", 0, maxTime, "s"}, time);
    }
    bool operator==(const Bookmark&) const = default;
};

struct Edits {
    std::map<std::string, ObjectEdit> objects;
    std::map<std::string, MaterialEdit> materials;
    std::map<std::string, LampEdit> lamps;
    std::map<std::string, Bookmark> cameras;

    /// Visits each kind of edit with the name of its tables. TOML cannot have tables called `materials` beside the
    /// option of that name.
    template <typename Visit>
    void forEachTable(const Visit& visit) {
        visit("objects", objects);
        visit("material", materials);
        visit("lamps", lamps);
        visit("cameras", cameras);
    }
    bool operator==(const Edits&) const = default;
};

/// The edit of that name, or one that changes nothing if there is none.
template <typename Edit>
Edit editOf(const std::map<std::string, Edit>& edits, const std::string& name) {
    const auto found = edits.find(name);
    return found != edits.end() ? found->second : Edit();
}

template <typename Edit>
void renameEdit(std::map<std::string, Edit>& edits, const std::string& name, const std::string& newName) {
    auto node = edits.extract(name);
    node.key() = newName;
    edits.insert(std::move(node));
}

/// The declaration of a member, such as `&LampEdit::color`.
template <typename Edit, typename T>
Field fieldOf(T Edit::*member) {
    Edit edit;
    Field found;
    edit.forEachField([&](const Field& field, const auto& value) {
        if (static_cast<const void*>(&value) == &(edit.*member)) {
            found = field;
        }
    });
    return found;
}

/// Whether `field` declares any of these members.
template <typename... Members>
bool isField(const Field& field, Members... members) {
    return ((std::string_view(field.name) == fieldOf(members).name) || ...);
}

template <typename Edit>
void copyField(Edit from, Edit& to, std::string_view name) {
    from.forEachField([&](const Field& source, const auto& value) {
        to.forEachField([&](const Field& field, auto& target) {
            if constexpr (std::is_same_v<decltype(value), const std::remove_reference_t<decltype(target)>&>) {
                target = source.name == name && field.name == name ? value : target;
            }
        });
    });
}

} // namespace aglow::app
