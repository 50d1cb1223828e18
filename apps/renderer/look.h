#pragma once

namespace aglow::renderer {

enum class ToneMap { Filmic, Agx, Neutral };

/// How light becomes a picture for display. Only `hasTransparentSky` affects the linear image too.
struct Look {
    ToneMap toneMap = ToneMap::Filmic;
    float exposureCompensation = 0;  ///< Stops that are added to the exposure, whether it is automatic or given.
    float whiteBalanceKelvin = 6500; ///< Light of this colour temperature comes out white.
    float bloom = 0;                 ///< The fraction of each pixel's light that spreads over its surroundings.
    bool hasTransparentSky = false;  ///< The sky still lights the scene, but the camera sees alpha 0 in its place.

    bool operator==(const Look&) const = default;
};

} // namespace aglow::renderer
