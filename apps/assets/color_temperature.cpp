// Krystek 1985, "An Algorithm to Calculate Correlated Colour Temperature": the Planckian locus as rational functions.
#include "assets/color_temperature.h"

#include "base/math.h"

namespace aglow::assets {
namespace {

dvec3 srgbOnPlanckianLocus(double t) {
    // The chromaticity in CIE 1960's coordinates.
    const double u =
        (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (1 + t * (8.42420235e-4 + t * 7.08145163e-7));
    const double v = // NOLINTNEXTLINE(modernize-use-std-numbers): it is near 1 / pi by chance.
        (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (1 + t * (-2.89741816e-5 + t * 1.61456053e-7));
    const dvec3 xyz(3 * u, 2 * v, 4 - u - 10 * v);
    const dmat3 srgbFromXyz(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
    return glm::max(srgbFromXyz * xyz, 0.0); // Below 1900 K it is redder than sRGB can be.
}

} // namespace

vec3 blackbodyColor(float kelvin) {
    const vec3 color = srgbOnPlanckianLocus(kelvin) / srgbOnPlanckianLocus(6500);
    return color / luminance(color);
}

} // namespace aglow::assets
