#version 460
// The sky in some directions: as it lights the scene, as a camera sees it, and as an application draws it.
#include "gpu/pass.glsl"

#include "scene/lights/sky.glsl"

THREADS(64, 1);
READS(0, vec4 directions[]);
READS_IMAGE(1, atmosphereImage);
PASS_BINDING(2) uniform sampler linear;
WRITES(3, mat3x4 results[]);
CONSTANTS(vec3 toSun; float diameterRadians; vec3 solarIrradiance; uint count; vec3 sunIrradiance);

#define AGLOW_SKY_IMAGE(uv) textureLod(sampler2D(atmosphereImage, linear), uv, 0.0)
#include <aglow/shaders/sky.glsl>

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count) {
        vec3 direction = directions[i].xyz;
        vec3 drawn = aglowSkyRadiance(direction, toSun, solarIrradiance) +
                     aglowSunRadiance(direction, toSun, sunIrradiance, diameterRadians);
        results[i] = mat3x4(vec4(skyRadiance(direction), 0.0), vec4(seenSkyRadiance(direction), 0.0), vec4(drawn, 0.0));
    }
}
