#include "assets/fixtures.h"

#include "assets/ray_caster.h"

#include <numbers>
#include <set>

namespace aglow::assets {
namespace {

// Anything larger may be a room with glowing walls, which must keep its light in.
constexpr double maxRadiusInMetres = 0.3;
constexpr double maxRadiusInModels = 0.2;
constexpr size_t raysFromLamp = 128;
constexpr double fixtureMargin = 1.1; // For the corners that the rays miss.

// What seals a lamp in. The part that does not glow may be a socket, or the ceiling that it hangs from.
struct Bulb {
    std::set<size_t> instances; // Those that glow.
    double radius = 0;          // How far they reach from the lamp.
    double clearance = 0;       // How near the rest comes.
};

// There is none unless the lamp is sealed in, and for the greater part by surfaces that glow.
std::optional<Bulb> bulbAround(RayCaster& caster, const dvec3& lamp, double maxRadius) {
    Bulb bulb{.instances = {}, .clearance = maxRadius};
    size_t glowing = 0;
    for (size_t i = 0; i < raysFromLamp; ++i) {
        const std::optional<RayHit> hit = caster.cast(lamp, spherePoint(r2Point(i)), maxRadius);
        if (!hit) {
            return std::nullopt;
        }
        if (materialAt(caster.model(), *hit).emission == Rgb{}) {
            bulb.clearance = std::min(bulb.clearance, hit->distance / fixtureMargin);
            continue;
        }
        ++glowing;
        bulb.instances.insert(hit->instance);
        for (const dvec3& corner : cornersOf(caster.model(), hit->instance, hit->triangle)) {
            bulb.radius = std::max(bulb.radius, fixtureMargin * glm::distance(corner, lamp));
        }
    }
    return 2 * glowing >= raysFromLamp ? std::optional(bulb) : std::nullopt;
}

bool liesWithin(const Model& model, const ModelInstance& instance, const dvec3& centre, double radius) {
    return std::ranges::all_of(model.meshes[instance.mesh].positions, [&](const vec3& position) {
        return glm::distance(transformPoint(instance.worldFromMesh, position), centre) <= radius;
    });
}

} // namespace

void clearFixtures(Model& model, double metre) {
    if (model.lights.empty() || model.instances.empty()) {
        return;
    }
    const double maxRadius = std::min(maxRadiusInMetres * metre, maxRadiusInModels * largest(model.bounds().size()));
    RayCaster caster(model);
    for (ModelLight& entry : model.lights) {
        const dvec3 position = toGlm(entry.light.position);
        const bool isPunctual = entry.light.kind == LightKind::Point || entry.light.kind == LightKind::Spot;
        const Bulb bulb = (isPunctual ? bulbAround(caster, position, maxRadius) : std::nullopt).value_or(Bulb());
        for (const size_t index : bulb.instances) {
            if (ModelInstance& instance = model.instances[index];
                liesWithin(model, instance, position, 2 * maxRadius)) {
                instance.castsShadow = false;
            } else { // The object is more than this bulb, so it keeps its shadow.
                entry.light.fixtureRadius = static_cast<float>(std::min(bulb.radius, bulb.clearance));
            }
        }
    }
    // The rig poses what moves from its own copies.
    for (auto& mounted : model.rig.instances) {
        mounted.local.castsShadow = model.instances[mounted.index].castsShadow;
    }
    for (auto& mounted : model.rig.lights) {
        mounted.local.light.fixtureRadius = model.lights[mounted.index].light.fixtureRadius;
    }
}

} // namespace aglow::assets
