// The sum over some lamps, and what the application gets of it.
#ifndef AGLOW_SHADOWS_LAMPS_LAMP_LIGHT_GLSL
#define AGLOW_SHADOWS_LAMPS_LAMP_LIGHT_GLSL

#include "sampling/color.glsl"
#include "shadows/records.h"
#include "view/screen.glsl"

layout(constant_id = SPEC_RATIO) const bool wantsRatio = false;

// The unshadowed irradiance, in its two parts. Only the ratio needs the second.
struct LampLight {
    vec3 visible;
    vec3 blocked;
};

const LampLight NO_LAMP_LIGHT = LampLight(vec3(0.0), vec3(0.0));

void addLamp(inout LampLight sum, vec3 unshadowed, vec3 visibility) {
    sum = LampLight(sum.visible + unshadowed * visibility, sum.blocked + unshadowed * (1.0 - visibility));
}

// It is 1 where no lamp shines.
vec3 ratioOf(LampLight light) {
    vec3 visible = finiteOrBlack(light.visible);
    vec3 blocked = finiteOrBlack(light.blocked);
    return mix(visible / max(visible + blocked, 1e-37), vec3(1.0), equal(blocked, vec3(0.0)));
}

vec4 outputOf(LampLight light) {
    return vec4(wantsRatio ? ratioOf(light) : finiteOrBlack(light.visible) * screen.exposure, 1.0);
}

#endif
