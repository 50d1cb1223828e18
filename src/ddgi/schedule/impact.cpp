#include "ddgi/schedule/impact.h"

#include "scene/lights/local_light.h"

namespace aglow::ddgi {
namespace {

constexpr float unlimited = scene::LightBounds::unlimitedRange;
constexpr float maxIntensity = 1e30F; // Leaves room for sums.

// A region before it is made relative to the origin. The defaults describe a light that was switched.
struct Impact {
    WorldBox box{};
    bool changesGeometry = false;
    float area = 0;
    float intensity = 0;
    float displacement = unlimited;
    float range = unlimited;
};

// An instance that appears or vanishes changes all of its area, and all of the light that it emits.
Impact wholeInstance(const scene::InstanceSnapshot& instance) {
    return {instance.bounds, true, instance.area, instance.area * instance.emission};
}

// About the furthest that any point of a local light has moved.
float displacementOf(const Light& before, const Light& after) {
    const bool isRectangle = after.kind == LightKind::Rectangle;
    const float spin = isRectangle ? glm::distance(unitVector(before.widthAxis), unitVector(after.widthAxis)) : 0;
    const vec3 growth(after.radius - before.radius, after.width - before.width, after.length - before.length);
    return static_cast<float>(glm::distance(toGlm(before.position), toGlm(after.position))) + glm::length(growth) +
           spin * scene::boundingRadiusOf(after);
}

// A visitor for scene::Change.
class Estimator {
public:
    Estimator(const dvec3& origin, std::vector<DirtyRegion>& regions) : origin_(origin), regions_(regions) {}

    void operator()(const scene::ChangesLost& /*lost*/) { add({allSpace(), true}); }
    void operator()(const scene::InstanceAdded& added) { add(wholeInstance(added.instance)); }
    void operator()(const scene::InstanceRemoved& removed) { add(wholeInstance(removed.instance)); }

    // A short move covers and uncovers the fraction displacement / size of the instance's area.
    void operator()(const scene::InstanceMoved& moved) {
        Impact impact = wholeInstance(moved.after);
        if (moved.isJump()) {
            add(wholeInstance(moved.before));
        } else {
            impact.box.grow(moved.before.bounds);
            impact.area *= static_cast<float>(moved.displacement / largest(moved.after.bounds.size()));
            impact.displacement = static_cast<float>(moved.displacement);
        }
        add(impact);
    }

    void operator()(const scene::MeshChanged& mesh) {
        Impact impact = wholeInstance(mesh.after);
        impact.box.grow(mesh.before.bounds);
        if (mesh.isNextPose) {
            impact.area *= DISPLACEMENT_OF_A_POSE;
            impact.displacement = static_cast<float>(double{DISPLACEMENT_OF_A_POSE} * largest(impact.box.size()));
        }
        add(impact);
    }

    // New colours count by how much they differ. Any other edit counts as a new instance.
    void operator()(const scene::MaterialChanged& material) {
        if (material.onlyColours) {
            add({material.bounds, false,
                 material.area * scene::relativeChange(material.albedoBefore, material.albedoAfter),
                 material.area * largest(glm::abs(material.emissionAfter - material.emissionBefore))});
        } else {
            add(wholeInstance(
                {material.bounds, material.area, largest(glm::max(material.emissionAfter, material.emissionBefore))}));
        }
    }

    // One region for the light that it gained or lost, and one for having moved.
    void operator()(const scene::LightChanged& light) {
        const auto& [before, after, index] = light;
        if (after.kind == LightKind::Directional) {
            return;
        }
        Impact impact{.range = std::max(scene::rangeOf(before), scene::rangeOf(after))};
        impact.box.grow(toGlm(before.position));
        impact.box.grow(toGlm(after.position));
        if (after.isArea()) {
            impact.box = impact.box.padded(std::max(scene::boundingRadiusOf(before), scene::boundingRadiusOf(after)));
        }

        const vec3 intensityBefore = scene::bouncedIntensity(before);
        const vec3 intensityAfter = scene::bouncedIntensity(after);
        const float stronger = largest(glm::max(intensityBefore, intensityAfter));
        float fraction = scene::relativeChange(intensityBefore, intensityAfter) +
                         std::abs(scene::rangeOf(after) - scene::rangeOf(before)) / impact.range;
        if (after.kind == LightKind::Spot) { // Turning a cone by its own half angle replaces its light.
            const float turn = glm::distance(unitVector(before.direction), unitVector(after.direction)) +
                               std::abs(after.innerConeRadians - before.innerConeRadians) +
                               std::abs(after.outerConeRadians - before.outerConeRadians);
            fraction += turn / std::max(after.outerConeRadians, 0.01F);
        } else if (after.isArea()) {
            fraction += glm::distance(unitVector(before.direction), unitVector(after.direction));
        }
        fraction += scene::changesShadows(before, after) ? 1 : 0;
        if (fraction > 0) {
            impact.intensity = stronger * std::min(fraction, 1.0F);
            add(impact);
        }
        if (const float displacement = displacementOf(before, after); displacement > 0) {
            impact.intensity = stronger;
            impact.displacement = displacement;
            add(impact);
        }
    }

    // These reach every probe alike, and so have no region.
    void operator()(const scene::SunChanged& /*sun*/) {}
    void operator()(const scene::SkyChanged& /*sky*/) {}
    void operator()(const scene::SkyImageChanged& /*image*/) {}

private:
    void add(const Impact& impact) {
        regions_.push_back({.min = impact.box.min - origin_,
                            .area = impact.area,
                            .max = impact.box.max - origin_,
                            .intensity = std::min(impact.intensity, maxIntensity),
                            .displacement = impact.displacement,
                            .range = impact.range,
                            .changesGeometry = impact.changesGeometry ? 1U : 0U});
    }

    const dvec3& origin_;
    std::vector<DirtyRegion>& regions_;
};

} // namespace

void estimateImpact(const scene::Change& change, const dvec3& origin, std::vector<DirtyRegion>& regions) {
    std::visit(Estimator(origin, regions), change);
}

} // namespace aglow::ddgi
