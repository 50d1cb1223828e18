#version 460
#include "draw.glsl"

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 faceNormal;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
invariant gl_Position;

void main() {
    position = centre + halfSize * corner;
    normal = faceNormal;
    gl_Position = clipFromWorld * vec4(position, 1.0);
}
