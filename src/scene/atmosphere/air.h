// The Earth's air, and the sunlight that reaches a point in it. Both C++ and GLSL read this. Lengths are in km.
//
// Bruneton and Neyret 2008, "Precomputed Atmospheric Scattering".
// Hillaire 2020, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique".
// Chapman 1931, "The absorption and dissociative or ionizing effect of monochromatic radiation in an atmosphere on a
// rotating earth, part II".
// Ren and MacKenzie 2007, "Closed-form approximations to the error and complementary error functions".
#ifndef AGLOW_SCENE_ATMOSPHERE_AIR_H
#define AGLOW_SCENE_ATMOSPHERE_AIR_H

#include "base/shared.h"

#ifdef __cplusplus
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#define AGLOW_AIR_FUNCTION inline
#else
#define AGLOW_AIR_FUNCTION
#endif

AGLOW_SHARED_BEGIN(scene::air)

#ifdef __cplusplus
using glm::abs, glm::exp, glm::max, glm::min, glm::smoothstep, glm::sqrt;
#endif

const float EARTH_RADIUS = 6360;
const float AIR_HEIGHT = 100;
const float SUN_RADIUS = 0.004625F; // In radians.

// The coefficients are per km at a layer's densest. Each is a spectrum's linear sRGB under sunlight, over the
// sunlight's own. Molecules scatter as wavelength^-4, from 13.56e-3 at 550 nm, and aerosols as wavelength^-1, from
// 25e-3. Both thin out exponentially with height.
const vec3 RAYLEIGH_SCATTERING = vec3(7.19e-3F, 13.77e-3F, 32.52e-3F);
const float RAYLEIGH_HEIGHT = 8;
const vec3 MIE_EXTINCTION = vec3(21.5e-3F, 25.2e-3F, 31.2e-3F);
const float MIE_ALBEDO = 0.9F;
const float MIE_ASYMMETRY = 0.76F;
const float MIE_HEIGHT = 1.2F;
// Ozone only absorbs, and keeps the zenith blue at dusk. Its density is a tent, which holds 300 Dobson units.
const vec3 OZONE_ABSORPTION = vec3(2.46e-3F, 1.79e-3F, 0.0F);
const float OZONE_HEIGHT = 25;
const float OZONE_HALF_WIDTH = 15;

// From the densities of molecules, aerosols and ozone. Their integrals along a ray give its optical depth instead.
AGLOW_AIR_FUNCTION vec3 extinctionOf(vec3 amounts, float haze) {
    return amounts.x * RAYLEIGH_SCATTERING + haze * amounts.y * MIE_EXTINCTION + amounts.z * OZONE_ABSORPTION;
}

// Below, a ray starts at `height`, `mu` is the cosine of its angle from the zenith, and `perigee` is the least distance
// of its line from the Earth's centre.

// The integral of exp(-height / H) along a ray to space. For a rising ray at the radius r that is Chapman's function,
//
//     exp(-height / H) sqrt(pi r H / 2) erfcx(mu sqrt(r / (2 H)))
//     erfcx(y) = a / ((a - 1) sqrt(pi) y + sqrt(pi y^2 + a^2)), to 0.3% with a = 2.911
//
// A falling ray is its whole line, less the rising ray that goes the opposite way.
AGLOW_AIR_FUNCTION float exponentialColumn(float height, float mu, float perigee, float scaleHeight) {
    const float a = 2.911F;
    const float level = sqrt(1.5707963F * (EARTH_RADIUS + height) * scaleHeight);
    const float y = abs(mu) * level / scaleHeight; // Times sqrt(pi).
    const float rising = exp(-height / scaleHeight) * level * a / ((a - 1.0F) * y + sqrt(y * y + a * a));
    const float line = 2.0F * level * exp(min(EARTH_RADIUS - perigee, 0.0F) / scaleHeight);
    return mu >= 0.0F ? rising : max(line - rising, 0.0F);
}

// The integral of max(top - height, 0) along a ray. That is nearly a parabola, so Simpson's rule gives it.
AGLOW_AIR_FUNCTION float rampColumn(float height, float mu, float perigee, float top) {
    const float radius = EARTH_RADIUS + top;
    const float last = sqrt(max((radius - perigee) * (radius + perigee), 0.0F)); // These are measured from the perigee.
    const float first = max((EARTH_RADIUS + height) * mu, -last);
    const float middle = 0.5F * (first + last);
    const float atMiddle = radius - sqrt(perigee * perigee + middle * middle);
    return max(last - first, 0.0F) * (max(top - height, 0.0F) + 4.0F * atMiddle) / 6.0F;
}

// The fraction of the sun's light that arrives, with the part of its disc that the Earth hides.
AGLOW_AIR_FUNCTION vec3 sunTransmittance(float height, float sunMu, float haze) {
    const float radius = EARTH_RADIUS + height;
    const float horizonMu = -sqrt(height * (radius + EARTH_RADIUS)) / radius;
    const float mu = max(sunMu, horizonMu);
    const float perigee = radius * sqrt(max(1.0F - mu * mu, 0.0F));
    // A tent is the second difference of a ramp.
    const float ozone = rampColumn(height, mu, perigee, OZONE_HEIGHT + OZONE_HALF_WIDTH) -
                        2.0F * rampColumn(height, mu, perigee, OZONE_HEIGHT) +
                        rampColumn(height, mu, perigee, OZONE_HEIGHT - OZONE_HALF_WIDTH);
    const vec3 columns = vec3(exponentialColumn(height, mu, perigee, RAYLEIGH_HEIGHT),
                              exponentialColumn(height, mu, perigee, MIE_HEIGHT), max(ozone, 0.0F) / OZONE_HALF_WIDTH);
    return smoothstep(-SUN_RADIUS, SUN_RADIUS, sunMu - horizonMu) * exp(-extinctionOf(columns, haze));
}

AGLOW_SHARED_END

#endif
