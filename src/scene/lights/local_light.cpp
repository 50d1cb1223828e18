#include "scene/lights/local_light.h"

namespace aglow::scene {
namespace {

// A thinner tube or rectangle is widened to this fraction of its length. That keeps its intensity, and lets floats
// resolve its outline.
constexpr float minAspect = 0.002F;

// The unit vector that is perpendicular to `axis` and nearest to `wanted`. If those are parallel, it is any.
vec3 perpendicular(const vec3& axis, const vec3& wanted) {
    const vec3 across = glm::cross(axis, wanted);
    const vec3 fallback = glm::cross(axis, std::abs(axis.x) < 0.5F ? vec3(1, 0, 0) : vec3(0, 1, 0));
    return glm::normalize(glm::cross(glm::length(across) > 1e-4F ? across : fallback, axis));
}

// Half of an area light's width and of its length.
vec2 halfSizeOf(const Light& light) {
    const vec2 size(light.kind == LightKind::Rectangle ? light.width / 2 : light.radius,
                    light.kind == LightKind::Disc ? light.radius : light.length / 2);
    return glm::max(size, std::max(minAspect * std::max(size.x, size.y), 1e-9F));
}

} // namespace

float rangeOf(const Light& light) {
    return light.range > 0 ? std::min(light.range, LightBounds::unlimitedRange) : LightBounds::unlimitedRange;
}

float boundingRadiusOf(const Light& light) {
    return light.isArea() && light.kind != LightKind::Disc ? glm::length(halfSizeOf(light)) : light.radius;
}

LocalLight localLightOf(const Light& light, const dvec3& origin) {
    LocalLight local{.position = toGlm(light.position) - origin,
                     .inverseRange = 1 / rangeOf(light),
                     .intensity = toGlm(light.intensity),
                     .bounce = light.bounce,
                     .axis = vec3(0),
                     .coneOffset = 1,
                     .shape = POINT_SHAPE,
                     .radius = light.radius,
                     .fixtureRadius = light.castsShadow ? light.fixtureRadius : CASTS_NO_SHADOW};
    if (light.kind == LightKind::Spot) {
        const float outer = std::cos(light.outerConeRadians);
        const float scale = 1 / std::max(0.001F, std::cos(light.innerConeRadians) - outer);
        local.axis = unitVector(light.direction) * scale;
        local.coneOffset = -outer * scale;
    } else if (light.isArea()) {
        const bool isRectangle = light.kind == LightKind::Rectangle;
        local.axis = unitVector(light.direction);
        local.widthAxis = perpendicular(local.axis, isRectangle ? unitVector(light.widthAxis) : local.axis);
        local.shape = isRectangle ? RECTANGLE_SHAPE : light.kind == LightKind::Disc ? DISC_SHAPE : TUBE_SHAPE;
        local.radius = halfSizeOf(light).x;
        local.halfLength = halfSizeOf(light).y;
    }
    return local;
}

DistantLight distantLightOf(const Light& light) {
    return {.toLight = -unitVector(light.direction),
            .irradiance = toGlm(light.intensity),
            .bounce = light.bounce,
            .castsShadow = light.castsShadow ? 1U : 0U};
}

DistantLight distantLightOf(const Sun& sun) {
    const float halfSine = std::sin(sun.diameterRadians / 4);
    return {.toLight = unitVector(sun.toSun),
            .versine = 2 * halfSine * halfSine,
            .irradiance = toGlm(sun.irradiance),
            .bounce = sun.bounce,
            .castsShadow = 1};
}

LightBounds boundsOf(const Light& light, const dvec3& origin) {
    const LocalLight local = localLightOf(light, origin);
    const float intensity = std::min(luminance(local.intensity), LightBounds::maxIntensity);
    LightBounds bounds{.box = {local.position, local.position},
                       .intensity = intensity,
                       .bouncedIntensity = std::min(intensity * light.bounce, LightBounds::maxIntensity),
                       .range = rangeOf(light)};
    if (light.kind == LightKind::Spot) {
        bounds.axis = unitVector(light.direction);
        bounds.coneRadians = std::max(light.innerConeRadians, light.outerConeRadians - LightBounds::hemisphere);
        bounds.emissionRadians = light.outerConeRadians - bounds.coneRadians;
    } else if (light.isArea()) {
        const vec3 across = glm::abs(glm::cross(local.axis, local.widthAxis));
        vec3 half = local.radius * glm::abs(local.widthAxis);
        if (light.kind == LightKind::Tube) {
            half += local.radius * across + local.halfLength * glm::abs(local.axis);
        } else {
            half += local.halfLength * across;
            bounds.axis = local.axis;
            bounds.coneRadians = 0;
        }
        bounds.box = {local.position - half, local.position + half};
    }
    return bounds;
}

} // namespace aglow::scene
