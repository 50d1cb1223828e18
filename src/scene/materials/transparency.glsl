// Rays that carry light through transparent surfaces. Those are thin, so a ray goes straight on.
//
// A shadow ray multiplies the transmittances of all the layers that it crosses. A bounce either stops at a layer or
// goes on, at random, and is weighted to make up for the other choice.
#ifndef AGLOW_SCENE_MATERIALS_TRANSPARENCY_GLSL
#define AGLOW_SCENE_MATERIALS_TRANSPARENCY_GLSL

#include "sampling/random.glsl"
#include "scene/materials/surface.glsl"

const uint MAX_LAYERS = 32; // The next one counts as opaque.

Opacity opacityOf(SurfaceInteraction interaction) {
    return opacityAt(interaction.triangle.instance, interaction.triangle.indices,
                     barycentricWeights(interaction.triangle, interaction.position, interaction.normal));
}

struct Shadow {
    vec3 transmittance;
    Hit blocker; // What has stopped the ray, or else the last layer that it crossed, if any.
};

const Shadow NO_SHADOW = Shadow(vec3(1.0), Hit(FAR_AWAY, NO_TRIANGLE, NO_INSTANCE));

Shadow traceShadow(vec3 origin, vec3 direction, float limit, uint kind) {
    Shadow shadow = NO_SHADOW;
    bool goesOn = true;
    [[dont_unroll]] for (uint layer = 0u; goesOn; ++layer) {
        Hit hit = traceLayer(origin, direction, limit, kind, true, layer != 0u ? shadow.blocker.t : 0.0);
        goesOn = isTransparent(hit) && layer < MAX_LAYERS;
        if (isHit(hit)) {
            shadow.transmittance *= goesOn ? opacityOf(interactionAt(origin, direction, hit)).transmittance : vec3(0.0);
            shadow.blocker = hit;
        }
        goesOn = sceneHasTransparency && goesOn && shadow.transmittance != vec3(0.0);
    }
    return shadow;
}

// Where a bounce has stopped.
struct PathHit {
    Hit hit;
    vec3 tint;          // Multiplies the light of the sky, or the emission of the hit.
    float albedoFactor; // Beside the tint, it multiplies the light that the hit reflects.
};

// `u` is uniform from 0 to 1. With `findsGlow`, even clear glass stops some rays if it emits. Without, a ray stops only
// as often as light is absorbed, so the tint of one that goes on has a mean of 1.
PathHit tracePath(vec3 origin, vec3 direction, float limit, uint kind, float u, const bool findsGlow) {
    PathHit path = PathHit(Hit(0.0, NO_TRIANGLE, NO_INSTANCE), vec3(1.0), 1.0);
    bool goesOn = true;
    [[dont_unroll]] for (uint layer = 0u; goesOn; ++layer) {
        path.hit = traceLayer(origin, direction, limit, kind, false, path.hit.t);
        goesOn = false;
        if (isTransparent(path.hit) && layer < MAX_LAYERS) {
            SurfaceInteraction interaction = interactionAt(origin, direction, path.hit);
            Opacity opacity = opacityOf(interaction);
            bool emits = findsGlow &&
                         sceneMaterials[sceneInstances[interaction.triangle.instance].material].emission != vec3(0.0);
            float passing = min(dot(opacity.transmittance, vec3(1.0 / 3.0)), emits ? 1.0 - 0.5 * opacity.alpha : 1.0);
            goesOn = u < passing;
            path.tint *= goesOn ? opacity.transmittance / passing : vec3(opacity.alpha / max(1.0 - passing, 1e-6));
            path.albedoFactor = goesOn ? 1.0 : opacity.coverage / max(opacity.alpha, 1e-6);
            u = min(u / max(passing, 1e-30), ONE_MINUS_EPSILON);
        }
    }
    return path;
}

PathHit tracePath(vec3 origin, vec3 direction, float limit, uint kind, float u) {
    return tracePath(origin, direction, limit, kind, u, true);
}

// The surface at which a bounce has stopped, with the weights in its albedo and its emission. `spread` is the ray's
// width per unit of distance, and `direction` must be of unit length.
Surface surfaceAt(vec3 origin, vec3 direction, PathHit path, float spread) {
    Surface surface = surfaceOf(interactionAt(origin, direction, path.hit), direction, spread * path.hit.t);
    surface.albedo *= path.tint * path.albedoFactor;
    surface.emission *= path.tint;
    return surface;
}

#endif
