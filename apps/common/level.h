#pragma once

#include "common/props.h"

namespace aglow::app {

/// A model in a Scene, under the sun and sky that the settings say. No technique lights it yet.
class Level {
public:
    /// Coordinates are most precise near `focus`, which is the camera by default.
    Level(Context& context, assets::Model model, const Settings& settings, std::optional<dvec3> focus = {});
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() = default;

    /// Before each frame.
    void update(const Settings& settings, double seconds);
    void readSky(const Settings& settings); ///< `update` does so too.

    // With the defaults filled in.
    assets::Viewpoint viewpoint(const Settings& settings) const;
    Sun sun(const Settings& settings) const;
    vec3 skyColor(const Settings& settings) const;

    /// What `--daylight auto` comes to. It is chosen once, for the view in which it first matters.
    bool choosesDaylight(const Settings& settings) const;
    bool needsDaylight(const Settings& settings) const;         ///< What it would come to for the present view.
    std::string daylightNotice(const Settings& settings) const; ///< Empty if there was nothing to choose.
    void keepChoicesOf(const Level& earlier) { daylight_ = earlier.daylight_; }

    /// Null if the scene has none. Throws if the settings name one that it lacks.
    const assets::ModelCamera* camera(const Settings& settings) const;

    Scene& scene() { return scene_; }
    Props& props() { return props_; }
    const assets::Model& model() const { return model_; }

    std::optional<assets::Viewpoint> ownViewpoint; ///< In place of the scene's camera.
    double sunTurnRadians = 0;                     ///< About Y, on top of the settings.

private:
    bool hasDaylight(const Settings& settings) const;

    assets::Model model_;
    Scene scene_;
    Props props_;
    double aspect_;
    mutable std::optional<bool> daylight_;
    mutable std::optional<assets::Viewpoint> fitted_;
    std::string skyFile_;
};

} // namespace aglow::app
