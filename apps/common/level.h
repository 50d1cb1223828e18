#pragma once

#include <aglow/atmosphere.h>

#include "common/scene_objects.h"

namespace aglow::app {

/// A loaded model in a Scene, with the sun and sky that the settings ask for. It has no GI technique: see Lighting.
class Level {
public:
    /// The scene's origin is put near `focus`, or else near the camera, because floats are most precise there.
    Level(Context& context, assets::Model model, const Settings& settings, std::optional<dvec3> focus = {},
          uint64_t reservedTriangles = 0);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() = default;

    /// Applies the settings and the animation's time to the scene. Call it before each frame.
    void update(const Settings& settings, double seconds);
    void readSky(const Settings& settings); ///< Loads the sky's image if it has changed, as `update` does.

    // The values in effect, with whatever the settings leave open filled in from the scene.
    assets::Viewpoint viewpoint(const Settings& settings) const;
    Sun sun(const Settings& settings) const;
    bool hasAtmosphere(const Settings& settings) const;

    /// Whether `--daylight auto` turns daylight on. It is decided once, from the view at the first call.
    bool choosesDaylight(const Settings& settings) const;
    bool needsDaylight(const Settings& settings) const;         ///< What that decision would be for the current view.
    std::string daylightNotice(const Settings& settings) const; ///< Explains the decision, if one was made.
    void keepDaylightOf(const Level& earlier) { daylight_ = earlier.daylight_; }

    /// The scene's cameras, then the bookmarks. A bookmark replaces a camera of its name.
    std::vector<assets::ModelCamera> cameras(const Settings& settings) const;
    /// The one that the settings name, or else the scene's first, if it has any. Throws if there is none of that name.
    std::optional<assets::ModelCamera> camera(const Settings& settings) const;

    Scene& scene() { return scene_; }
    SceneObjects& objects() { return objects_; }
    const assets::Model& model() const { return model_; }

    std::optional<assets::Viewpoint> ownViewpoint; ///< Overrides the scene's camera and the settings.
    double sunTurnRadians = 0;                     ///< Turns the sun about Y, in addition to the settings.

private:
    bool hasDaylight(const Settings& settings) const;
    Atmosphere atmosphere(const Settings& settings) const;
    vec3 skyFactor(const Settings& settings) const;

    assets::Model model_;
    Scene scene_;
    SceneObjects objects_;
    double aspect_;
    mutable std::optional<bool> daylight_;
    mutable std::optional<assets::Viewpoint> fitted_;
    std::string skyFile_;
    bool hadAtmosphere_ = false;
};

} // namespace aglow::app
