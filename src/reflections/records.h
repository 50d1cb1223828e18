#ifndef AGLOW_REFLECTIONS_RECORDS_H
#define AGLOW_REFLECTIONS_RECORDS_H

#include "reflections/tuning.h"

AGLOW_SHARED_BEGIN(reflections)

// Specialisation constants.
const uint SPEC_NEXT_EVENT = 4;
const uint SPEC_HAS_IRRADIANCE = 5;
const uint SPEC_BOUNCES = 6;

// The head of the list of the squares of 8 x 8 pixels that hold a mirror. It launches mirrors.comp.
struct MirrorLaunch {
    uvec3 groups;
    uint count;
};

struct RadianceMapConstants {
    vec3 centre;
    uint frame;
    float blendWeight;
};

AGLOW_SHARED_END

#endif
