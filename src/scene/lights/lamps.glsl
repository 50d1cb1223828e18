// Samples one light of those that no ray can hit: a distant one (the sun or a directional light), or a local one (a
// point, spot or area light).
#ifndef AGLOW_SCENE_LIGHTS_LAMPS_GLSL
#define AGLOW_SCENE_LIGHTS_LAMPS_GLSL

#include "scene/lights/area_lights.glsl"

LightSample sampleDistantLight(DistantLight light, uint use, Surface surface, vec2 onDisc) {
    vec3 toLight = coneDirection(light.toLight, light.versine, onDisc);
    // `irradiance` is that of a facing surface, so it already holds the disc's mean cosine, 1 - versine / 2.
    float cosine = clampedCosine(surface, toLight) / (1.0 - 0.5 * light.versine);
    return LightSample(toLight, FAR_AWAY, light.castsShadow != 0u ? FAR_AWAY : 0.0,
                       light.irradiance * cosine * (use == FOR_BOUNCE ? light.bounce : 1.0), 0.0);
}

bool isAreaLight(LocalLight light) {
    return sceneHasAreaLights && light.shape != POINT_SHAPE;
}

// Whether its shadows have a penumbra, so that more than one ray tells more.
bool castsSoftShadow(LocalLight light) {
    return light.radius > 0.0 && light.fixtureRadius < CASTS_NO_SHADOW;
}

// As in glTF, 1 - (d / range)^4.
float rangeWindow(LocalLight light, float distanceSquared) {
    float overRangeSquared = min(distanceSquared * light.inverseRange * light.inverseRange, 1.0);
    return 1.0 - overRangeSquared * overRangeSquared;
}

// A point's unshadowed irradiance over its intensity, as in glTF: cos / d^2 * window * cone^2.
float pointFalloffOf(LocalLight light, Surface surface) {
    vec3 toLight = light.position - surface.position;
    float distanceSquared = max(dot(toLight, toLight), 1e-20);
    toLight *= inversesqrt(distanceSquared);
    float cone = clamp(light.coneOffset - dot(light.axis, toLight), 0.0, 1.0);
    return rangeWindow(light, distanceSquared) * cone * cone * clampedCosine(surface, toLight) / distanceSquared;
}

// The same for any local light, without noise.
float falloffOf(LocalLight light, Surface surface) {
    if (!isAreaLight(light)) {
        return pointFalloffOf(light, surface);
    }
    AreaLight area;
    bool isInFront = faceAreaLight(light, surface.position, area);
    float window = rangeWindow(light, dot(area.centre, area.centre));
    return isInFront && window > 0.0 ? window * areaLightIrradiance(area, surface.normal) : 0.0;
}

// The same at a fraction of the cost. For an area light it is only an estimate, but above 0 wherever that gives light.
float roughFalloffOf(LocalLight light, Surface surface) {
    AreaLight area;
    if (!isAreaLight(light)) {
        return pointFalloffOf(light, surface);
    }
    return faceAreaLight(light, surface.position, area)
               ? rangeWindow(light, dot(area.centre, area.centre)) *
                     pieceImportance(area, vec2(0.0), vec2(1.0), nearestPointOf(area), surface.normal)
               : 0.0;
}

// A point light's radius only affects the shadow ray, which goes to a point on a disc that faces the surface.
LightSample sampleLocalLight(LocalLight light, uint use, Surface surface, vec2 u) {
    vec3 toLight = light.position - surface.position;
    float falloff = 0.0;
    if (isAreaLight(light)) {
        AreaLight area;
        if (faceAreaLight(light, surface.position, area)) {
            float density;
            AreaLightPoint point = sampleAreaLight(area, surface.normal, u, density);
            falloff =
                rangeWindow(light, dot(toLight, toLight)) * irradiancePerIntensity(point, surface.normal) / density;
            toLight = point.offset;
        }
    } else {
        falloff = pointFalloffOf(light, surface);
        if (light.radius > 0.0) {
            // The disc stays on the surface's side, so that a light beside a wall is not half lost in it.
            float radius = min(light.radius, abs(dot(toLight, surface.faceNormal)));
            vec2 onDisc = radius * concentricDiscPoint(2.0 * u - 1.0);
            toLight += basisAround(safeNormalize(toLight, surface.normal)) * vec3(onDisc, 0.0);
        }
    }
    float lightDistance = max(length(toLight), 1e-10);
    return LightSample(toLight / lightDistance, lightDistance,
                       max(SHADOW_RAY_REACH * lightDistance - light.fixtureRadius, 0.0),
                       light.intensity * falloff * (use == FOR_BOUNCE ? light.bounce : 1.0), 0.0);
}

#endif
