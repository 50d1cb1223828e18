// The Earth's air under a sun, as a sky and as the sunlight that is left at the ground. docs/sky.md has the model.
#pragma once

#include <aglow/scene.h>
#include <aglow/types.h>

namespace aglow {

/// For Scene::setAtmosphere. Up is +Y.
struct Atmosphere {
    Vec3 toSun{0, 1, 0};                      ///< Any length. It may be below the horizon.
    Rgb solarIrradiance{11.4F, 11.3F, 11.6F}; ///< Above the air, on a surface that faces the sun.
    float haze = 1;                           ///< Multiplies the aerosols, 0 to 100. 0 is clean air, and 1 a clear day.
    Rgb groundAlbedo{0.15F, 0.15F, 0.15F};    ///< Of the ground below the horizon, 0 to 1.
    /// Brightens twilight as an eye adapts to it, 0 to 1. With 0 it is as dark as in nature, where it loses a factor of
    /// ten in about every two degrees that the sun sinks. It changes nothing while the sun is up.
    float twilightAdaptation = 0.85F;
    bool operator==(const Atmosphere&) const = default;
};

/// The sun as it reaches the ground, for Scene::setSun. It reddens as it sinks, and fades to 0 as its disc sets.
/// It is dark for an atmosphere that Scene::setAtmosphere would refuse. Any thread may call it.
AGLOW_API Sun sunThrough(const Atmosphere& atmosphere);

} // namespace aglow
