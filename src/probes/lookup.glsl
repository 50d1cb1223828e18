// The public lookup, bound where the library's own passes expect it.
#ifndef AGLOW_PROBES_LOOKUP_GLSL
#define AGLOW_PROBES_LOOKUP_GLSL

#include "gpu/shared.h"

#define AGLOW_SET PROBES_SET
#include "aglow/shaders/irradiance.glsl"

#endif
