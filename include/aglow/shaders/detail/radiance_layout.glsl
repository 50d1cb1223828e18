// How a radiance map lies in its image. Part of radiance.glsl, and no interface of its own.
//
// Each level is an octahedral map whose outer texels lie on its border. The sharp level comes first. The blurred ones
// stand in a column beside it, from the least rough down.
#ifndef AGLOW_RADIANCE_LAYOUT_GLSL
#define AGLOW_RADIANCE_LAYOUT_GLSL

const int AGLOW_SHARP_SIDE = 128;
const int AGLOW_BLURRED_SIDE = 32;
const int AGLOW_BLURRED_LEVELS = 4;
const float AGLOW_ROUGHNESS_PER_LEVEL = 0.2;
const float AGLOW_MAX_MAP_VALUE = 6e4; // Radiance and distance fit a half float.

#endif
