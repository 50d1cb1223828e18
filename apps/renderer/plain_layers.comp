#version 460
// Transparent layers without indirect light.
#include "gpu/pass.glsl"

#include "scene/materials/finish.glsl"

vec3 indirectIrradiance(Surface surface, vec3 viewer) {
    return vec3(0.0);
}

vec3 reflectedRadiance(Surface surface, Lobe lobe, uint layer) {
    return vec3(0.0);
}

#include "renderer/layers.glsl"
