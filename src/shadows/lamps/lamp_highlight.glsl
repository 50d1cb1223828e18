// The highlight of a lamp that gets rays of its own.
#ifndef AGLOW_SHADOWS_LAMPS_LAMP_HIGHLIGHT_GLSL
#define AGLOW_SHADOWS_LAMPS_LAMP_HIGHLIGHT_GLSL

#include "scene/lights/highlights.glsl"
#include "shadows/lamps/visibility.glsl"
#include "view/gloss.glsl"

layout(constant_id = SPEC_HIGHLIGHTS) const bool wantsHighlights = false;

Highlight unshadowedHighlight(LocalLight lamp, Surface surface, Lobe lobe, uint stream) {
    if (!sceneHasLocalLights || lamp.shape == DIRECTIONAL_SHAPE) {
        return highlightOfSample(LightSample(-lamp.axis, FAR_AWAY, FAR_AWAY, lamp.intensity, 0.0), 0.0, surface, lobe);
    }
    vec3 u = vec3(0.5);
    if (isAreaLight(lamp)) {
        u = vec3(squareSample(stream + 16u, 0u, 1u), squareSample(stream + 32u, 0u, 1u).x);
    }
    return localHighlight(lamp, surface, lobe, u, HIGHLIGHT_PAIRS);
}

// As lobeLight has it. `visibility` is that of the lamp's diffuse light. A narrow lobe sees only a part of an area
// light, so it traces a ray of its own.
vec4 shadowedHighlight(LocalLight lamp, Surface surface, Lobe lobe, vec3 visibility, uint stream) {
    Highlight highlight = unshadowedHighlight(lamp, surface, lobe, stream);
    if (isAreaLight(lamp) && lamp.shape != DIRECTIONAL_SHAPE && lobe.alpha < MAX_OWN_RAY_ALPHA) {
        visibility = traceShadowRay(highlight.ray, surface, SHADOW_RAY).transmittance;
    }
    return tinted(highlight.light, visibility);
}

vec4 highlightOutputOf(vec4 sum) {
    return withMeanSchlick(sum) * vec4(vec3(screen.exposure), 1.0);
}

#endif
