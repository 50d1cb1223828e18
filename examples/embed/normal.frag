#version 460
#include "draw.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 stored;

void main() {
    stored = vec4(normal, unpackUnorm4x8(albedo).a);
}
