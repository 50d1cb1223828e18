#version 460

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 stored;

void main() {
    stored = vec4(normal, 0.0);
}
