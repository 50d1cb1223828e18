#include "assets/framing.h"

#include "gpu/parallel.h"

#include <glm/gtx/intersect.hpp>

namespace aglow::assets {
namespace {

// The largest triangles tell where the walls are, and are few enough to test one by one.
constexpr size_t mostTriangles = 8192;
constexpr size_t mostLookedAt = 1U << 20U;

struct Facet {
    std::array<dvec3, 3> corners;
    dvec3 doubledNormal;
    bool doubleSided = false;
};

std::vector<Facet> largestFacets(const Model& model) {
    const size_t stride = model.triangleCount() / mostLookedAt + 1;
    std::vector<Facet> facets;
    for (const ModelInstance& instance : model.instances) {
        const ModelMesh& mesh = model.meshes[instance.mesh];
        for (size_t i = 0; i < mesh.indices.size(); i += 3 * (mesh.indices.size() > 3 * stride ? stride : 1)) {
            const auto corner = [&](size_t k) {
                return transformPoint(instance.worldFromMesh, mesh.positions[mesh.indices[i + k]]);
            };
            facets.push_back({{corner(0), corner(1), corner(2)},
                              glm::cross(corner(1) - corner(0), corner(2) - corner(0)),
                              model.materials[instance.material].material.doubleSided});
        }
    }
    const auto kept = facets.begin() + static_cast<ptrdiff_t>(std::min(facets.size(), mostTriangles));
    std::ranges::nth_element(facets, kept, std::greater(),
                             [](const Facet& facet) { return glm::dot(facet.doubledNormal, facet.doubledNormal); });
    facets.erase(kept, facets.end());
    return facets;
}

// Around what stands up, so that a wide ground does not count.
WorldBox standingBounds(const std::vector<Facet>& facets, const Model& model) {
    WorldBox box;
    for (const Facet& facet : facets) {
        if (std::abs(facet.doubledNormal.y) < 0.9 * glm::length(facet.doubledNormal)) {
            std::ranges::for_each(facet.corners, [&](const dvec3& corner) { box.grow(corner); });
        }
    }
    return box.empty() ? model.bounds() : box;
}

// The distance to the nearest front face; 0 for a back face or for nothing.
double sight(const std::vector<Facet>& facets, const dvec3& eye, const dvec3& direction) {
    double nearest = std::numeric_limits<double>::infinity();
    bool front = false;
    for (const Facet& facet : facets) {
        glm::dvec2 weights;
        double away = 0;
        if (glm::intersectRayTriangle(eye, direction, facet.corners[0], facet.corners[1], facet.corners[2], weights,
                                      away) &&
            away > 0 && away < nearest) {
            nearest = away;
            front = facet.doubleSided || glm::dot(facet.doubledNormal, direction) < 0;
        }
    }
    return front ? nearest : 0;
}

// How far one sees from here, or 0 if it is not indoors.
double roominess(const std::vector<Facet>& facets, const Viewpoint& view) {
    const dvec3 forward = glm::normalize(view.target - view.eye);
    const dvec3 right = glm::normalize(glm::cross(forward, view.up));
    double sum = 0;
    int blind = sight(facets, view.eye, -forward) == 0 ? 1 : 0;
    for (int row = -2; row <= 2; ++row) {
        for (int column = -2; column <= 2; ++column) {
            const double away = sight(facets, view.eye, forward + right * (0.4 * column) + view.up * (0.2 * row));
            sum += std::sqrt(away);
            blind += away == 0 && row <= 0 ? 1 : 0; // A court may be open to the sky.
        }
    }
    const bool blocked = sight(facets, view.eye, forward) < glm::distance(view.eye, view.target);
    return blind == 0 && !blocked ? sum : 0;
}

// Stands on the floor below a point, and faces the deepest view. Returns how much there is to see; 0 is nothing.
double standAt(const std::vector<Facet>& facets, const dvec3& point, double tallest, Viewpoint& view) {
    const dvec3 up(0, 1, 0);
    const double below = sight(facets, point, -up);
    const double above = sight(facets, point, up);
    view.eye = point + up * (0.4 * std::min(above > 0 ? below + above : tallest, tallest) - below);

    constexpr size_t ways = 12;
    const auto way = [](size_t i) {
        const double angle = glm::radians(360.0 / ways) * (static_cast<double>(i) + 0.3);
        return dvec3(std::cos(angle), 0, std::sin(angle));
    };
    std::array<double, ways> depths{};
    for (size_t i = 0; i < ways && below > 0; ++i) {
        depths.at(i) = sight(facets, view.eye, way(i));
    }
    double best = 0;
    for (size_t i = 0; i < ways; ++i) {
        const double ahead = std::cbrt(depths.at((i + ways - 1) % ways) * depths.at(i) * depths.at((i + 1) % ways));
        view.target = ahead > best ? view.eye + way(i) * depths.at(i) : view.target;
        best = std::max(best, ahead);
    }
    const auto walled = static_cast<double>(ways - std::ranges::count(depths, 0.0)) / ways;
    return best * walled * walled;
}

} // namespace

std::vector<Viewpoint> viewpointsInside(const Model& model, size_t count) {
    const std::vector<Facet> facets = largestFacets(model);
    const WorldBox box = standingBounds(facets, model);
    std::vector<std::pair<double, Viewpoint>> candidates(count > 1 ? 96 + 4 * count : 0);
    forEachInParallel(candidates.size(), [&](size_t i) {
        const dvec3 share = glm::fract(0.5 + static_cast<double>(i) * dvec3(0.8191725, 0.6710436, 0.5497005));
        candidates[i].first = standAt(facets, glm::mix(box.low, box.high, share), box.size().y, candidates[i].second);
    });

    std::vector<Viewpoint> chosen{defaultViewpoint(model)};
    const auto merit = [&](const std::pair<double, Viewpoint>& candidate) {
        double nearest = std::numeric_limits<double>::max();
        for (const Viewpoint& other : chosen) {
            nearest = std::min(nearest, glm::distance(other.eye, candidate.second.eye));
        }
        return candidate.first * nearest;
    };
    while (chosen.size() < count) {
        const auto best = std::ranges::max_element(candidates, {}, merit);
        if (merit(*best) == 0) {
            break;
        }
        chosen.push_back(best->second);
    }
    return chosen;
}

Viewpoint defaultViewpoint(const Model& model) {
    if (!model.cameras.empty()) {
        return model.cameras.front().viewpoint;
    }
    const std::vector<Facet> facets = largestFacets(model);
    const WorldBox box = standingBounds(facets, model);
    const dvec3 size = box.size();
    const dvec3 along = size.x > size.z ? dvec3(size.x, 0, 0) : dvec3(0, 0, size.z);

    const dvec3 outward = size.z < 0.01 * size.x ? dvec3(0.2, 0.15, 1) : dvec3(0.35, 0.35, 1);
    Viewpoint best{.eye = box.centre() + glm::normalize(outward) * 1.5 * (largest(size) > 0 ? glm::length(size) : 1),
                   .target = box.centre(),
                   .fovDegrees = 40};
    double bestScore = 0;
    for (const double height : {-0.3, -0.1}) {
        for (const double place : {0.42, -0.42, 0.28, -0.28}) {
            const dvec3 eye = box.centre() + along * place + dvec3(0, height * size.y, 0);
            const Viewpoint inside{.eye = eye, .target = eye - along * place};
            if (const double score = largest(along) > 0 ? roominess(facets, inside) : 0; score > bestScore) {
                bestScore = score;
                best = inside;
            }
        }
    }
    return best;
}

} // namespace aglow::assets
