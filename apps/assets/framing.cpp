#include "assets/framing.h"

#include "assets/daylight.h"
#include "assets/interiors.h"

#include <glm/gtx/rotate_vector.hpp>

namespace aglow::assets {
namespace {

constexpr double outsideFovDegrees = 40;
constexpr double filledFraction = 0.92; // Of the image's width or height.
constexpr size_t maxOutlinePoints = 1U << 15U;
constexpr size_t maxRatedSpots = 96;

// A model is seen from inside if this fraction of its footprint is rooms. If its outside is unfinished, any space
// between walls counts.
constexpr double minRoomFraction = 0.15;
constexpr double minWalledFractionOfSurvey = 0.1;

// The bounds of the model's upright surfaces. They are sampled by area, so that neither a wide ground plane nor a stray
// triangle enlarges the box.
WorldBox standingBounds(const Model& model) {
    std::vector<size_t> standing;
    double thickestSlab = 0;
    for (size_t instance = 0; const WorldBox& box : model.instanceBounds()) {
        if (const dvec3 size = box.size(); size.y < 0.05 * std::min(size.x, size.z)) {
            thickestSlab = std::max(thickestSlab, size.y);
        } else {
            standing.push_back(instance);
        }
        ++instance;
    }
    const auto stands = [](size_t, const dvec3& normal) { return std::abs(normal.y) < 0.9 ? 1 : 0; };
    WorldBox box;
    for (const SurfacePoint& point : sampleSurfaces(model, standing, 1024, stands).points) {
        std::ranges::for_each(cornersOf(model, point.instance, point.triangle),
                              [&](const dvec3& corner) { box.grow(corner); });
    }
    // What hardly rises above a slab is only a detail of it.
    return box.empty() || box.size().y < 2 * thickestSlab ? model.bounds() : box;
}

// The vertices that must be in view: those within the upright part's bounds, and those near it that are above the
// ground.
std::vector<dvec3> pointsToShow(const Model& model, const WorldBox& standing) {
    const double size = largest(standing.size());
    const WorldBox own = standing.padded(0.01 * size);
    WorldBox near = standing.padded(0.5 * size);
    near.min.y = standing.min.y + 0.01 * standing.size().y;

    const size_t longStride = model.triangleCount() / maxOutlinePoints + 1;
    std::vector<dvec3> points;
    for (size_t instance = 0; instance < model.instances.size(); ++instance) {
        const size_t triangles = model.meshes[model.instances[instance].mesh].indices.size() / 3;
        for (size_t triangle = 0; triangle < triangles; triangle += std::min(longStride, triangles)) {
            std::ranges::copy_if(cornersOf(model, instance, triangle), std::back_inserter(points), [&](const dvec3& p) {
                return own.contains({p, p}) || near.contains({p, p});
            });
        }
    }
    if (points.empty()) {
        points = {standing.min, standing.max};
    }
    return points;
}

// The nearest view from a direction that holds all points. In view space, with z toward the eye, a point is within two
// opposite sides of the frustum if |x - eye.x| <= slope (eye.z - z). The points that bind on each side give the eye.
Viewpoint fittedTo(std::span<const dvec3> points, const dvec3& toEye, double aspect) {
    const dmat3 axes = axesOf({.eye = toEye, .target = dvec3(0)});
    const glm::dvec2 slope = filledFraction * std::tan(glm::radians(outsideFovDegrees) / 2) * glm::dvec2(aspect, 1);
    glm::dvec2 ahead(std::numeric_limits<double>::lowest());
    glm::dvec2 behind = ahead;
    WorldBox box;
    for (const dvec3& point : points) {
        const dvec3 inView = (point - points[0]) * axes;
        ahead = glm::max(ahead, inView.z + glm::dvec2(inView) / slope);
        behind = glm::max(behind, inView.z - glm::dvec2(inView) / slope);
        box.grow(inView);
    }
    const glm::dvec2 middle = slope * (ahead - behind) / 2.0;
    const double size = largest(box.size()) > 0 ? largest(box.size()) : 1;
    const double distance = std::max(largest(dvec3(ahead + behind, 0)) / 2, box.max.z + 0.1 * size);
    return {.eye = points[0] + axes * dvec3(middle, distance),
            .target = points[0] + axes * dvec3(middle, box.centre().z),
            .fovDegrees = outsideFovDegrees};
}

// What a view from outside shows of the model, as counts of rays.
struct ViewCoverage {
    Viewpoint viewpoint;
    double fronts = 0, backs = 0;
    double deepFronts = 0; ///< Those that lie well behind the near side of its box.
};

ViewCoverage coverageOf(RayCaster& caster, const WorldBox& standing, const Viewpoint& view, double aspect) {
    constexpr size_t rays = 96;
    const WorldBox own = standing.padded(0.01 * largest(standing.size()));
    const dvec3 toEye = axesOf(view)[2];
    const double depth = glm::dot(standing.size(), glm::abs(toEye));
    ViewCoverage coverage{view};
    for (size_t i = 0; i < rays; ++i) {
        const auto [origin, direction] = rayThrough(view, aspect, r2Point(i));
        if (const std::optional<RayHit> hit = caster.cast(origin, direction);
            hit && own.contains({hit->position, hit->position})) {
            (hit->isBack ? coverage.backs : coverage.fronts) += 1;
            coverage.deepFronts +=
                !hit->isBack && glm::dot(hit->position - standing.centre(), toEye) < 0.3 * depth ? 1 : 0;
        }
    }
    return coverage;
}

struct Exterior {
    Viewpoint viewpoint;
    bool isUnfinished = false;         ///< It is mostly back faces, so it was made to be seen from inside.
    std::optional<Viewpoint> openSide; ///< A view straight into it, if it lacks one wall, as the Cornell box does.
};

// From the front, a little to the right and above, unless another side shows far more of the model's faces.
Exterior exteriorOf(RayCaster& caster, const WorldBox& standing, double aspect) {
    constexpr double usualAdvantage = 3;
    constexpr double backWeight = 0.15;
    const std::vector<dvec3> points = pointsToShow(caster.model(), standing);
    const auto coverageFrom = [&](const dvec3& toEye, int quarterTurns) {
        return coverageOf(caster, standing,
                          fittedTo(points, glm::rotateY(toEye, glm::radians(90.0 * quarterTurns)), aspect), aspect);
    };
    const bool isFlat = standing.size().y < 0.25 * std::min(standing.size().x, standing.size().z);
    Exterior exterior;
    double best = -1;
    double excessBacks = 0;
    for (int side = 0; side < 8; ++side) {
        const ViewCoverage coverage = coverageFrom({0.5, side < 4 && !isFlat ? 0.4 : 1, 1}, side);
        excessBacks += coverage.backs - coverage.fronts;
        if (const double score = (coverage.fronts + backWeight * coverage.backs) * (side == 0 ? usualAdvantage : 1);
            score > best) {
            best = score;
            exterior.viewpoint = coverage.viewpoint;
        }
    }
    exterior.isUnfinished = excessBacks > 0;
    for (int side = 0; side < 4 && exterior.isUnfinished && !exterior.openSide; ++side) {
        if (const ViewCoverage coverage = coverageFrom({0, 0, 1}, side);
            coverage.deepFronts > 0.7 * (coverage.fronts + coverage.backs) && coverage.backs < 0.05 * coverage.fronts) {
            exterior.openSide = coverage.viewpoint;
        }
    }
    return exterior;
}

std::vector<RatedView> viewsFrom(RayCaster& caster, std::vector<Spot> spots, size_t count) {
    std::ranges::stable_sort(spots, std::greater(),
                             [](const Spot& spot) { return spot.weight * spot.deepestHeading().second; });
    std::vector<RatedView> views;
    for (const Spot& spot : std::span(spots).first(std::min(spots.size(), count))) {
        if (const RatedView view = viewFrom(caster, spot); view.score > 0) {
            views.push_back(view);
        }
    }
    return views;
}

} // namespace

Viewpoint defaultViewpoint(const Model& model, double aspect) {
    if (!model.cameras.empty()) {
        return model.cameras.front().viewpoint;
    }
    RayCaster caster(model);
    const WorldBox standing = standingBounds(model);
    const Exterior exterior = exteriorOf(caster, standing, aspect);
    if (exterior.openSide) {
        return *exterior.openSide;
    }
    Survey survey = surveyInterior(caster, standing);
    if (survey.roomFraction < minRoomFraction &&
        (!exterior.isUnfinished || survey.walledFraction < minWalledFractionOfSurvey)) {
        return exterior.viewpoint;
    }
    const std::vector<RatedView> views = viewsFrom(caster, std::move(survey.spots), maxRatedSpots);
    if (views.empty()) {
        return exterior.viewpoint;
    }
    // A sealed interior with no light would be black, so a finished outside is the better image.
    const Viewpoint inside = std::ranges::max(views, {}, &RatedView::score).viewpoint;
    return exterior.isUnfinished || model.hasOwnLight() || daylightReaches(caster, inside.eye) ? inside
                                                                                               : exterior.viewpoint;
}

std::vector<Viewpoint> viewpointsInside(const Model& model, const Viewpoint& first, size_t count) {
    RayCaster caster(model);
    const std::vector<RatedView> views =
        viewsFrom(caster, surveyInterior(caster, standingBounds(model)).spots, SIZE_MAX);
    std::vector<Viewpoint> chosen{first};
    const auto score = [&](const RatedView& candidate) {
        double nearest = std::numeric_limits<double>::max();
        for (const Viewpoint& other : chosen) {
            nearest = std::min(nearest, glm::distance(other.eye, candidate.viewpoint.eye));
        }
        return candidate.score * nearest;
    };
    while (chosen.size() < count && !views.empty()) {
        const RatedView& best = *std::ranges::max_element(views, {}, score);
        if (score(best) == 0) {
            break;
        }
        chosen.push_back(best.viewpoint);
    }
    return chosen;
}

} // namespace aglow::assets
