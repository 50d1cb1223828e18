#include "scene/atmosphere/atmosphere.h"

#include "scene/atmosphere/air.h"
#include "scene/atmosphere/tuning.h"
#include "scene/changes.h"

namespace aglow::scene {
namespace {

// The angle by which the sun is below the horizon, until it no longer lights the sky.
float depressionOf(const Atmosphere& atmosphere) {
    return -std::asin(std::clamp(unitVector(atmosphere.toSun).y, LOWEST_SUN, 0.0F));
}

// The logarithm of how much darker the sky is than at sunset. It is a hyperbola, which begins level.
float twilightDarkening(float depression) {
    return TWILIGHT_DECAY * (std::hypot(depression, TWILIGHT_ONSET) - TWILIGHT_ONSET);
}

float logSkyBrightness(const Atmosphere& atmosphere) {
    return DAY_POWER * std::log(std::max(unitVector(atmosphere.toSun).y, 0.0F) + DAY_OFFSET) -
           twilightDarkening(depressionOf(atmosphere)) + std::log(twilightGain(atmosphere));
}

} // namespace

const char* faultOf(const Atmosphere& atmosphere) {
    if (!isDirection(atmosphere.toSun)) {
        return "the atmosphere's toSun is zero or not finite";
    }
    if (!isLight(atmosphere.solarIrradiance)) {
        return "the atmosphere's solarIrradiance must be finite and not negative";
    }
    if (!isWithin(vec3(atmosphere.haze), 0, 100)) {
        return "the atmosphere's haze must be 0 to 100";
    }
    if (!isWithin(toGlm(atmosphere.groundAlbedo), 0, 1)) {
        return "the atmosphere's groundAlbedo must be 0 to 1";
    }
    if (!isWithin(vec3(atmosphere.twilightAdaptation), 0, 1)) {
        return "the atmosphere's twilightAdaptation must be 0 to 1";
    }
    return nullptr;
}

vec2 sunwardOf(const Atmosphere& atmosphere) {
    const glm::dvec2 level(atmosphere.toSun.x, atmosphere.toSun.z);
    return level != glm::dvec2(0) ? vec2(glm::normalize(level)) : vec2(1, 0);
}

float twilightGain(const Atmosphere& atmosphere) {
    return std::exp(atmosphere.twilightAdaptation *
                    twilightDarkening(std::min(depressionOf(atmosphere), DEEPEST_ADAPTATION)));
}

// Each cause leaves a fraction of the old light, and those multiply. The ground gives about half of the light.
float changedFraction(const Atmosphere& before, const Atmosphere& after) {
    const float exponent = std::abs(logSkyBrightness(after) - logSkyBrightness(before)) +
                           SKY_CHANGE_PER_RADIAN * glm::distance(unitVector(before.toSun), unitVector(after.toSun)) +
                           SKY_CHANGE_PER_HAZE * std::abs(std::log1p(after.haze) - std::log1p(before.haze));
    return 1 - std::exp(-exponent) * (1 - relativeChange(toGlm(before.solarIrradiance), toGlm(after.solarIrradiance))) *
                   (1 - relativeChange(toGlm(before.groundAlbedo), toGlm(after.groundAlbedo)) / 2);
}

} // namespace aglow::scene

namespace aglow {

Sun sunThrough(const Atmosphere& atmosphere) {
    if (scene::faultOf(atmosphere) != nullptr) {
        return {};
    }
    const vec3 irradiance = toGlm(atmosphere.solarIrradiance) *
                            scene::air::sunTransmittance(0, unitVector(atmosphere.toSun).y, atmosphere.haze);
    return {.toSun = atmosphere.toSun, .irradiance = {irradiance.r, irradiance.g, irradiance.b}};
}

} // namespace aglow
