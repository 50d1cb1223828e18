#pragma once

#include "common/props.h"

namespace aglow::app {

/// A model in a Scene, under the sun and sky that the settings say. No technique lights it yet.
class Level {
public:
    Level(Context& context, assets::Model model, const Settings& settings);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() = default;

    /// Before each frame.
    void update(const Settings& settings, double seconds);

    // With the defaults filled in.
    assets::Viewpoint viewpoint(const Settings& settings) const;
    Sun sun(const Settings& settings) const;
    vec3 skyColor(const Settings& settings) const;

    /// Null if the scene has none. Throws if the settings name one that it lacks.
    const assets::ModelCamera* camera(const Settings& settings) const;

    Scene& scene() { return scene_; }
    Props& props() { return props_; }
    const assets::Model& model() const { return model_; }

    std::optional<assets::Viewpoint> ownViewpoint; ///< In place of the scene's camera.
    double sunTurnRadians = 0;                     ///< About Y, on top of the settings.

private:
    assets::Model model_;
    Scene scene_;
    Props props_;
    bool wantsDaylight_;
    mutable std::optional<assets::Viewpoint> fitted_;
    std::string skyFile_;
};

} // namespace aglow::app
