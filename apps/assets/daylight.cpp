#include "assets/daylight.h"

#include <numbers>
#include <random>

namespace aglow::assets {
namespace {

constexpr double pi = std::numbers::pi;

// The view is judged in tiles, because one path is too noisy, and the mean of all paths is dominated by the brightest
// spot.
constexpr size_t tilesAcross = 6;
constexpr size_t pathsPerTile = 48;
constexpr int pathVertices = 3;

// A tile is lit if it gets this fraction of the irradiance that daylight would give it: nine stops less.
// That is a lamp of intensity 1 at 7 m in the open, and far less indoors, where daylight is dim too.
constexpr double minFractionOfDaylight = 0.002;

// A tile below ampleFractionOfDaylight must also reach a fraction of the brightest tile's light. Otherwise the dim halo
// around one small LED would count as lit.
constexpr double ampleFractionOfDaylight = 0.05;
constexpr double minFractionOfHottest = 0.1;

// How much of the view must be lit. Lamps are put there to light it, while emitters are often only ornaments.
constexpr double minFractionByLamps = 1.0 / 3;
constexpr double minFractionByAll = 0.5;
constexpr double minGlowingFraction = 0.9; // A model that glows all over has its light painted on, and needs no other.

constexpr size_t emitterSamples = 1024;
constexpr int lightCandidates = 16;

struct Tile {
    double paths = 0;
    double lamps = 0, emitters = 0, daylight = 0; ///< The sums of their irradiance, as luminance.
    double glowingPaths = 0; ///< Paths that hit a visibly emissive surface. They are not in `paths`.
};

// The light that would reach a point if nothing were in the way.
struct LightSample {
    dvec3 toLight{0};
    double distance = RayCaster::unlimited;
    double irradiance = 0; ///< On a surface that faces it.
};

LightSample sampleLight(const Light& light, const dvec3& position) {
    if (light.kind == LightKind::Directional) {
        // However dim, this is the scene's own sun or moon, and counts as much as ours.
        return {.toLight = -unitVector(light.direction),
                .irradiance = light.intensity != Rgb{} ? luminance(daylightSun) : 0};
    }
    const double distance = glm::distance(toGlm(light.position), position);
    const dvec3 toLight = (toGlm(light.position) - position) / distance;
    const bool isInCone = light.kind != LightKind::Spot ||
                          -glm::dot(toLight, dvec3(unitVector(light.direction))) > std::cos(light.outerConeRadians);
    const double window = light.range > 0 ? std::max(1 - std::pow(distance / light.range, 4), 0.0) : 1;
    const double facing = light.isArea() ? -glm::dot(toLight, dvec3(unitVector(light.direction))) : 1;
    const double seenArea =
        light.kind == LightKind::Tube ? std::sqrt(std::max(1 - facing * facing, 0.0)) : std::max(facing, 0.0);
    return {toLight, std::max(distance - light.fixtureRadius, 0.0),
            isInCone ? seenArea * window * luminance(toGlm(light.intensity)) / (distance * distance) : 0};
}

// A sample of the emissive surfaces, which stands for a patch of them.
struct Patch {
    SurfacePoint point;
    double area = 0;
    double radiance = 0;
    bool isDoubleSided = false;
};

// The patch is treated as a disc, so that its irradiance stays finite nearby: E = L A cos / (d^2 + A / pi).
LightSample sampleLight(const Patch& patch, const dvec3& position) {
    const double distance = glm::distance(patch.point.position, position);
    const dvec3 toLight = (patch.point.position - position) / distance;
    const double cosine = -glm::dot(toLight, patch.point.normal);
    const double seenArea = patch.area * (patch.isDoubleSided ? std::abs(cosine) : std::max(cosine, 0.0));
    return {toLight, distance, patch.radiance * seenArea / (distance * distance + patch.area / pi)};
}

std::vector<Patch> patchesOf(const Model& model) {
    const auto radianceOf = [&](size_t instance) {
        const Material& material = model.materials[model.instances[instance].material].material;
        return material.alpha >= material.alphaCutoff ? luminance(toGlm(material.emission)) : 0;
    };
    std::vector<size_t> emitters;
    for (size_t i = 0; i < model.instances.size(); ++i) {
        if (radianceOf(i) > 0) {
            emitters.push_back(i);
        }
    }
    const SurfaceSamples samples = sampleSurfaces(model, emitters, emitterSamples,
                                                  [&](size_t instance, const dvec3&) { return radianceOf(instance); });
    std::vector<Patch> patches;
    for (const SurfacePoint& point : samples.points) {
        if (const double radiance = luminance(emissionAt(model, point)); radiance > 0 && !isSeeThrough(model, point)) {
            patches.push_back({point, samples.total / emitterSamples / radianceOf(point.instance), radiance,
                               materialAt(model, point).doubleSided});
        }
    }
    return patches;
}

// A small path tracer with next-event estimation, in luminance alone.
class LightMeter {
public:
    explicit LightMeter(const Model& model) : model_(model), caster_(model), patches_(patchesOf(model)) {
        std::ranges::transform(model.lights, std::back_inserter(lamps_), &ModelLight::light);
    }

    std::optional<RayHit> see(const Viewpoint& view, double aspect, const glm::dvec2& inImage) {
        const auto [origin, direction] = rayThrough(view, aspect, inImage);
        return caster_.cast(origin, direction);
    }

    /// Adds one path's estimate of the irradiance at a hit.
    void measure(RayHit hit, Tile& sum) {
        const bool emits = !hit.isBack || materialAt(model_, hit).doubleSided;
        if (emits && pi * luminance(emissionAt(model_, hit)) > minFractionOfDaylight * luminance(daylightSun)) {
            sum.glowingPaths += 1;
            return;
        }
        sum.paths += 1;
        double throughput = 1;
        for (int vertex = 0; vertex < pathVertices; ++vertex) {
            const dvec3 normal = hit.isBack ? -hit.normal : hit.normal;
            const dvec3 position = caster_.offsetOrigin(hit, normal);
            const std::array sun{Light{LightKind::Directional, toRgb(daylightSun), {}, toVec3(-daylightToSun)}};
            sum.lamps += throughput * direct(lamps_, position, normal);
            sum.emitters += throughput * direct(patches_, position, normal);
            sum.daylight += throughput * direct(sun, position, normal);

            const std::optional<RayHit> next = caster_.cast(position, cosineDirection(normal));
            if (!next) {
                sum.daylight += throughput * pi * luminance(daylightSky);
                return;
            }
            hit = *next;
            throughput *= luminance(albedoAt(model_, hit));
        }
    }

private:
    double random() { return std::ldexp(static_cast<double>(engine_()), -32); }

    // The normal plus a uniform point on the unit sphere gives a direction with pdf = cos / pi.
    dvec3 cosineDirection(const dvec3& normal) {
        return glm::normalize(normal + 0.999 * spherePoint({random(), random()}));
    }

    // Resampled importance sampling (RIS). Of M candidates among N lights, one gets a shadow ray, with a probability in
    // proportion to its unshadowed irradiance w. The estimate is E = visibility * sum(w) * N / M.
    double direct(const auto& lights, const dvec3& position, const dvec3& normal) {
        const auto count = static_cast<double>(lights.size());
        LightSample chosen;
        double sum = 0;
        const double offset = random();
        for (int i = 0; i < lightCandidates && !lights.empty(); ++i) {
            const LightSample sample =
                sampleLight(lights[static_cast<size_t>((i + offset) / lightCandidates * count)], position);
            if (const double weight = sample.irradiance * glm::dot(sample.toLight, normal); weight > 0) {
                sum += weight;
                chosen = random() * sum <= weight ? sample : chosen;
            }
        }
        const bool arrives = sum > 0 && !caster_.cast(position, chosen.toLight, 0.999 * chosen.distance);
        return arrives ? sum * count / lightCandidates : 0;
    }

    const Model& model_;
    RayCaster caster_;
    std::vector<Light> lamps_;
    std::vector<Patch> patches_;
    std::mt19937 engine_;
};

} // namespace

bool daylightReaches(RayCaster& caster, const dvec3& point) {
    constexpr size_t paths = 1024;
    for (size_t i = 0; i < paths; ++i) {
        const std::optional<RayHit> hit = caster.cast(point, spherePoint(r2Point(i)));
        const dvec3 onward = spherePoint(r2Point(i * i));
        if (!hit) {
            return true;
        }
        const dvec3 direction = (glm::dot(onward, hit->normal) < 0) == hit->isBack ? onward : -onward;
        if (!caster.cast(caster.offsetOrigin(*hit, direction), direction)) {
            return true;
        }
    }
    return false;
}

bool ownLightsLightView(const Model& model, const Viewpoint& view, double aspect) {
    LightMeter meter(model);
    std::vector<Tile> tiles(tilesAcross * tilesAcross);
    for (size_t i = 0; i < tiles.size(); ++i) {
        const glm::dvec2 corner(i % tilesAcross, i / tilesAcross);
        for (size_t path = 0; path < pathsPerTile; ++path) {
            if (const std::optional<RayHit> hit =
                    meter.see(view, aspect, (corner + r2Point(path)) / double{tilesAcross})) {
                meter.measure(*hit, tiles[i]);
            }
        }
    }

    // These count paths. Tiles that neither daylight nor the scene's lights reach are left out of the decision.
    double glowing = 0;
    double unreached = 0;
    double judged = 0;
    double litByLamps = 0;
    double litByAll = 0;
    const auto meanOf = [](const Tile& tile) {
        return (tile.lamps + tile.emitters) / std::max(tile.paths, pathsPerTile / 2.0);
    };
    const double hottest = meanOf(std::ranges::max(tiles, {}, meanOf));
    for (const Tile& tile : tiles) {
        const double threshold =
            std::clamp(minFractionOfHottest * hottest * tile.paths, minFractionOfDaylight * tile.daylight,
                       ampleFractionOfDaylight * tile.daylight);
        glowing += tile.glowingPaths;
        (tile.daylight + tile.lamps + tile.emitters > 0 ? judged : unreached) += tile.paths;
        litByLamps += tile.lamps > threshold ? tile.paths : 0;
        litByAll += tile.lamps + tile.emitters > threshold ? tile.paths : 0;
    }
    if (glowing + unreached + judged == 0) {
        return false; // There is only the sky to see.
    }
    return glowing >= minGlowingFraction * (glowing + judged) || litByLamps >= minFractionByLamps * judged ||
           litByAll >= minFractionByAll * judged;
}

} // namespace aglow::assets
