// Highlights: the light of the sun or of one lamp, summed over a specular lobe.
//
// A light that has a size is estimated by pairs of samples, one from the light and one from the lobe. The first suits a
// rough surface and the second a mirror, and MIS with the balance heuristic combines them. Either adds
//
//     L D V cos / (1 / omega + lobePdf),   where omega is the solid angle that a sample of the light stands for
//
// None of this needs a ray. One of the samples is kept, in proportion to its light, for the caller's shadow ray.
#ifndef AGLOW_SCENE_LIGHTS_HIGHLIGHTS_GLSL
#define AGLOW_SCENE_LIGHTS_HIGHLIGHTS_GLSL

#include "sampling/brdf.glsl"
#include "scene/lights/light_sampler.glsl"

struct Highlight {
    vec4 light; // Unshadowed, as lobeLight has it.
    LightSample ray;
};

const Highlight NO_HIGHLIGHT = Highlight(vec4(0.0), NO_LIGHT_SAMPLE);

// Weighted reservoir sampling. `u` picks the ray, and is stretched back to the unit interval.
void addHighlight(inout Highlight sum, Highlight added, inout float u) {
    float weight = luminance(added.light.rgb);
    if (weight > 0.0) {
        sum.light += added.light;
        float probability = min(weight / luminance(sum.light.rgb), 1.0);
        if (u < probability) {
            sum.ray = added.ray;
        }
        u = min(u < probability ? u / probability : (u - probability) / (1.0 - probability), ONE_MINUS_EPSILON);
    }
}

// `facing` is a sample whose irradiance is that on a surface which faces it.
Highlight highlightOfSample(LightSample facing, float solidAngle, Surface surface, Lobe lobe) {
    float weight = isAboveHorizon(surface, facing.toLight)
                       ? lobeValue(lobe, facing.toLight) / (1.0 + solidAngle * lobePdf(lobe, facing.toLight))
                       : 0.0;
    facing.irradiance *= weight;
    return Highlight(lobeLight(lobe, facing.toLight, facing.irradiance), facing);
}

// `facing` aims at the centre of a distant light that has a size.
Highlight discHighlight(DistantLight light, LightSample facing, Surface surface, Lobe lobe, vec3 u, uint pairs) {
    facing.irradiance /= float(pairs) * (1.0 - 0.5 * light.versine);
    Highlight sum = NO_HIGHLIGHT;
    [[dont_unroll]] for (uint i = 0u; i < 2u * pairs; ++i) {
        vec2 point = latticePoint(i / 2u, pairs, u.xy);
        facing.toLight =
            i % 2u == 0u ? coneDirection(light.toLight, light.versine, discPoint(point)) : sampleLobe(lobe, point);
        vec3 chord = facing.toLight - light.toLight;
        if (i % 2u == 0u || dot(chord, chord) < 2.0 * light.versine) {
            addHighlight(sum, highlightOfSample(facing, 2.0 * PI * light.versine, surface, lobe), u.z);
        }
    }
    return sum;
}

// `u` shifts a lattice of so many pairs. Without any, the light counts as a single direction.
Highlight distantHighlight(DistantLight light, Surface surface, Lobe lobe, vec3 u, uint pairs) {
    LightSample facing =
        LightSample(light.toLight, FAR_AWAY, light.castsShadow != 0u ? FAR_AWAY : 0.0, light.irradiance, 0.0);
    return pairs == 0u || light.versine == 0.0 ? highlightOfSample(facing, 0.0, surface, lobe)
                                               : discHighlight(light, facing, surface, lobe, u, pairs);
}

Highlight areaHighlight(LocalLight light, Surface surface, Lobe lobe, vec3 u, uint pairs) {
    Highlight sum = NO_HIGHLIGHT;
    AreaLight area;
    bool isInFront = faceAreaLight(light, surface.position, area);
    vec3 intensity = light.intensity * rangeWindow(light, dot(area.centre, area.centre)) / float(pairs);
    [[dont_unroll]] for (uint i = 0u; isInFront && i < 2u * pairs; ++i) {
        vec2 point = latticePoint(i / 2u, pairs, u.xy);
        AreaLightPoint onLight = areaLightPoint(area, 2.0 * point - 1.0);
        if (i % 2u != 0u) {
            onLight = intersectAreaLight(area, sampleLobe(lobe, point));
        }
        float lightDistance = max(length(onLight.offset), 1e-10);
        float falloff = onLight.facing / lightDistance / (lightDistance * lightDistance);
        LightSample facing =
            LightSample(onLight.offset / lightDistance, lightDistance,
                        max(SHADOW_RAY_REACH * lightDistance - light.fixtureRadius, 0.0), intensity * falloff, 0.0);
        addHighlight(sum, highlightOfSample(facing, falloff * frontalArea(area), surface, lobe), u.z);
    }
    return sum;
}

// A point light's radius only softens its shadow, so its highlight has a closed form.
Highlight pointHighlight(LocalLight light, Surface surface, Lobe lobe, vec3 u) {
    light.shape = POINT_SHAPE; // The compiler then leaves out the sampling of areas.
    LightSample ray = sampleLocalLight(light, FOR_DIRECT_LIGHT, surface, u.xy);
    vec3 toCentre = safeNormalize(light.position - surface.position, surface.normal);
    float cosine = clampedCosine(surface, toCentre);
    ray.irradiance *= cosine > 0.0 ? lobeValue(lobe, toCentre) / cosine : 0.0;
    return Highlight(lobeLight(lobe, toCentre, ray.irradiance), ray);
}

Highlight localHighlight(LocalLight light, Surface surface, Lobe lobe, vec3 u, uint pairs) {
    return isAreaLight(light) ? areaHighlight(light, surface, lobe, u, pairs) : pointHighlight(light, surface, lobe, u);
}

// The highlight of a light that was picked among many, as an estimate of theirs.
Highlight pickedHighlight(PickedLight picked, Surface surface, Lobe lobe, vec3 u) {
    LocalLight light = sceneLocalLights[picked.index];
    light.intensity *= picked.probability > 0.0 ? 1.0 / picked.probability : 0.0;
    return localHighlight(light, surface, lobe, u, 1u);
}

Preference preferenceFor(Lobe lobe) {
    return Preference(vec3(0.0), 0.0, mirrorDirection(lobe), 2.0 * lobe.alpha);
}

// Light that has crossed a transparent layer keeps its mean Schlick weight.
vec4 tinted(vec4 light, vec3 transmittance) {
    vec3 through = light.rgb * transmittance;
    return vec4(through, light.a * (luminance(through) / max(luminance(light.rgb), 1e-37)));
}

#endif
