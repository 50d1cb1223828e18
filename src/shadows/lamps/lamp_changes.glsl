// Forecasts how a texel's light has changed, from its candidate lamps as they are and as they were a frame ago.
// Declare `LocalLight lastLights[]` and `LampConstants lamps` first.
#ifndef AGLOW_SHADOWS_LAMPS_LAMP_CHANGES_GLSL
#define AGLOW_SHADOWS_LAMPS_LAMP_CHANGES_GLSL

#include "scene/lights/lamps.glsl"
#include "shadows/lamps/lamp_light.glsl"
#include "shadows/lamps/tiles.glsl"

// Exact for a point. An area light's closed form would cost too much for every candidate.
vec3 roughIrradiance(LocalLight lamp, Surface surface) {
    return lamp.intensity * roughFalloffOf(lamp, surface);
}

// What the lamps' own changes have done to the light since the last frame.
struct LampChange {
    LampLight expected;
    float doubt; // How far off that may be.
};

bool hasChanged(uint light) {
    return light >= lastLights.length() || lastLights[light].revision != sceneLocalLights[light].revision;
}

// A lamp that has been added since the last frame was black.
LocalLight lastStateOf(uint light) {
    LocalLight last = sceneLocalLights[light];
    last.intensity = vec3(0.0);
    if (light < lastLights.length()) {
        last = lastLights[light];
        last.position += lamps.originShift;
    }
    return last;
}

// Where a listed lamp is known to be seen or to be hidden, its change is known too. Any other change only adds doubt.
// `count` is the number of lamps that it stands for.
void addChange(inout LampChange change, TileLamp lamp, bool isListed, float count, vec3 irradiance, Surface surface) {
    LocalLight last = lastStateOf(lamp.light);
    vec3 difference = irradiance - roughIrradiance(last, surface);
    float size = largest(abs(difference));
    float visibility = visibilityOf(lamp);
    if (last.fixtureRadius != sceneLocalLights[lamp.light].fixtureRadius) {
        change.doubt += count * largest(irradiance);
    }
    if (isListed && !isAreaLight(last) && !isAreaLight(sceneLocalLights[lamp.light])) {
        addLamp(change.expected, difference, vec3(lamp.visiblePicks / max(lamp.picks, 1e-6))); // 0 if it is hidden.
        change.doubt += size * (sqrt(visibility * (1.0 - visibility)) + MIN_CHANGE_DOUBT * visibility);
    } else {
        change.doubt += size * count * sqrt(visibility);
    }
}

// A key lamp's light is not in the history, but for a trace of error. Under a new label, though, the history is made
// from the last frame's total. Then the lamp's change counts in full, and a texel in its shadow may have been lit until
// now.
void addKeyChange(inout LampChange change, TileLamp lamp, bool isRelabelled, bool isVisible, vec3 irradiance,
                  Surface surface) {
    if (isRelabelled) {
        addChange(change, lamp, true, 1.0, irradiance, surface);
        bool hasMoved = lastStateOf(lamp.light).position != sceneLocalLights[lamp.light].position;
        change.doubt += hasMoved && !isVisible ? visibilityOf(lamp) * largest(irradiance) : 0.0;
    } else {
        change.doubt += KEY_CHANGE_DOUBT * largest(abs(irradiance - roughIrradiance(lastStateOf(lamp.light), surface)));
    }
}

#endif
