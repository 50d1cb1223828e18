#ifndef AGLOW_RESOLVE_RECORDS_H
#define AGLOW_RESOLVE_RECORDS_H

#include "gpu/shared.h"

AGLOW_SHARED_BEGIN(resolve)

struct ResolveConstants {
    mat4 offsetFromPixel; // From pixel and depth to the world, relative to the eye.
    vec3 eye;
    float exposure;
    ivec2 size;
    float nearDepth; // 0 or 1; the other is the sky's.
    uint hasNormals;
};

AGLOW_SHARED_END

#endif
