// Tries eyes all around the selection and at several distances, and casts rays from each into its bounds. The best eye
// sees the most of it, turns the camera least, is as far as it takes to see all of it, and is in the camera's own room.
#include "viewer/framing.h"

#include "renderer/ray_casting.h"

#include <numbers>

namespace aglow::app {
namespace {

constexpr int headings = 16;
constexpr std::array pitchesInDegrees{0.0, 25.0, -25.0, 55.0, -55.0};
constexpr std::array distanceFractions{1.0, 0.7, 0.5, 0.35, 0.25, 0.125};
constexpr int aimsAlongAxis = 3;

// A ray that reaches its aim without meeting the selection counts this much: it shows at least that the way is clear.
constexpr double weightOfClearRay = 0.2;
// An eye that the camera cannot see from where it is now counts this much.
constexpr double weightOfOtherRoom = 0.25;

struct Candidate {
    dvec3 eye{0};
    double preference = 0;
};

// `back` is the unit vector from the target to the camera, as it is now.
std::vector<Candidate> candidatesAround(const dvec3& centre, double distance, const dvec3& back) {
    std::vector<dvec3> directions{back};
    for (int i = 0; i < headings; ++i) {
        const double heading = std::atan2(back.x, back.z) + 2 * std::numbers::pi * i / headings;
        for (const double degrees : pitchesInDegrees) {
            const double pitch = glm::radians(degrees);
            directions.emplace_back(std::sin(heading) * std::cos(pitch), std::sin(pitch),
                                    std::cos(heading) * std::cos(pitch));
        }
    }
    std::vector<Candidate> candidates;
    for (const dvec3& direction : directions) {
        for (const double fraction : distanceFractions) {
            candidates.push_back(
                {centre + direction * (distance * fraction), (2 + glm::dot(direction, back)) * std::sqrt(fraction)});
        }
    }
    return candidates;
}

// The centres of the cells of a grid over the box.
std::vector<dvec3> aimsIn(const WorldBox& box) {
    std::vector<dvec3> aims;
    for (int i = 0; i < aimsAlongAxis * aimsAlongAxis * aimsAlongAxis; ++i) {
        const dvec3 cell = ivec3(i, i / aimsAlongAxis, i / (aimsAlongAxis * aimsAlongAxis)) % aimsAlongAxis;
        aims.push_back(box.min + box.size() * (cell + 0.5) / double{aimsAlongAxis});
    }
    return aims;
}

dvec3 bestEye(Session& session, const Selection& selection, const WorldBox& box,
              std::span<const Candidate> candidates) {
    // Each candidate has a ray to each aim, and then one to the camera.
    std::vector<dvec3> ends = aimsIn(box);
    ends.push_back(session.viewpoint().eye);
    std::vector<renderer::CastRay> rays;
    for (const Candidate& candidate : candidates) {
        std::ranges::transform(ends, std::back_inserter(rays), [&](const dvec3& end) {
            return renderer::CastRay{candidate.eye, end - candidate.eye};
        });
    }
    const auto hits = renderer::castRays(session.vulkan(), session.level().scene(), rays);
    const auto isClear = [&](size_t ray) {
        return !hits[ray] || hits[ray]->distance >= glm::length(rays[ray].direction);
    };
    const std::set<uint32_t> own = selection.kind == Selection::Kind::Object
                                       ? session.level().objects().handleIndicesOf(selection.name)
                                       : std::set<uint32_t>();

    std::vector<double> scores;
    for (size_t ray = 0; const Candidate& candidate : candidates) {
        double seen = 0.01; // If all are blocked, as by a lamp's shade, the rest decides.
        for (const size_t last = ray + ends.size() - 1; ray < last; ++ray) {
            seen += hits[ray] && own.contains(hits[ray]->instance) ? 1 : isClear(ray) ? weightOfClearRay : 0;
        }
        scores.push_back(seen * candidate.preference * (isClear(ray++) ? 1 : weightOfOtherRoom));
    }
    return candidates[std::ranges::max_element(scores) - scores.begin()].eye;
}

} // namespace

assets::Viewpoint viewpointFraming(Session& session, const Selection& selection) {
    const WorldBox selected = selection.boundsIn(session.level());
    const WorldBox box = selected.empty() ? session.level().model().bounds() : selected;
    assets::Viewpoint view = session.viewpoint();
    const double radius = box.min != box.max ? glm::length(box.size()) / 2 : navigationScaleOf(session) / 4;
    const double distance = radius / std::sin(glm::radians(view.fovDegrees) / 2);
    const dvec3 back = glm::normalize(view.eye - view.target);
    view.target = box.centre();
    view.eye = selected.empty() ? view.target + back * distance
                                : bestEye(session, selection, box, candidatesAround(view.target, distance, back));
    return view;
}

} // namespace aglow::app
