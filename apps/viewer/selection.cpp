#include "viewer/selection.h"

namespace aglow::app {

WorldBox Selection::boundsIn(Level& level) const {
    if (kind == Kind::Object && level.objects().hasObject(name)) {
        return level.objects().boundsOf(name);
    }
    const std::vector<assets::ModelLight>& lamps = level.model().lights;
    const auto lamp = std::ranges::find(lamps, name, &assets::ModelLight::name);
    WorldBox box;
    if (kind == Kind::Lamp && lamp != lamps.end()) {
        box.grow(toGlm(level.objects().lamps().all().at(name).light.position));
    }
    return box;
}

void Selection::move(Session& session, const vec3& step) const {
    session.change([&](Request& request) {
        (kind == Kind::Object ? request.edits.objects[name].move : request.edits.lamps[name].move) += step;
    });
}

double navigationScaleOf(Session& session) {
    const double freePath = scene::SceneView(session.level().scene()).extent().freePath;
    return freePath > 0 ? freePath : 1;
}

} // namespace aglow::app
