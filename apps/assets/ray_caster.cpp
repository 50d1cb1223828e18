#include "assets/ray_caster.h"

namespace aglow::assets {
namespace {

constexpr uint32_t leafSize = 4;

// A ray normally needs tens of tests. Where thousands of triangles overlap, it stops here with the nearest hit so far.
constexpr uint32_t maxTests = 1024;

constexpr double missed = std::numeric_limits<double>::infinity();

// The slab test. Returns where the ray enters the box.
double entryOf(const Aabb& box, const dvec3& origin, const dvec3& inverse) {
    const dvec3 toMin = (dvec3(box.min) - origin) * inverse;
    const dvec3 toMax = (dvec3(box.max) - origin) * inverse;
    const double enter = std::max(largest(glm::min(toMin, toMax)), 0.0);
    const double leave = -largest(-glm::max(toMin, toMax));
    if (enter <= leave * (1 + 1e-9)) {
        return enter;
    }
    return missed;
}

// Moller and Trumbore 1997. Returns the distance, and the barycentrics of the second and third corners.
std::optional<dvec3> intersect(const dvec3& origin, const dvec3& direction, const ModelMesh& mesh, size_t triangle) {
    const dvec3 a = mesh.positions[mesh.indices[3 * triangle]];
    const dvec3 ab = dvec3(mesh.positions[mesh.indices[3 * triangle + 1]]) - a;
    const dvec3 ac = dvec3(mesh.positions[mesh.indices[3 * triangle + 2]]) - a;
    const dvec3 p = glm::cross(direction, ac);
    const dvec3 q = glm::cross(origin - a, ab);
    const dvec3 hit = dvec3(glm::dot(ac, q), glm::dot(origin - a, p), glm::dot(direction, q)) / glm::dot(ab, p);
    constexpr double overlap = 1e-9; // So that no ray slips between neighbours.
    const bool isInside = hit.y >= -overlap && hit.z >= -overlap && hit.y + hit.z <= 1 + overlap;
    return isInside && hit.x > 0 ? std::optional(hit) : std::nullopt;
}

std::vector<LazyBvh::Item> instanceItems(const Model& model, const dvec3& centre) {
    std::vector<LazyBvh::Item> items;
    for (uint32_t id = 0; const WorldBox& box : model.instanceBounds()) {
        if (isInvertible(toTransform(model.instances[id].worldFromMesh))) {
            const WorldBox near{box.min - centre, box.max - centre};
            const WorldBox padded = near.padded(1e-6 * largest(glm::max(-near.min, near.max)));
            items.push_back({{padded.min, padded.max}, id});
        }
        ++id;
    }
    return items;
}

} // namespace

LazyBvh::LazyBvh(std::vector<Item> items) : items_(std::move(items)) {
    addNode(0, static_cast<uint32_t>(items_.size()));
}

void LazyBvh::addNode(uint32_t first, uint32_t count) {
    Aabb box;
    for (const Item& item : std::span(items_).subspan(first, count)) {
        box.grow(item.box);
    }
    nodes_.push_back({box, first, count});
}

// At the middle of the longest axis. Where the items there are large or lie on one side, at their median instead.
void LazyBvh::split(uint32_t node) {
    const auto [box, first, count, firstChild] = nodes_[node];
    const std::span<Item> items = std::span(items_).subspan(first, count);
    vec3 axis(0);
    axis[longestAxis(box.size())] = 1;
    const auto along = [&](const Item& item) { return glm::dot(item.box.centre(), axis); };
    const float middle = glm::dot(box.centre(), axis);
    auto lower = static_cast<uint32_t>(
        std::partition(items.begin(), items.end(), [&](const Item& item) { return along(item) < middle; }) -
        items.begin());
    if (std::min(lower, count - lower) <= count / 16) {
        lower = count / 2;
        std::ranges::nth_element(items, items.begin() + lower, {}, along);
    }
    nodes_[node].firstChild = static_cast<uint32_t>(nodes_.size());
    addNode(first, lower);
    addNode(first + lower, count - lower);
}

void LazyBvh::traverse(const dvec3& origin, const dvec3& direction, const double& limit,
                       const std::function<void(uint32_t)>& test) {
    const dvec3 inverse = 1.0 / glm::mix(direction, dvec3(1e-100), glm::equal(direction, dvec3(0)));
    const auto entry = [&](uint32_t node) { return std::pair(node, entryOf(nodes_[node].box, origin, inverse)); };
    for (stack_.assign(1, entry(0)); !stack_.empty();) {
        const auto [node, enter] = stack_.back();
        stack_.pop_back();
        if (enter > limit) {
            continue;
        }
        if (nodes_[node].count <= leafSize) {
            for (const Item& item : std::span(items_).subspan(nodes_[node].first, nodes_[node].count)) {
                if (entryOf(item.box, origin, inverse) <= limit) {
                    test(item.id);
                }
            }
            continue;
        }
        if (nodes_[node].firstChild == 0) {
            split(node);
        }
        const auto left = entry(nodes_[node].firstChild);
        const auto right = entry(nodes_[node].firstChild + 1);
        stack_.push_back(left.second < right.second ? right : left);
        stack_.push_back(left.second < right.second ? left : right);
    }
}

RayCaster::RayCaster(const Model& model)
    : model_(model), centre_(model.bounds().centre()), instances_(instanceItems(model, centre_)) {}

LazyBvh& RayCaster::bvhOf(size_t mesh) {
    if (!meshes_.contains(mesh)) {
        const ModelMesh& source = model_.meshes[mesh];
        std::vector<LazyBvh::Item> items(source.indices.size() / 3);
        for (size_t i = 0; i < source.indices.size(); ++i) {
            items[i / 3].box.grow(source.positions[source.indices[i]]);
            items[i / 3].id = static_cast<uint32_t>(i / 3);
        }
        meshes_.emplace(mesh, std::move(items));
    }
    return meshes_.at(mesh);
}

std::optional<RayHit> RayCaster::cast(const dvec3& origin, const dvec3& direction, double limit,
                                      const std::function<bool(const RayHit&)>& accepts) {
    std::optional<RayHit> nearest;
    uint32_t tests = 0;
    const auto countTest = [&] { limit = ++tests < maxTests ? limit : -1; };
    instances_.traverse(origin - centre_, direction, limit, [&](uint32_t index) {
        countTest();
        const ModelInstance& instance = model_.instances[index];
        const dmat3 meshFromWorld = glm::inverse(dmat3(instance.worldFromMesh));
        const dvec3 meshOrigin = meshFromWorld * (origin - dvec3(instance.worldFromMesh[3]));
        const dvec3 meshDirection = meshFromWorld * direction;
        bvhOf(instance.mesh).traverse(meshOrigin, meshDirection, limit, [&](uint32_t triangle) {
            countTest();
            const std::optional<dvec3> found =
                intersect(meshOrigin, meshDirection, model_.meshes[instance.mesh], triangle);
            if (!found || found->x >= limit) {
                return;
            }
            RayHit hit{pointOn(model_, index, triangle, dvec3(1 - found->y - found->z, found->y, found->z)), found->x};
            hit.position = origin + direction * hit.distance;
            hit.isBack = glm::dot(hit.normal, direction) > 0;
            if (!isSeeThrough(model_, hit) && (!accepts || accepts(hit))) {
                nearest = hit;
                limit = hit.distance;
            }
        });
    });
    return nearest;
}

dvec3 RayCaster::offsetOrigin(const SurfacePoint& point, const dvec3& direction) const {
    const double rounding = 1e-6 * glm::distance(point.position, cornersOf(model_, point.instance, point.triangle)[0]) +
                            1e-11 * glm::length(point.position);
    return point.position + point.normal * std::copysign(rounding, glm::dot(point.normal, direction));
}

} // namespace aglow::assets
