// The sky: its radiance, and importance sampling of its image. An atmosphere is smooth, and is not sampled.
//
// A sample picks a cell of the equirectangular image by a cdf, and then a point around the cell's centre by a tent. The
// pdf is therefore the bilinear interpolation of the cells' probabilities, and spreads a sun as the texture filter
// does.
#ifndef AGLOW_SCENE_LIGHTS_SKY_GLSL
#define AGLOW_SCENE_LIGHTS_SKY_GLSL

#include "aglow/shaders/detail/sky_lookup.glsl"
#include "sampling/sphere.glsl"
#include "scene/bindings.glsl"

const float MAX_DISC_RADIANCE = 1e29; // Below what finiteOrBlack refuses.

bool skyHasImage() {
    return scene.skyColumns != 0u;
}

bool skyIsAtmosphere() {
    return scene.skyIsAtmosphere != 0u;
}

// Vulkan allows atan an error that is wider than a texel of a large image. A step of Newton's method makes it the
// inverse of the device's own sine and cosine. (x, y) must be of unit length.
float refinedAngle(float y, float x) {
    float angle = atan(y, x);
    return angle + (y * cos(angle) - x * sin(angle));
}

vec2 skyUv(vec3 direction) {
    float sine = length(direction.xz);
    float azimuth = sine > 1e-10 ? refinedAngle(direction.x / sine, -direction.z / sine) : 0.0;
    return vec2(fract(azimuth / (2.0 * PI) + 0.5 + scene.skyTurns), refinedAngle(sine, direction.y) / PI);
}

vec3 skyTexel(vec2 uv) {
    return textureLod(sampler2D(sceneSkyImage, sceneSampler), uv, 0.0).rgb;
}

// One return: with an early one, lavapipe 22 folds the radiance into the shader, and compiles it anew for each value.
vec3 skyRadiance(vec3 direction) {
    vec3 texel = vec3(1.0);
    if (skyHasImage() || skyIsAtmosphere()) {
        texel = skyTexel(skyHasImage() ? skyUv(direction) : aglowSkyUv(direction, scene.skySunward));
    }
    return scene.skyRadiance * texel;
}

// The same in less code, for a shader that is specialised for skies without an image.
vec3 smoothSkyRadiance(vec3 direction) {
    vec3 texel = vec3(1.0);
    if (skyIsAtmosphere()) {
        texel = skyTexel(aglowSkyUv(direction, scene.skySunward));
    }
    return scene.skyRadiance * texel;
}

// For camera rays, which see the sun's disc in an atmosphere. To any other ray the sun is a light that is sampled.
vec3 seenSkyRadiance(vec3 direction) {
    DistantLight sun = sceneDistantLights[0];
    vec3 disc = aglowDiscRadiance(direction, sun.toLight, sun.irradiance, sun.versine);
    return skyRadiance(direction) + (skyIsAtmosphere() ? min(disc, MAX_DISC_RADIANCE) : vec3(0.0));
}

// The pdf per solid angle. The whole image covers 2 pi^2 sin(theta) for each unit of its area, so
//
//     pdf = bilinear(P(cell)) cells / (2 pi^2 sin(theta))
float skyPdfAt(vec2 uv, float sinTheta) {
    ivec2 cells = ivec2(scene.skyColumns, scene.skyRows);
    vec2 inCells = uv * vec2(cells) - 0.5;
    float probability = 0.0;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 cell = clamp(ivec2(floor(inCells)) + ivec2(i & 1, i >> 1), ivec2(0), cells - 1);
        vec2 bilinear = mix(1.0 - fract(inCells), fract(inCells), vec2(i & 1, i >> 1));
        int index = cell.y * cells.x + cell.x;
        probability += bilinear.x * bilinear.y * (sceneSkyCdf[index] - (index > 0 ? sceneSkyCdf[index - 1] : 0.0));
    }
    return probability * float(cells.x * cells.y) / (2.0 * PI * PI * max(sinTheta, 1e-6));
}

// The pdf with which sampleSkyImage would have chosen a direction.
float skyImagePdf(vec3 direction) {
    return skyPdfAt(skyUv(direction), length(direction.xz));
}

struct SkySample {
    vec3 direction;
    vec3 radiance; // This and the pdf come from the sampled point of the image, so the two always agree.
    float pdf;
};

SkySample sampleSkyImage(float u, vec2 inCell) {
    uint first = 0u;
    for (uint last = scene.skyColumns * scene.skyRows - 1u; first < last;) {
        uint middle = (first + last) / 2u;
        bool isLater = sceneSkyCdf[middle] <= u;
        first = isLater ? middle + 1u : first;
        last = isLater ? last : middle;
    }
    vec2 centred = 2.0 * inCell - 1.0;
    vec2 tent = sign(centred) * (1.0 - sqrt(1.0 - abs(centred)));
    vec2 uv =
        (vec2(first % scene.skyColumns, first / scene.skyColumns) + 0.5 + tent) / vec2(scene.skyColumns, scene.skyRows);
    uv = 1.0 - abs(1.0 - abs(uv)); // What lies beyond an edge is folded back, as the filter clamps there.
    float sinTheta = sin(PI * min(uv.y, 1.0 - uv.y));
    float turns = uv.x - 0.5 - scene.skyTurns;
    vec3 around = aroundZ(sinTheta, cos(PI * uv.y), turns - round(turns));
    return SkySample(vec3(around.y, around.z, -around.x), scene.skyRadiance * skyTexel(uv), skyPdfAt(uv, sinTheta));
}

#endif
