#include "assets/outlines.h"

#include "assets/ray_caster.h"
#include "assets/words.h"

namespace aglow::assets {
namespace {

constexpr size_t sampleCount = 48;
constexpr float maxInkBrightness = 0.1F;
constexpr double maxGap = 0.06;            // Between the shell and its model, as a fraction of the shell's diagonal.
constexpr double minHuggingFraction = 0.8; // Of the shell's area. In a room, the ceiling and the upper walls are clear.

bool isInk(const Model& model, const SurfacePoint& point) {
    return largest(albedoAt(model, point)) <= maxInkBrightness && largest(emissionAt(model, point)) <= maxInkBrightness;
}

// Whether an instance is black and single-sided. It tests only a few triangles, so that ordinary meshes cost little.
bool looksLikeInk(const Model& model, size_t instance) {
    const size_t triangles = model.meshes[model.instances[instance].mesh].indices.size() / 3;
    for (size_t i = 0; i < 8; ++i) {
        const SurfacePoint point{instance, i * triangles / 8, vec3(1.0F / 3)};
        if (materialAt(model, point).doubleSided || !isInk(model, point)) {
            return false;
        }
    }
    return true;
}

// By the divergence theorem, the volume is the sum of a . (b x c) / 6. It is negative if the faces point inward.
bool facesInward(const ModelMesh& mesh) {
    const Aabb box = boundsOf(mesh);
    double volume = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t k) { return dvec3(mesh.positions[mesh.indices[i + k]] - box.centre()); };
        volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
    return volume < -1e-6 * std::pow(double{glm::length(box.size())}, 3);
}

// Whether the front of another instance is close before a point of the shell. Near a thin model's edges, it is not
// straight ahead. So rays go along the normal, and around it in a spiral that widens almost to the surface.
bool hugsAt(RayCaster& caster, const SurfacePoint& point, double gap) {
    constexpr size_t rays = 16;
    const dmat3 axes = axesOf({.eye = point.normal, .target = dvec3(0)});
    const auto isOthersFront = [&](const RayHit& hit) { return hit.instance != point.instance && !hit.isBack; };
    for (size_t i = 0; i < rays; ++i) {
        const double sine = std::sqrt(static_cast<double>(i) / rays);
        const double angle = 2.4 * static_cast<double>(i); // The golden angle.
        const dvec3 direction =
            axes * dvec3(sine * std::cos(angle), sine * std::sin(angle), std::sqrt(1 - sine * sine));
        if (caster.cast(point.position, direction, gap, isOthersFront)) {
            return true;
        }
    }
    return false;
}

bool hugsAnother(RayCaster& caster, size_t shell, double diagonal) {
    const SurfaceSamples samples =
        sampleSurfaces(caster.model(), {&shell, 1}, sampleCount, [](size_t, const dvec3&) { return 1; });
    const auto hugs = [&](const SurfacePoint& point) { return hugsAt(caster, point, maxGap * diagonal); };
    return static_cast<double>(std::ranges::count_if(samples.points, hugs)) >= minHuggingFraction * sampleCount;
}

} // namespace

void removeOutlines(Model& model) {
    std::map<size_t, bool> meshFacesInward;
    std::vector<size_t> shells;
    for (size_t i = 0; i < model.instances.size(); ++i) {
        if (looksLikeInk(model, i)) {
            const auto [entry, isNew] = meshFacesInward.try_emplace(model.instances[i].mesh);
            entry->second = isNew ? facesInward(model.meshes[entry->first]) : entry->second;
            if (entry->second) {
                shells.push_back(i);
            }
        }
    }
    if (shells.empty()) {
        return;
    }
    const std::vector<WorldBox> bounds = model.instanceBounds();
    RayCaster caster(model);
    std::vector<bool> isOutline(model.instances.size());
    std::vector<std::string> names;
    for (const size_t shell : shells) {
        if (hugsAnother(caster, shell, glm::length(bounds[shell].size()))) {
            isOutline[shell] = true;
            names.push_back('"' + model.instances[shell].name + '"');
        }
    }
    if (!names.empty()) {
        removeInstances(model, isOutline);
        model.notices.push_back("a cartoon outline is left out of " + firstFew(names));
    }
}

} // namespace aglow::assets
