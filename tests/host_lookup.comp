#version 460
// A shader as a host would write it: it includes nothing but the public header.
#define AGLOW_SET 1
#include <aglow/shaders/irradiance.glsl>

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Result {
    vec3 irradiance;
};

void main() {
    irradiance = aglowIrradiance(vec3(2.0, 0.0, 2.0), vec3(0.0, 1.0, 0.0));
}
