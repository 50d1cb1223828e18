#version 460
// A shader as an application would write it: it includes nothing but the public header.
#define AGLOW_SET 1
#include <aglow/shaders/irradiance.glsl>

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Answers {
    vec4 answers[];
};

void main() {
    vec3 position = vec3(0.0, 0.0, -1.0);
    vec3 up = vec3(0.0, 1.0, 0.0);
    answers[0] = vec4(aglowIrradiance(position, up), 0.0);
    answers[1] = vec4(aglowIrradianceSeenFrom(position, up, position + up), 0.0);
    answers[2] = vec4(aglowMeanIrradiance(position + up), 0.0);
    answers[3] = vec4(aglowRoughRadiance(position, up, vec3(-1.0, 0.0, 0.0)), 0.0);
    answers[4] = vec4(aglowRoughRadiance(position, up, vec3(1.0, 0.0, 0.0)), 0.0);
    answers[5] = vec4(aglowCoverage(position + up), 0.0, 0.0, 0.0);
    answers[6] = vec4(aglowCoverage(position + 100.0 * up), 0.0, 0.0, 0.0);
    answers[7] = vec4(aglowResolves(position, 1e-3), aglowResolves(position, 10.0), 0.0, 0.0);
}
