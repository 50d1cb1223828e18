#include "view/shadow_map.h"

#include "view/screen.h"

namespace aglow::view {
namespace {

ShadowMapCascade describeCascade(const ShadowCascade& cascade, const dvec3& origin, const dvec3& toSun) {
    const std::array<float, 16>& projection = cascade.camera.clipFromView;
    require(projection[3] == 0 && projection[7] == 0 && projection[11] == 0,
            "a shadow cascade's projection must be orthographic");
    dmat4 fromTexel = offsetFromPixel(cascade.camera, cascade.viewport.extent);
    fromTexel /= fromTexel[3].w;
    fromTexel[3] += dvec4(toGlm(cascade.camera.worldFromView.origin) - origin, 0);
    const dmat4 rows = glm::transpose(glm::inverse(fromTexel));

    const glm::dvec2 texel(1 / glm::length(dvec3(rows[0])), 1 / glm::length(dvec3(rows[1])));
    const double height = std::copysign(1 / glm::length(dvec3(rows[2])), glm::dot(dvec3(rows[2]), toSun));
    require(glm::dot(dvec3(rows[2]), toSun) * height > 0.9, "a shadow cascade does not look along the sun's light");
    const glm::dvec2 corner = glm::dvec2(cascade.viewport.offset.x, cascade.viewport.offset.y) * texel;
    const glm::dvec2 size = glm::dvec2(cascade.viewport.extent.width, cascade.viewport.extent.height) * texel;
    return {.x = rows[0] * texel.x + dvec4(0, 0, 0, corner.x),
            .y = rows[1] * texel.y + dvec4(0, 0, 0, corner.y),
            .z = rows[2] * height,
            .min = dvec3(corner, std::min(height, 0.0)),
            .heightPerValue = static_cast<float>(height),
            .max = dvec3(corner + size, std::max(height, 0.0)),
            .layer = cascade.layer,
            .texel = texel,
            .wrap = ivec2(-1),
            .minDepth = -ENDLESS,
            .maxDepth = ENDLESS,
            .maxDistance = ENDLESS};
}

} // namespace

ShadowMapConstants describeShadowMap(const ShadowMap& map, const dvec3& origin, const vec3& toSun) {
    require(!map.cascades.empty() && map.cascades.size() <= MAX_MAP_CASCADES, "a shadow map has 1 to 10 cascades");
    ShadowMapConstants constants{};
    for (const ShadowCascade& cascade : map.cascades) {
        constants.cascades[constants.count++] = describeCascade(cascade, origin, toSun);
    }
    return constants;
}

} // namespace aglow::view
