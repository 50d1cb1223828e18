// What the atmosphere's passes are given.
#ifndef AGLOW_SCENE_ATMOSPHERE_RECORDS_H
#define AGLOW_SCENE_ATMOSPHERE_RECORDS_H

#include "base/shared.h"

AGLOW_SHARED_BEGIN(scene)

struct AtmosphereConstants {
    vec3 groundAlbedo;
    float haze;
    vec2 toSun;    // Level, and up.
    float gain;    // Of the adaptation to twilight.
    uint hasGuess; // In the second dispatch of multiple_scattering.comp.
};

AGLOW_SHARED_END

#endif
