// How the path tracer's rays pass transparent surfaces before their first diffuse bounce, where glass also reflects.
#ifndef AGLOW_RENDERER_SEEN_GLSL
#define AGLOW_RENDERER_SEEN_GLSL

#include "renderer/tuning.h"
#include "scene/materials/finish.glsl"

// Decides by `u` whether a ray stops at a surface or goes on, and weighs it to make up for the other choice.
bool stopsAtRandom(SeenSurface seen, inout float u, inout vec3 weight) {
    bool shines = seen.finish.isSpecular || seen.finish.emission != vec3(0.0);
    float passing = min(dot(seen.transmittance, vec3(1.0 / 3.0)), shines ? 1.0 - MIN_LAYER_PROBABILITY : 1.0);
    bool stops = u >= passing;
    weight *= stops ? vec3(1.0 / max(1.0 - passing, 1e-6)) : seen.transmittance / passing;
    u = min(u / max(passing, 1e-30), ONE_MINUS_EPSILON);
    return stops;
}

#endif
