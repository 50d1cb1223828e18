#version 460
// The light that has scattered once or more, by height and by the sun's elevation, under a solar irradiance of 1
// (Hillaire 2020, section 5.5). It is taken to be isotropic, and the same all around a point. Then each order of
// scattering is the last one times f, the fraction of an even light that the air sends back, and
//
//     mean radiance = mean over the sphere of the light that has scattered once / (1 - f)
//
// That is a poor guess in twilight and in thick haze, where the light is far from the same all around. So a second
// dispatch gathers the light once more, from the sun and from the first one's table.
//
// Each work group makes a texel, and each of its threads marches one ray.
#include "gpu/pass.glsl"

#include "scene/atmosphere/march.glsl"

const uint RAYS = SCATTERING_ELEVATIONS * SCATTERING_AZIMUTHS;

THREADS(RAYS, 1);
READS_IMAGE(0, guess);
PASS_BINDING(1) uniform sampler linear;
WRITES_IMAGE(2, table);
CONSTANTS(AtmosphereConstants air);

shared vec3 radiances[RAYS];
shared vec3 returns[RAYS];

vec3 guessedLight(float sunMu, float row) {
    vec3 light = vec3(0.0);
    if (air.hasGuess != 0u) {
        light = decodeScattering(textureLod(sampler2D(guess, linear), scatteringUv(sunMu, row), 0.0).rgb);
    }
    return light;
}

void main() {
    bool isIrradiance = gl_WorkGroupID.y == SCATTERING_HEIGHTS;
    float height = isIrradiance ? 0.0 : heightOfRow(gl_WorkGroupID.y);
    float sunMu = sunMuOfColumn(gl_WorkGroupID.x);

    // mu = s |s| crowds the rays at the horizon, which holds all of the light in twilight. The two sides of the sun are
    // alike, so the azimuths cover one.
    uint thread = gl_LocalInvocationIndex;
    float s = 2.0 * (float(thread / SCATTERING_AZIMUTHS) + 0.5) / float(SCATTERING_ELEVATIONS) - 1.0;
    float mu = s * abs(s);
    float weight = 2.0 * abs(s) / float(RAYS);
    float azimuth = PI * (float(thread % SCATTERING_AZIMUTHS) + 0.5) / float(SCATTERING_AZIMUTHS);
    float sunCos = mu * sunMu + sqrt((1.0 - mu * mu) * max(1.0 - sunMu * sunMu, 0.0)) * cos(azimuth);

    float along = (EARTH_RADIUS + height) * mu;
    float discriminant = along * along - height * (2.0 * EARTH_RADIUS + height);
    bool hitsGround = mu < 0.0 && discriminant >= 0.0;
    float reach = hitsGround ? max(-along - sqrt(discriminant), 0.0) : distanceToSpace(height, mu);

    vec3 transmittance = vec3(1.0);
    vec3 radiance = vec3(0.0);
    vec3 returned = vec3(0.0);
    [[dont_unroll]] for (uint i = 0u; i < SCATTERING_STEPS; ++i) {
        AirStep here =
            stepThroughAir(AirRay(height, mu, sunMu, sunCos, reach), i, SCATTERING_STEPS, air.haze, transmittance);
        radiance += (here.rayleigh + here.mie) * (sunTransmittance(here.height, here.sunMu, air.haze) / (4.0 * PI) +
                                                  guessedLight(here.sunMu, rowOfHeight(here.height)));
        returned += here.rayleigh + here.mie;
    }
    if (hitsGround) {
        float groundMu = ((EARTH_RADIUS + height) * sunMu + reach * sunCos) / EARTH_RADIUS;
        vec3 irradiance = max(groundMu, 0.0) * sunTransmittance(0.0, groundMu, air.haze) +
                          guessedLight(groundMu, float(SCATTERING_HEIGHTS));
        radiance += transmittance * air.groundAlbedo / PI * irradiance;
    }
    radiances[thread] = radiance * weight * (isIrradiance ? 4.0 * PI * max(mu, 0.0) : 1.0);
    returns[thread] = air.hasGuess != 0u ? vec3(0.0) : returned * weight;

    barrier();
    if (thread == 0u) {
        vec3 sum = vec3(0.0);
        vec3 f = vec3(0.0);
        [[dont_unroll]] for (uint i = 0u; i < RAYS; ++i) {
            sum += radiances[i];
            f += returns[i];
        }
        imageStore(table, ivec2(gl_WorkGroupID.xy), vec4(encodeScattering(sum / (1.0 - f)), 0.0));
    }
}
