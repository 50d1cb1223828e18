#include "prt/bake/leaf_samples.h"

#include "prt/bake/tuning.h"

#include <array>

namespace aglow::prt {
namespace {

static_assert(2 * (MAX_PIECES + MAX_AREA_SAMPLES) + 8 <= maxSamplesPerLeaf);

// A clipped triangle. Each clip, by one of the leaf's six faces or by a plane, adds at most one vertex.
struct Polygon {
    std::array<vec3, 3 + 6 + MAX_PLANES> corners{};
    size_t count = 0;
    vec3 normal{};
    float rayOffset = 0; // How far off it a ray must start to clear the tracer's rounding.

    vec4 plane() const { return {normal, -glm::dot(normal, corners[0])}; }
    std::span<const vec3> vertices() const { return std::span(corners).first(count); }
    float fanArea(size_t i) const {
        return glm::length(glm::cross(corners[i] - corners[0], corners[i + 1] - corners[0])) / 2;
    }
    float area() const {
        float sum = 0;
        for (size_t i = 1; i + 1 < count; ++i) {
            sum += fanArea(i);
        }
        return sum;
    }
    vec3 centre() const {
        vec3 sum(0);
        std::ranges::for_each(vertices(), [&](const vec3& corner) { sum += corner; });
        return sum / static_cast<float>(count);
    }
};

float signedDistance(const vec4& plane, const vec3& point) {
    return glm::dot(plane, vec4(point, 1));
}

bool liesIn(const vec4& plane, const Polygon& polygon, float maxDistance = COPLANAR_DISTANCE) {
    return std::ranges::all_of(
        polygon.vertices(), [&](const vec3& corner) { return std::abs(signedDistance(plane, corner)) < maxDistance; });
}

// Keeps the part on the plane's positive side (Sutherland-Hodgman).
void clipToHalfSpace(const vec4& plane, Polygon& polygon) {
    if (std::ranges::all_of(polygon.vertices(),
                            [&](const vec3& corner) { return signedDistance(plane, corner) >= 0; })) {
        return;
    }
    const Polygon whole = polygon;
    polygon.count = 0;
    for (size_t i = 0; i < whole.count; ++i) {
        const vec3 from = whole.corners[i];
        const vec3 to = whole.corners[(i + 1) % whole.count];
        const vec2 distances(signedDistance(plane, from), signedDistance(plane, to));
        if (distances.x >= 0 && polygon.count < polygon.corners.size()) {
            polygon.corners[polygon.count++] = from;
        }
        if (distances.x * distances.y < 0 && polygon.count < polygon.corners.size()) {
            polygon.corners[polygon.count++] = glm::mix(from, to, distances.x / (distances.x - distances.y));
        }
    }
}

// The result is relative to the leaf's centre, in leaf widths.
Polygon clipToLeaf(const Aabb& leaf, const bvh::Triangle& triangle) {
    const float width = leaf.size().x;
    const dvec3 normal = glm::cross(dvec3(triangle.b - triangle.a), dvec3(triangle.c - triangle.a));
    Polygon polygon{
        .count = normal != dvec3(0) ? 3U : 0U, .normal = glm::normalize(normal), .rayOffset = MIN_RAY_OFFSET};
    for (size_t i = 0; const vec3& corner : {triangle.a, triangle.b, triangle.c}) {
        polygon.corners[i] = (corner - leaf.centre()) / width;
        const float rounding = 1e-6F * (largest(glm::abs(polygon.corners[i++])) + largest(leaf.max) / width);
        polygon.rayOffset = std::max(polygon.rayOffset, rounding);
    }
    for (int face = 0; face < 6; ++face) {
        vec4 plane(0, 0, 0, 0.5F + LEAF_OVERLAP);
        plane[face / 2] = face % 2 == 0 ? 1 : -1;
        clipToHalfSpace(plane, polygon);
    }
    return polygon;
}

// Groups coplanar polygons, and returns in `planes` those of the groups with the most area. Returns whether they hold
// every polygon.
bool findDominantPlanes(std::span<const Polygon> polygons, std::vector<vec4>& planes) {
    std::vector<std::pair<float, vec4>> groups;
    for (const Polygon& polygon : polygons) {
        const auto ownPlane =
            std::ranges::find_if(groups, [&](const auto& group) { return liesIn(group.second, polygon); });
        if (ownPlane != groups.end()) {
            ownPlane->first += polygon.area();
        } else if (groups.size() < MAX_PLANE_GROUPS) {
            groups.emplace_back(polygon.area(), polygon.plane());
        }
    }
    std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.first; });
    const bool isPlanar = groups.size() <= MAX_PLANES;
    for (const auto& [area, plane] : groups) {
        if (planes.size() < MAX_PLANES && (isPlanar || area > MIN_PLANE_AREA)) {
            planes.push_back(plane);
        }
    }
    return isPlanar;
}

// Cuts the polygons of each plane by all the other planes, and keeps one piece for each signature: its own plane, and
// its side of each other one. Even a sliver of a room that pokes into the leaf then gets a sample, which sampling by
// area would miss.
std::vector<Polygon> distinctPieces(std::span<const Polygon> polygons, std::span<const vec4> planes) {
    std::vector<Polygon> kept;
    std::vector<uint32_t> keptSignatures;
    std::vector<std::pair<Polygon, uint32_t>> pieces;
    for (const Polygon& polygon : polygons) {
        const auto ownPlane = std::ranges::find_if(planes, [&](const vec4& plane) { return liesIn(plane, polygon); });
        pieces.assign(ownPlane != planes.end() ? 1 : 0, {polygon, static_cast<uint32_t>(ownPlane - planes.begin())});
        for (auto plane = planes.begin(); plane != planes.end(); ++plane) {
            for (size_t i = plane != ownPlane ? pieces.size() : 0; i-- > 0;) {
                pieces.emplace_back(pieces[i].first, 2 * pieces[i].second + 1);
                pieces[i].second *= 2;
                clipToHalfSpace(*plane, pieces.back().first);
                clipToHalfSpace(-*plane, pieces[i].first);
            }
            std::erase_if(pieces, [](const auto& piece) { return piece.first.area() < 1e-5F; });
        }
        for (const auto& [piece, signature] : pieces) {
            if (std::ranges::find(keptSignatures, signature) == keptSignatures.end() && kept.size() < MAX_PIECES) {
                kept.push_back(piece);
                keptSignatures.push_back(signature);
            }
        }
    }
    return kept;
}

void addBothSides(LeafSamples& samples, const Polygon& polygon, const vec3& point) {
    for (const vec3& normal : {polygon.normal, -polygon.normal}) {
        samples.points.push_back({point + polygon.rayOffset * normal, normal});
    }
}

// Spreads points evenly by area: they are stratified over the triangles, and placed within each by the R2 sequence.
void sampleByArea(LeafSamples& samples, std::span<const Polygon> polygons) {
    float area = 0;
    std::ranges::for_each(polygons, [&](const Polygon& polygon) { area += polygon.area(); });
    const float targetCount = samples.isPlanar ? PLANAR_BASE_SAMPLES + PLANAR_SAMPLES_PER_AREA * area
                                               : NONPLANAR_BASE_SAMPLES + NONPLANAR_SAMPLES_PER_AREA * area;
    const float count = std::min(std::floor(targetCount), static_cast<float>(MAX_AREA_SAMPLES));
    float cumulative = 0;
    float emitted = 0;
    for (const Polygon& polygon : polygons) {
        for (size_t i = 1; i + 1 < polygon.count; ++i) {
            cumulative += polygon.fanArea(i) * count / area;
            while (emitted + 0.5F < cumulative) {
                vec2 u = glm::fract(0.3F + ++emitted * vec2(0.7548777F, 0.5698403F));
                u = u.x + u.y > 1 ? 1.0F - u : u;
                const vec3 first = polygon.corners[0];
                addBothSides(samples, polygon,
                             first + u.x * (polygon.corners[i] - first) + u.y * (polygon.corners[i + 1] - first));
            }
        }
    }
}

} // namespace

LeafSamples sampleLeaf(const Aabb& leaf, std::span<const bvh::Triangle> triangles, std::span<const uint32_t> nearby) {
    LeafSamples samples;
    std::vector<Polygon> polygons;
    uint32_t instance = scene::NO_INSTANCE;
    for (const uint32_t index : nearby) {
        if (const Polygon polygon = clipToLeaf(leaf, triangles[index]); polygon.area() > 0) {
            samples.hasSeveralInstances |= !polygons.empty() && instance != triangles[index].instance;
            instance = triangles[index].instance;
            polygons.push_back(polygon);
        }
    }
    // An empty leaf needs only one sample, at its centre.
    if (polygons.empty()) {
        samples.points.emplace_back();
        return samples;
    }

    // The largest polygons come first, because their planes are the most accurate.
    std::vector<std::pair<float, size_t>> order;
    order.reserve(polygons.size());
    for (const Polygon& polygon : polygons) {
        order.emplace_back(-polygon.area(), order.size());
    }
    std::ranges::sort(order);
    std::vector<Polygon> sorted;
    std::ranges::transform(order, std::back_inserter(sorted), [&](const auto& item) { return polygons[item.second]; });

    std::vector<vec4> planes;
    samples.isPlanar = findDominantPlanes(sorted, planes);
    for (const Polygon& piece : distinctPieces(sorted, planes)) {
        addBothSides(samples, piece, piece.centre());
    }
    // If the limit on pieces was reached, some region may have no sample.
    samples.isPlanar &= samples.points.size() < size_t{2} * MAX_PIECES;
    for (const vec4& plane : planes) {
        const auto isUneven = [&](const Polygon& each) {
            return liesIn(plane, each) && !liesIn(plane, each, FLAT_DISTANCE);
        };
        samples.planes.push_back({plane, std::ranges::none_of(sorted, isUneven)});
    }
    sampleByArea(samples, polygons);
    // Points in open air stand for objects that move through the leaf.
    for (uint32_t i = 0; i < 8; ++i) {
        const vec3 point = Aabb{vec3(-AIR_SAMPLE_OFFSET), vec3(AIR_SAMPLE_OFFSET)}.corner(i);
        if (std::ranges::none_of(planes, [&](const vec4& plane) {
                return std::abs(signedDistance(plane, point)) < AIR_SAMPLE_CLEARANCE;
            })) {
            samples.points.push_back({point});
        }
    }
    return samples;
}

} // namespace aglow::prt
