// Declarations and ray tests that the baker's passes share.
#ifndef AGLOW_PRT_BAKE_BAKING_GLSL
#define AGLOW_PRT_BAKE_BAKING_GLSL

#include "prt/bake/records.h"
#include "prt/bake/tuning.h"
#include "sampling/sphere.glsl"
#include "scene/materials/surface.glsl"

THREADS(GROUP_SIZE, 1);
CONSTANTS(BakeConstants bake);

const uint BAKE_RAY = INDIRECT_RAY | STATIC_RAY;

// Both points are in the bake's space.
bool isVisibleBetween(vec3 from, vec3 to) {
    return from == to || !traceAny(bake.origin + from, to - from, 1.0, BAKE_RAY);
}

// One ray's evidence that its origin is inside a solid. X: it hit the back of a single-sided face. Y: it hit the back
// of any face. Z: it was short.
uvec3 solidTestVotes(vec3 origin, vec3 direction, Hit hit) {
    if (!isHit(hit)) {
        return uvec3(0u);
    }
    SurfaceInteraction interaction = interactionAt(origin, direction, hit);
    return uvec3(interaction.backFace, interaction.fromBehind, hit.t < bake.maxSolidWidth);
}

// Decides from the sum of the votes. With single-sided faces, back faces are enough. With double-sided ones, the inside
// of a sofa differs from a room that was modelled as a box only in its size, so nearly all rays must be short too.
bool isInsideSolid(uvec3 votes, uint rays) {
    vec3 fractions = vec3(votes) / float(rays);
    return fractions.x > bake.backFaceShare ||
           (fractions.y > bake.backFaceShare && fractions.z > MIN_SHORT_RAY_FRACTION);
}

#endif
