// The changes that an artist has made to a scene's objects and lamps. They refer to names and are relative to the
// exported values, so they survive a new export.
#pragma once

#include "assets/parts.h"

#include <map>
#include <string>

namespace aglow::app {

/// An edit's one declaration: the config file and the viewer's controls both come from it.
struct Field {
    const char* name = "";
    const char* help = "";
    float min = 0, max = 0;
};

struct ObjectEdit {
    vec3 move{0}, turn{0};
    float scale = 1;
    bool shadow = true, bounce = true;

    template <typename Visit>
    void forEachField(const Visit& visit) {
        visit(Field{"move", "In scene units", -1e12F, 1e12F}, move);
        visit(Field{"turn", "In degrees about X, then Y, then Z", -360, 360}, turn);
        visit(Field{"scale", "Multiplies its size", 1e-3F, 1e3F}, scale);
        visit(Field{"shadow", "Whether it casts one"}, shadow);
        visit(Field{"bounce", "Off hides it from indirect light, as a sky dome needs"}, bounce);
    }
    bool operator==(const ObjectEdit&) const = default;
};

struct LampEdit {
    vec3 move{0}, turn{0}, tint{1};
    float brightness = 1, radius = 0, bounce = 1, fixture = 0;
    bool shadow = true;

    template <typename Visit>
    void forEachField(const Visit& visit) {
        visit(Field{"move", "In scene units", -1e12F, 1e12F}, move);
        visit(Field{"turn", "In degrees about X, then Y, then Z", -360, 360}, turn);
        visit(Field{"tint", "Multiplies its colour", 0, 1}, tint);
        visit(Field{"brightness", "Multiplies its intensity", 0, 1e6F}, brightness);
        visit(Field{"radius", "Softens its shadows; 0 keeps its own", 0, 1e6F}, radius);
        visit(Field{"bounce", "Multiplies the indirect light that it gives", 0, 100}, bounce);
        visit(Field{"fixture", "Nothing this near to it blocks its light; 0 keeps its own", 0, 1e6F}, fixture);
        visit(Field{"shadow", "Off lets it shine through everything"}, shadow);
    }
    bool operator==(const LampEdit&) const = default;
};

struct Edits {
    std::map<std::string, ObjectEdit> objects;
    std::map<std::string, LampEdit> lamps;

    bool operator==(const Edits&) const = default;
};

/// The edit of that name, or one that changes nothing if there is none.
template <typename Edit>
Edit editOf(const std::map<std::string, Edit>& edits, const std::string& name) {
    const auto found = edits.find(name);
    return found != edits.end() ? found->second : Edit();
}

} // namespace aglow::app
