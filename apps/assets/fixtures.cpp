#include "assets/fixtures.h"

#include "assets/ray_caster.h"

#include <numbers>

namespace aglow::assets {
namespace {

// Anything larger may be a room with glowing walls, which must keep its light in.
constexpr double maxRadiusInMetres = 0.3;
constexpr double maxRadiusInModels = 0.2;
constexpr size_t rays = 128;
constexpr double margin = 1.1; // For the corners that the rays miss.

// How far the bulb reaches from a lamp, or 0 unless it is sealed in, and mostly by surfaces that glow. The rest may be
// a socket, or the wall that it hangs on. Those stay where they are further away than the bulb.
double bulbRadiusAround(RayCaster& caster, const dvec3& lamp, double maxRadius) {
    double radius = 0;
    size_t glowing = 0;
    for (size_t i = 0; i < rays; ++i) {
        const glm::dvec2 u = r2Point(i);
        const double sine = 2 * std::sqrt(u.x * (1 - u.x));
        const double azimuth = 2 * std::numbers::pi * u.y;
        const std::optional<RayHit> hit =
            caster.cast(lamp, {sine * std::cos(azimuth), 1 - 2 * u.x, sine * std::sin(azimuth)}, maxRadius);
        if (!hit) {
            return 0;
        }
        if (materialAt(caster.model(), *hit).emission != Rgb{}) {
            ++glowing;
            for (const dvec3& corner : cornersOf(caster.model(), hit->instance, hit->triangle)) {
                radius = std::max(radius, std::min(glm::distance(corner, lamp), maxRadius));
            }
        }
    }
    return 2 * glowing >= rays ? margin * radius : 0;
}

} // namespace

void clearFixtures(Model& model, double metre) {
    if (model.lights.empty() || model.instances.empty()) {
        return;
    }
    const double maxRadius = std::min(maxRadiusInMetres * metre, maxRadiusInModels * largest(model.bounds().size()));
    RayCaster caster(model);
    for (ModelLight& entry : model.lights) {
        if (entry.light.kind == LightKind::Point || entry.light.kind == LightKind::Spot) {
            entry.light.fixtureRadius =
                static_cast<float>(bulbRadiusAround(caster, toGlm(entry.light.position), maxRadius));
        }
    }
    for (auto& mounted : model.rig.lights) {
        mounted.local.light.fixtureRadius = model.lights[mounted.index].light.fixtureRadius;
    }
}

} // namespace aglow::assets
