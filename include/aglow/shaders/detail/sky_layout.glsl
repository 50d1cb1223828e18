// How an atmosphere's sky lies in its image. Part of sky.glsl. C++ includes it too.
#ifndef AGLOW_DETAIL_SKY_LAYOUT_GLSL
#define AGLOW_DETAIL_SKY_LAYOUT_GLSL

const int AGLOW_SKY_COLUMNS = 64;
const int AGLOW_SKY_ROWS = 128;

// A texel holds so many times the radiance under a solar irradiance of 1, which keeps twilight within a half float.
const float AGLOW_SKY_SCALE = 8192.0F;

#endif
