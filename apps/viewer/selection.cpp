#include "viewer/selection.h"

#include "viewer/lamp_editing.h"

namespace aglow::app {

const SceneLamps::Lamp* Selection::lampIn(Level& level) const {
    const std::map<std::string, SceneLamps::Lamp>& lamps = level.objects().lamps().all();
    return kind == Kind::Lamp && lamps.contains(name) ? &lamps.at(name) : nullptr;
}

WorldBox Selection::boundsIn(Level& level) const {
    if (kind == Kind::Object && level.objects().hasObject(name)) {
        return level.objects().boundsOf(name);
    }
    WorldBox box;
    if (const SceneLamps::Lamp* lamp = lampIn(level)) {
        box.grow(toGlm(lamp->light.position));
    }
    return box;
}

void Selection::move(Session& session, const dvec3& step) const {
    if (const SceneLamps::Lamp* lamp = lampIn(session.level())) {
        moveLamp(session, name, toGlm(lamp->light.position) + step);
        return;
    }
    session.change([&](Request& request) {
        vec3& moved = request.edits.objects[name].move;
        moved = tidied(dvec3(moved) + step, session);
    });
}

double navigationScaleOf(Session& session) {
    const double freePath = scene::SceneView(session.level().scene()).extent().freePath;
    return freePath > 0 ? freePath : 1;
}

dvec3 tidied(const dvec3& point, Session& session) {
    const double stepsPerUnit = std::pow(10, std::max(std::ceil(4 - std::log10(navigationScaleOf(session))), 0.0));
    return glm::round(point * stepsPerUnit) / stepsPerUnit + 0.0; // Adding 0 turns -0 into 0.
}

std::string numberedName(const std::string& stem, const std::function<bool(const std::string&)>& isTaken) {
    for (size_t number = 1;; ++number) {
        if (std::string name = fmt::format("{} {}", stem, number); !isTaken(name)) {
            return name;
        }
    }
}

} // namespace aglow::app
