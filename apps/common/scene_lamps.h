#pragma once

#include "common/settings.h"

namespace aglow::app {

/// The axis of a rectangle's width at a roll of 0: level, or along X if it faces straight up or down.
vec3 levelAxisAcross(const vec3& direction);

/// A lamp with an edit applied. A lamp that the edit adds starts from a default Light.
Light editedLamp(Light light, const LampEdit& edit);

/// The edit that adds a lamp like this one.
LampEdit editThatAdds(const Light& light);

/// The lamps in a Scene: those of a model, less the deleted ones, and those that the settings add.
class SceneLamps {
public:
    struct Lamp {
        Light light; ///< With its animation and its edit.
        LightHandle handle;
        const Light* exported = nullptr; ///< Null for a lamp that the settings add.
    };

    /// `handles` are those under which the scene holds the exported lamps already.
    SceneLamps(const std::vector<assets::ModelLight>& exported, std::span<const LightHandle> handles, Scene& scene);

    void update(const Settings& settings, bool wasPosed);

    const std::map<std::string, Lamp>& all() const { return lamps_; }

private:
    void place(const std::string& name, const Light* exported);

    const std::vector<assets::ModelLight>& exported_;
    Scene& scene_;
    std::map<std::string, Lamp> lamps_;
    std::map<std::string, LampEdit> edits_;
    std::optional<float> lampRadius_;
};

} // namespace aglow::app
