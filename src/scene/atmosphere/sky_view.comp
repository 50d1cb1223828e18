#version 460
// The sky as it is seen from the ground, without the sun (Hillaire 2020, section 5.3). Along each texel's ray,
//
//     radiance = integral of T(t) scattering (phase T(to the sun) + multiply scattered light) dt + T(end) ground
//
// aglowSkyUv says which ray a texel has.
#include "gpu/pass.glsl"

#include "aglow/shaders/detail/sky_layout.glsl"
#include "scene/atmosphere/march.glsl"

THREADS(8, 8);
READS_IMAGE(0, multipleScattering);
PASS_BINDING(1) uniform sampler linear;
WRITES_IMAGE(2, sky);
CONSTANTS(AtmosphereConstants air);

vec3 scatteredLight(float sunMu, float row) {
    return decodeScattering(textureLod(sampler2D(multipleScattering, linear), scatteringUv(sunMu, row), 0.0).rgb);
}

float rayleighPhase(float cosine) {
    return 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
}

// Cornette and Shanks 1992.
float miePhase(float cosine) {
    const float g = MIE_ASYMMETRY;
    float spread = 1.0 + g * g - 2.0 * g * cosine;
    return 2.0 * rayleighPhase(cosine) * (1.0 - g * g) / ((2.0 + g * g) * spread * sqrt(spread));
}

void main() {
    vec2 at = vec2(gl_GlobalInvocationID.xy) / vec2(AGLOW_SKY_COLUMNS - 1, AGLOW_SKY_ROWS - 1);
    float down = 2.0 * at.y - 1.0;
    vec2 view = normalize(vec2(1.0 - down * down, -down * abs(down))); // Level, and up.
    float sunward = air.toSun.x * (1.0 - 2.0 * at.x * at.x);
    float sunCos = view.x * sunward + view.y * air.toSun.y;

    // The horizon must be level, as the scene's is. So the ground is a plane that ends where the true horizon would be,
    // and a ray to it passes through the air at ground level.
    bool seesGround = down > 0.0;
    AirRay ray = AirRay(0.0, view.y, air.toSun.y, sunCos, distanceToSpace(0.0, view.y));
    if (seesGround) {
        float reach = VIEWER_HEIGHT / (sqrt(VIEWER_HEIGHT / (2.0 * EARTH_RADIUS)) - view.y);
        ray = AirRay(0.0, 0.0, air.toSun.y, sunward, reach);
    }

    vec2 phases = vec2(rayleighPhase(sunCos), miePhase(sunCos));
    vec3 transmittance = vec3(1.0);
    vec3 radiance = vec3(0.0);
    [[dont_unroll]] for (uint i = 0u; i < SKY_VIEW_STEPS; ++i) {
        AirStep here = stepThroughAir(ray, i, SKY_VIEW_STEPS, air.haze, transmittance);
        radiance +=
            (phases.x * here.rayleigh + phases.y * here.mie) * sunTransmittance(here.height, here.sunMu, air.haze) +
            (here.rayleigh + here.mie) * scatteredLight(here.sunMu, rowOfHeight(here.height));
    }
    if (seesGround) {
        vec3 irradiance = max(air.toSun.y, 0.0) * sunTransmittance(0.0, air.toSun.y, air.haze) +
                          scatteredLight(air.toSun.y, float(SCATTERING_HEIGHTS));
        radiance += transmittance * air.groundAlbedo / PI * irradiance;
    }
    imageStore(sky, ivec2(gl_GlobalInvocationID.xy), vec4(min(radiance * air.gain * AGLOW_SKY_SCALE, 65504.0), 0.0));
}
