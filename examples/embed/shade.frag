#version 460
#extension GL_EXT_samplerless_texture_functions : require
#include "draw.glsl"

#define AGLOW_SET 1
#include <aglow/shaders/irradiance.glsl>

layout(set = 0, binding = 0) uniform texture2D sunMask;
layout(set = 0, binding = 1) uniform texture2D irradiance;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float direct = sunIrradiance * max(dot(normal, toSun), 0.0) * texelFetch(sunMask, pixel, 0).r;
    vec3 indirect = texelFetch(irradiance, pixel, 0).rgb;
    if (readsProbes != 0u) {
        indirect = aglowIrradianceSeenFrom(position, normal, eye);
    }
    color = vec4(unpackUnorm4x8(albedo).rgb / 3.14159265 * (direct + indirect), 1.0);
}
