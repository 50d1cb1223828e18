// Shadow rays for direct light that the camera sees, without the shadow terminator's dark triangles.
//
// A smooth surface is made of flat facets. Under grazing light a facet may turn from the light while its shading normal
// does not. A ray then dips under the surface and comes up again, where the curve that the facets stand for would not
// have stopped it. Such a dip is forgiven. The ray must come up through a like facet of the same instance, so it goes
// on from the side on which it began, and no light passes through a wall or a shell. A flat surface forgives nothing.
#ifndef AGLOW_SCENE_LIGHTS_TERMINATOR_GLSL
#define AGLOW_SCENE_LIGHTS_TERMINATOR_GLSL

#include "scene/lights/light_sample.glsl"

// The facets of a dip lie within 45 degrees of the surface's shading normal. Any others form a corner, and not a curve.
const float MIN_FACET_COSINE = 0.7;
const float FLAT_COSINE = 0.999995; // Normals that agree better than this differ only by rounding.
// Light that is steeper than 30 degrees makes no dips. One ends within so many times its facets' size.
const float MAX_DIP_SINE = 0.5;
const float MAX_DIP_FACETS = 8.0;
const uint MAX_DIPS = 2;

// Whether a surface's normals show it to be a facet of a curve. `isFlatAround` says that its surroundings do not.
bool isOnCurve(Surface surface, bool isFlatAround) {
    float cosine = dot(surface.normal, surface.faceNormal);
    return cosine > MIN_FACET_COSINE && (cosine < FLAT_COSINE || !isFlatAround);
}

bool hasEqualNormals(Triangle triangle) {
    uvec3 corners = sceneCorners(triangle.indices);
    uint normal = sceneVertex(corners.x).normal;
    return normal == sceneVertex(corners.y).normal && normal == sceneVertex(corners.z).normal;
}

// 1 if a ray may be going down into a dip at this facet, -1 if it may be coming up, and 0 if the facet is a true
// blocker.
int dipDirection(SurfaceInteraction facet, Surface surface, vec3 toLight) {
    float cosine = dot(facet.normal, surface.normal); // Its normal is on the ray's side.
    bool isOwnCurve = abs(cosine) > MIN_FACET_COSINE && dot(facet.normal, toLight) > -MAX_DIP_SINE &&
                      distance(facet.position, surface.position) < MAX_DIP_FACETS * spanOf(facet) &&
                      !hasEqualNormals(facet.triangle);
    return isOwnCurve && dot(shadingNormalAt(facet, attributesOf(facet, 0u)), toLight) * cosine > 0.0
               ? int(sign(cosine))
               : 0;
}

// Follows a ray down into a dip, no further away than `blockerDistance`, and up again. Returns where it comes up, or
// the surface's own position if it does not.
vec3 followDip(Surface surface, LightSample light, vec3 origin, float blockerDistance) {
    vec3 toLight = light.toLight;
    uint dippedInto = NO_INSTANCE;
    float limit = 1.001 * blockerDistance;
    [[dont_unroll]] for (int wanted = 1; wanted >= -1; wanted -= 2) {
        Hit hit = traceClosest(origin, toLight, limit, SHADOW_RAY);
        if (!isHit(hit)) {
            return surface.position;
        }
        SurfaceInteraction facet = interactionAt(origin, toLight, hit);
        if (dipDirection(facet, surface, toLight) != wanted || (wanted < 0 && facet.triangle.instance != dippedInto)) {
            return surface.position;
        }
        dippedInto = facet.triangle.instance;
        // A light that lies under the surface is never reached.
        limit = min(MAX_DIP_FACETS * spanOf(facet), light.shadowDistance - distance(facet.position, surface.position));
        facet.normal = -facet.normal;
        origin = offsetRayOrigin(facet, -toLight);
    }
    return origin;
}

// Like traceShadowRay, but it forgives dips.
Shadow traceDirectShadowRay(LightSample light, Surface surface) {
    Shadow shadow = NO_SHADOW;
    vec3 origin = surface.position;
    bool goesOn = needsShadowRay(light);
    [[dont_unroll]] for (uint dips = 0u; goesOn; ++dips) {
        float limit = light.shadowDistance - distance(origin, surface.position);
        shadow = traceShadow(origin, light.toLight, limit, SHADOW_RAY);
        goesOn = isHit(shadow.blocker) && surface.isCurved && dips < MAX_DIPS &&
                 dot(surface.normal, light.toLight) < MAX_DIP_SINE &&
                 dipDirection(interactionAt(origin, light.toLight, shadow.blocker), surface, light.toLight) != 0;
        if (goesOn) {
            origin = followDip(surface, light, origin, shadow.blocker.t);
            goesOn = origin != surface.position;
        }
    }
    return shadow;
}

#endif
