#version 460
#extension GL_EXT_samplerless_texture_functions : require
#include "draw.glsl"

layout(set = 0, binding = 0) uniform texture2D sunMask;
layout(set = 0, binding = 1) uniform texture2D irradiance;
layout(set = 0, binding = 2) uniform texture2D reflections;
layout(set = 0, binding = 3) uniform texture2D radianceMap;

#define AGLOW_SET 1
#define AGLOW_RADIANCE_MAP(texel) texelFetch(radianceMap, texel, 0)
#include <aglow/shaders/irradiance.glsl>
#include <aglow/shaders/radiance.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

vec3 matte(ivec2 pixel, vec3 baseColor) {
    float direct = sunIrradiance * max(dot(normal, toSun), 0.0) * texelFetch(sunMask, pixel, 0).r;
    vec3 indirect = texelFetch(irradiance, pixel, 0).rgb;
    if (readsProbes != 0u) {
        indirect = aglowIrradianceSeenFrom(position, normal, eye);
    }
    return baseColor / 3.14159265 * (direct + indirect);
}

// For a mirror, the split sum's specular albedo is Schlick's Fresnel term.
vec3 mirror(ivec2 pixel, vec3 baseColor, float roughness) {
    vec3 view = normalize(position - eye);
    vec3 radiance = texelFetch(reflections, pixel, 0).rgb;
    if (readsProbes != 0u) {
        radiance = aglowRadiance(position, normal, reflect(view, normal), roughness, eye);
    }
    return radiance * mix(baseColor, vec3(1.0), pow(1.0 - abs(dot(view, normal)), 5.0));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 material = unpackUnorm4x8(albedo);
    color = vec4(material.a < 1.0 ? mirror(pixel, material.rgb, material.a) : matte(pixel, material.rgb), 1.0);
}
